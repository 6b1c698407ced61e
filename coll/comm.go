package coll

import (
	"cmp"
	"encoding/binary"
	"errors"
	"hash/fnv"
	"slices"

	"github.com/ranklab/ranklab/datatype"
	"github.com/ranklab/ranklab/internal/stage"
	"github.com/ranklab/ranklab/internal/trace"
	"github.com/ranklab/ranklab/internal/transport"
)

// Comm is one rank's handle on a group of ranks. Every rank of the group must
// call its collectives in the same order. Only the goroutine that [Run] started
// for the rank may use it.
type Comm struct {
	group    *group
	settings Settings
	stager   stage.Stager // nil unless package gpu has wrapped it
}

// process is what all of one rank's communicators share.
type process struct {
	runner
	unfenced   int // operations that wait in windows' queues
	idle       []*invocation
	repeatable []*invocation // by the family's number
	choices    recentChoices
}

// runner is the task that runs some code of a rank, and how that is watched.
type runner struct {
	task       transport.Task
	express    transport.Express   // task again, unless it is none or lines are wanted
	recorder   *trace.RankRecorder // nil unless tracing
	keepsSites bool
	stuck      *stuckLines
}

type group struct {
	*process
	rank, size int // across both groups of an intercommunicator
	members    roster
	groups     groupSizes
	context    int // keeps this group's messages apart from all others
	calls      int // the collectives begun so far
	trees      *treeCache
}

// Rank is the caller's number in its group, from 0.
func (c *Comm) Rank() int { return c.group.rank - c.group.own().first }

// Size is the number of ranks in the caller's group.
func (c *Comm) Size() int { return c.group.own().size }

// Using returns a handle on the same communicator whose collectives run with
// these settings. All ranks must use the same settings for a call.
func (c *Comm) Using(settings Settings) *Comm {
	return &Comm{group: c.group, settings: settings, stager: c.stager}
}

// Dup returns a communicator of the same ranks, whose messages never match c's.
// It is collective, but sends nothing.
func (c *Comm) Dup() *Comm {
	return c.derive("dup", "")
}

// derive is Dup for any collective call that sends nothing. Ranks must agree on
// its name and its arguments.
func (c *Comm) derive(name, arguments string) *Comm {
	g, dup := c.group, *c.group
	dup.context, dup.calls = g.newContext(0), 0
	if g.recorder != nil {
		g.recorder.Call(trace.Call{Context: g.context, Number: g.calls, Collective: name, Root: -1, Signature: arguments})
	}
	return &Comm{group: &dup, settings: c.settings, stager: c.stager}
}

// Split returns a communicator of the ranks that passed the same color, ordered
// by key and then by their rank in c. A negative color joins none, and gives nil.
func (c *Comm) Split(color, key int) (*Comm, error) {
	if c.group.groups.two() {
		return nil, errors.New("split: an intercommunicator can't be split; merge it first")
	}
	asked := make([]int, 2*c.Size())
	if err := (&Comm{group: c.group}).Allgather(datatype.Of([]int{color, key}), datatype.Of(asked)); err != nil {
		return nil, err
	}
	var members []int
	for rank := range c.Size() {
		if asked[2*rank] == color {
			members = append(members, rank)
		}
	}
	slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(asked[2*a+1], asked[2*b+1]) })
	return c.among(color, members), nil
}

// newContext names a communicator made from g. Ranks make their calls in the
// same order, so they arrive at the same name without a message.
func (g *group) newContext(color int) int {
	g.calls++
	hash := fnv.New64a()
	for _, n := range []int{g.context, g.calls, color} {
		hash.Write(binary.LittleEndian.AppendUint64(nil, uint64(n)))
	}
	return int(hash.Sum64())
}
