package sim_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ranklab/ranklab/internal/transport"
	"github.com/ranklab/ranklab/internal/transport/conformance"
	"github.com/ranklab/ranklab/internal/transport/sim"
)

func TestConformance(t *testing.T) {
	for name, m := range map[string]sim.Machine{
		"default": sim.DefaultMachine(),
		"instant": {Seed: 2, EagerBytes: 1 << 30},
		"hostile": {Seed: 3, Alpha: 1e-6, Beta: 1e-9, Gamma: 1e-9, EagerBytes: -1, SlowRank: new(0), Noise: 0.5},
	} {
		t.Run(name, func(t *testing.T) {
			conformance.Run(t, func(ranks int) transport.World { return sim.New(ranks, m) })
		})
	}
}

// In an exchange the send and the receive complete in the same instant.
func TestSeedChoosesTheSchedule(t *testing.T) {
	schedule := func(seed uint64) (order string, sendFirst bool) {
		m := slowMachine
		m.Seed = seed
		ends(t, 4, m, func(task transport.Task) error {
			both := []*transport.Transfer{send(task, task.Rank()^1), receive(task, task.Rank()^1)}
			first, err := task.WaitAny(both...)
			if err != nil {
				return err
			}
			order += fmt.Sprint(task.Rank())
			if task.Rank() == 0 {
				sendFirst = first == 0
			}
			return wait(task, both[1-first])
		})
		return order, sendFirst
	}
	orders, firsts := map[string]bool{}, map[bool]bool{}
	for seed := range uint64(30) {
		order, sendFirst := schedule(seed)
		if again, sendFirstAgain := schedule(seed); again != order || sendFirstAgain != sendFirst {
			t.Errorf("seed %d ran the ranks as %s and then as %s", seed, order, again)
		}
		orders[order], firsts[sendFirst] = true, true
	}
	if len(orders) < 10 || len(firsts) < 2 {
		t.Errorf("30 seeds gave %d orders of ranks and %d of completions", len(orders), len(firsts))
	}
}

func TestLoopOnTestDoesNotHideADeadlock(t *testing.T) {
	for _, work := range []int{0, size} {
		err := sim.New(2, sim.DefaultMachine()).Run(t.Context(), func(task transport.Task) (err error) {
			for in := receive(task, 1-task.Rank()); err == nil; task.Compute(work) {
				_, err = task.Test(in)
			}
			return err
		})
		if want := "deadlock: rank 0 waits to receive from rank 1, rank 1 waits to receive from rank 0"; err == nil || err.Error() != want {
			t.Errorf("Run returned %v, want %s", err, want)
		}
	}
}

func TestCancellationSaysWhoWaitsAndLeavesNoGoroutine(t *testing.T) {
	const ranks = 200
	before := runtime.NumGoroutine()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := sim.New(ranks, sim.DefaultMachine()).Run(ctx, func(task transport.Task) error {
		if task.Rank() == ranks-1 {
			task.Compute(size)
			cancel()
			return wait(task, task.Go(func(transport.Task) error { return nil }))
		}
		return wait(task, task.Go(func(task transport.Task) error { return wait(task, receive(task, ranks-1)) }))
	})
	if want := "context canceled while rank 0 waits to receive from rank 199"; !errors.Is(err, context.Canceled) || err.Error() != want {
		t.Errorf("Run returned %v, want %s", err, want)
	}
	if after := runtime.NumGoroutine(); after > before {
		t.Errorf("%d goroutines became %d", before, after)
	}
}

func TestImpossibleMachines(t *testing.T) {
	for want, m := range map[string]sim.Machine{
		"alpha is -1":         {Alpha: -1},
		"beta is NaN":         {Beta: math.NaN()},
		"gamma is +Inf":       {Gamma: math.Inf(1)},
		"noise is 1;":         {Noise: 1},
		"the slow rank is 4,": {SlowRank: new(4)},
	} {
		if err := sim.New(4, m).Run(t.Context(), nil); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("Run returned %v, want %s", err, want)
		}
	}
}

func TestLargestWorld(t *testing.T) {
	const ranks, rounds = 1 << 14, 14
	if got := slices.Max(ends(t, ranks, slowMachine, binomialBroadcast(ranks))); got != rounds*message {
		t.Errorf("the broadcast took %g, want %g", got, rounds*message)
	}
}

// BenchmarkButterfly exchanges 229,376 empty messages among 16,384 ranks.
func BenchmarkButterfly(b *testing.B) {
	const ranks = 1 << 14
	for b.Loop() {
		err := sim.New(ranks, sim.DefaultMachine()).Run(b.Context(), func(task transport.Task) (err error) {
			var out, in transport.Transfer
			for distance := 1; distance < ranks && err == nil; distance *= 2 {
				out, in = transport.Transfer{Peer: task.Rank() ^ distance}, transport.Transfer{Peer: task.Rank() ^ distance}
				task.Send(&out)
				task.Recv(&in)
				err = wait(task, &out, &in)
			}
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
	}
}
