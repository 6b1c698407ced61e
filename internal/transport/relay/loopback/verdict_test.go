package loopback_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/ranklab/ranklab/internal/transport"
	"github.com/ranklab/ranklab/internal/transport/inproc"
	"github.com/ranklab/ranklab/internal/transport/relay/loopback"
	"github.com/ranklab/ranklab/internal/transport/sim"
)

// A program of blocking, synchronous calls has one outcome whatever the schedule.
// So a room must give the simulator's: no deadlock too early, and none missed.
func TestRandomProgramsEndAsInTheSimulator(t *testing.T) {
	type call struct {
		send       bool
		peer, line int
	}
	rapid.Check(t, func(t *rapid.T) {
		ranks := rapid.IntRange(2, 12).Draw(t, "ranks")
		anyRank := rapid.IntRange(0, ranks-1)
		programs := make([][]call, ranks)
		for line := range rapid.IntRange(0, 40).Draw(t, "messages") {
			from := anyRank.Draw(t, "from")
			to := (from + rapid.IntRange(1, ranks-1).Draw(t, "distance")) % ranks
			programs[from] = append(programs[from], call{true, to, line})
			programs[to] = append(programs[to], call{false, from, line})
		}
		if rapid.Bool().Draw(t, "spoiled") {
			slices.Reverse(programs[anyRank.Draw(t, "reversed")])
		}
		outcome := func(world transport.World) string {
			return fmt.Sprint(world.Run(t.Context(), func(task transport.Task) error {
				for _, c := range programs[task.Rank()] {
					transfer := &transport.Transfer{Peer: c.peer, Synchronous: true, Site: transport.Site{File: "p.go", Line: c.line}}
					if c.send {
						task.Send(transfer)
					} else {
						task.Recv(transfer)
					}
					if _, err := task.WaitAny(transfer); err != nil {
						return err
					}
				}
				return nil
			}))
		}
		want := outcome(sim.New(ranks, sim.DefaultMachine()))
		if shared, relayed := outcome(inproc.New(ranks)), outcome(loopback.New(ranks)); shared != want || relayed != want {
			t.Fatalf("sim:    %s\ninproc: %s\nrelay:  %s", want, shared, relayed)
		}
	})
}
