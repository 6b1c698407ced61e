package trace

import (
	"fmt"
	"strconv"
)

// Disagreement returns an error if two ranks made one collective call with
// arguments that must match and don't. It is the likeliest cause of a stall.
func (t *Trace) Disagreement() error {
	type made struct {
		rank int
		call *Call
	}
	first := map[[2]int]made{}
	// Earlier calls come first, since one slip puts all later calls out of step.
	for i, more := 0, true; more; i++ {
		more = false
		for rank := range t.Ranks {
			if i >= len(t.Ranks[rank].Calls) {
				continue
			}
			more = true
			call := &t.Ranks[rank].Calls[i]
			id := [2]int{call.Context, call.Number}
			other, seen := first[id]
			if !seen {
				first[id] = made{rank, call}
			} else if err := compare(other.rank, other.call, rank, call); err != nil {
				return err
			}
		}
	}
	return nil
}

func compare(rankA int, a *Call, rankB int, b *Call) error {
	if a.Collective != b.Collective {
		return fmt.Errorf("rank %d called %s where rank %d called %s; every rank must make the same calls in the same order",
			rankA, a.Collective, rankB, b.Collective)
	}
	for _, argument := range [][3]string{
		{"root", strconv.Itoa(a.Root), strconv.Itoa(b.Root)},
		{"operator", a.Op, b.Op},
		{"data", a.Signature, b.Signature},
		{"algorithm", a.Algorithm, b.Algorithm},
		{"settings", a.Settings, b.Settings},
	} {
		// An argument is blank on a rank where it doesn't count.
		if what, ofA, ofB := argument[0], argument[1], argument[2]; ofA != ofB && ofA != "" && ofB != "" {
			return fmt.Errorf("in %s, rank %d passed %s %s but rank %d passed %s %s; every rank must pass the same",
				a.Collective, rankA, what, ofA, rankB, what, ofB)
		}
	}
	return nil
}
