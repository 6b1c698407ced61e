package trace

import (
	"fmt"
	"strconv"
)

// argumentNames are what ranks must agree on, in the order of Call.arguments.
var argumentNames = [...]string{"root", "operator", "data", "algorithm", "settings", "slices"}

// arguments leaves blank those that don't count on the rank that made the call.
func (c *Call) arguments() [len(argumentNames)]string {
	if c.Fence() {
		return [len(argumentNames)]string{}
	}
	slices := ""
	if c.Signature != "" { // a rank without data has nothing to slice
		slices = strconv.Itoa(max(c.Slices, 1))
	}
	return [...]string{strconv.Itoa(c.Root), c.Op, c.Signature, c.Algorithm, c.Settings, slices}
}

// testimony is what the first rank to say anything of a matter said.
type testimony struct {
	rank  int
	value string
}

// agreement is all that ranks have said so far of one call.
type agreement struct {
	name      testimony
	arguments [len(argumentNames)]testimony
}

// Disagreement returns an error if two ranks made one collective call with
// arguments that must match and don't. It is the likeliest cause of a stall.
func (t *Trace) Disagreement() error {
	agreed := map[[2]int]*agreement{}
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
			if agreed[id] == nil {
				agreed[id] = &agreement{name: testimony{rank, call.Collective}}
			}
			if err := agreed[id].admit(rank, call); err != nil {
				return err
			}
		}
	}
	return nil
}

// Disagreement is that of the calls which the run's ranks have made so far.
func (r *RankRecorder) Disagreement() error {
	soFar := Trace{Ranks: make([]Rank, len(r.run.ranks))}
	for i := range soFar.Ranks {
		other := &r.run.ranks[i]
		other.mu.Lock()
		soFar.Ranks[i].Calls = other.log.Calls
		other.mu.Unlock()
	}
	return soFar.Disagreement()
}

func (a *agreement) admit(rank int, call *Call) error {
	if a.name.value != call.Collective {
		return fmt.Errorf("rank %d called %s where rank %d called %s; every rank must make the same calls in the same order",
			a.name.rank, a.name.value, rank, call.Collective)
	}
	for i, value := range call.arguments() {
		switch first := a.arguments[i]; {
		case first.value == "":
			a.arguments[i] = testimony{rank, value}
		case value != "" && value != first.value:
			what := argumentNames[i] + " "
			if call.Setup() { // its signature names itself
				what = ""
			}
			return fmt.Errorf("in %s, rank %d passed %s but rank %d passed %s; every rank must pass the same",
				call.Collective, first.rank, what+first.value, rank, what+value)
		}
	}
	return nil
}
