package snippet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ranklab/ranklab/internal/names"
	"github.com/ranklab/ranklab/internal/scenario"
)

// tuned lists the algorithms that Open MPI's coll/tuned can be made to use, as
// ompi_info 5.0 names them.
var tuned = map[string]string{
	"allgather":            "linear bruck recursive_doubling ring neighbor two_proc sparbit",
	"allgatherv":           "default bruck ring neighbor two_proc sparbit",
	"allreduce":            "basic_linear nonoverlapping recursive_doubling ring segmented_ring rabenseifner",
	"alltoall":             "linear pairwise modified_bruck linear_sync two_proc",
	"alltoallv":            "basic_linear pairwise",
	"barrier":              "linear double_ring recursive_doubling bruck two_proc tree",
	"bcast":                "basic_linear chain pipeline split_binary_tree binary_tree binomial knomial scatter_allgather scatter_allgather_ring",
	"exscan":               "linear recursive_doubling",
	"gather":               "basic_linear binomial linear_sync",
	"reduce":               "linear chain pipeline binary binomial in-order_binary rabenseifner",
	"reduce_scatter":       "non-overlapping recursive_halving ring butterfly",
	"reduce_scatter_block": "basic_linear recursive_doubling recursive_halving butterfly",
	"scan":                 "linear recursive_doubling",
	"scatter":              "basic_linear binomial linear_nb",
}

// adaptTrees are in the order of coll/adapt's numbers, from 1.
var adaptTrees = []string{"binomial", "in-order-binomial", "binary", "chain", "", "linear"}

// OpenMPIFlags returns the flags that make Open MPI use a plan's algorithm, and a
// sentence about them.
func OpenMPIFlags(p *scenario.Plan) (flags []string, note string) {
	collective, algorithm, settings := p.Collective.Name, p.Choice.Entry.Name, p.Choice.Settings
	prefix := "coll_"
	set := func(parameter string, value any) {
		if value != 0 {
			flags = append(flags, fmt.Sprintf("--mca %s%s %v", prefix, parameter, value))
		}
	}
	known := strings.Fields(tuned[collective])
	switch i, unknown := names.Find("", algorithm, known); {
	case algorithm == "adapt":
		tree, _ := names.Find("", settings.Tree, adaptTrees) // the plan has checked it
		set("adapt_priority", 100)
		prefix += "adapt_" + collective
		set("_algorithm", tree+1)
		set("_segment_size", settings.SegmentBytes)
		set("_max_send_requests", settings.SendWindow)
		set("_max_recv_requests", settings.RecvWindow)
	case unknown == nil:
		set("tuned_priority", 100)
		set("tuned_use_dynamic_rules", 1)
		prefix += "tuned_" + collective + "_algorithm"
		set("", known[i])
		if slices.Contains([]string{"allreduce", "bcast", "gather", "reduce"}, collective) {
			set("_segmentsize", settings.SegmentBytes)
		}
		set("_chain_fanout", settings.Fanout)
		set("_knomial_radix", settings.Radix)
		set("_max_requests", settings.SendWindow)
	case len(known) == 0 || p.Groups != nil:
		return nil, "Open MPI has no flag that chooses how it does this."
	default:
		return nil, fmt.Sprintf("Open MPI has no flag for %s, so it will choose for itself.", strings.ReplaceAll(algorithm, "-", " "))
	}
	return flags, "The --mca flags make Open MPI use this algorithm; leave them and --oversubscribe out for another MPI."
}
