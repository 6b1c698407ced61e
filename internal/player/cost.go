package player

import (
	"fmt"
	"strconv"
	"time"

	"github.com/ranklab/ranklab/internal/sizes"
	"github.com/ranklab/ranklab/internal/table"
)

// cost is what a run has spent by the end of some step.
type cost struct {
	rounds, messages, mostSent int
	seconds                    float64
}

func runningCosts(t *table.Table) []cost {
	costs, sent := make([]cost, t.Steps()+1), make([]int, t.Ranks)
	for _, log := range t.Trace.Ranks {
		for i := range log.Events {
			if e := &log.Events[i]; e.Dst.Buffer >= 0 || e.Kind.Receives() {
				costs[t.StepOf(e)].seconds = max(costs[t.StepOf(e)].seconds, e.End)
			}
		}
	}
	var total cost
	for step := range costs {
		messages := t.Messages(step)
		total.rounds += min(len(messages), 1)
		total.messages += len(messages)
		for _, m := range messages {
			sent[m.From] += m.Content.Bytes
			total.mostSent = max(total.mostSent, sent[m.From])
		}
		total.seconds = max(total.seconds, costs[step].seconds)
		costs[step] = total
	}
	return costs
}

func (p *Player) costUpTo(step int) [][2]string {
	now, end := p.costs[step], p.costs[len(p.costs)-1]
	rows := [][2]string{
		{"Rounds of messages", fmt.Sprintf("%d of %d", now.rounds, end.rounds)},
		{"Messages", strconv.Itoa(now.messages) + " of " + strconv.Itoa(end.messages)},
		{"Most bytes sent by one rank", sizes.Format(now.mostSent)},
	}
	// Each seat of a relay has its own clock, so their times don't add up.
	if what := map[string]string{"sim": "Modelled time", "inproc": "Measured time"}[p.table.Trace.Transport]; what != "" {
		elapsed := time.Duration(now.seconds*1e9 + 0.5)
		if elapsed >= time.Millisecond {
			elapsed = elapsed.Round(time.Microsecond)
		}
		rows = append(rows, [2]string{what, elapsed.String()})
	}
	return rows
}
