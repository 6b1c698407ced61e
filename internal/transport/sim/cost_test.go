package sim_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/ranklab/ranklab/datatype"
	"github.com/ranklab/ranklab/internal/transport"
	"github.com/ranklab/ranklab/internal/transport/sim"
)

// On this machine a message of size bytes takes 3 s, and reducing it 5 s.
const (
	size               = 1000
	message, reduction = 3.0, 5.0
)

var slowMachine = sim.Machine{Alpha: 1, Beta: 2e-3, Gamma: 5e-3, EagerBytes: -1}

func send(task transport.Task, to int) *transport.Transfer {
	t := &transport.Transfer{Peer: to, Data: datatype.Of(make([]byte, size))}
	task.Send(t)
	return t
}

func receive(task transport.Task, from int) *transport.Transfer {
	t := &transport.Transfer{Peer: from, Data: datatype.Of(make([]byte, size))}
	task.Recv(t)
	return t
}

func wait(task transport.Task, transfers ...*transport.Transfer) error {
	for _, t := range transfers {
		if _, err := task.WaitAny(t); err != nil {
			return err
		}
	}
	return nil
}

// ends returns the time at which each rank's main returns.
func ends(t *testing.T, ranks int, m sim.Machine, main func(transport.Task) error) []float64 {
	t.Helper()
	times := make([]float64, ranks)
	err := sim.New(ranks, m).Run(t.Context(), func(task transport.Task) error {
		defer func() { times[task.Rank()] = task.Now() }()
		return main(task)
	})
	if err != nil {
		t.Fatal(err)
	}
	return times
}

func near(got, want []float64) bool {
	return slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*b })
}

func exchange(task transport.Task) error {
	return wait(task, send(task, task.Rank()^1), receive(task, task.Rank()^1))
}

func linearBroadcast(task transport.Task) error {
	if task.Rank() > 0 {
		return wait(task, receive(task, 0))
	}
	return wait(task, send(task, 3), send(task, 1), send(task, 2))
}

func binomialBroadcast(ranks int) func(transport.Task) error {
	return func(task transport.Task) (err error) {
		for r, distance := task.Rank(), 1; distance < ranks; distance *= 2 {
			if r < distance && r+distance < ranks {
				err = cmp.Or(err, wait(task, send(task, r+distance)))
			} else if r >= distance && r < 2*distance {
				err = cmp.Or(err, wait(task, receive(task, r-distance)))
			}
		}
		return err
	}
}

func TestCostModel(t *testing.T) {
	sum, err := datatype.Sum.On(datatype.Uint8)
	if err != nil {
		t.Fatal(err)
	}
	eager, slowRank := slowMachine, slowMachine
	eager.EagerBytes, slowRank.SlowRank = size, new(1)
	for _, c := range []struct {
		name    string
		machine sim.Machine
		want    []float64
		main    func(transport.Task) error
	}{
		{"an exchange is one message", slowMachine, []float64{message, message}, exchange},
		{"a link sends in the order posted", slowMachine, []float64{3 * message, 2 * message, 3 * message, message}, linearBroadcast},
		{"eager frees only the sender", eager, []float64{0, 2 * message, 3 * message, message}, linearBroadcast},
		{"binomial broadcast", slowMachine, []float64{3 * message, 2 * message, 2 * message, 2 * message, 3 * message}, binomialBroadcast(5)},
		{"a message to oneself is free", slowMachine, []float64{0}, func(task transport.Task) error {
			return wait(task, send(task, 0), receive(task, 0))
		}},
		{"a message waits for its receive", eager, []float64{0, reduction + message}, func(task transport.Task) error {
			if task.Rank() == 0 {
				return wait(task, send(task, 1))
			}
			task.Compute(size)
			return wait(task, receive(task, 0))
		}},
		{"tasks share a processor", slowMachine, []float64{2 * reduction}, func(task transport.Task) error {
			other := task.Go(func(task transport.Task) error { task.Compute(size); return nil })
			task.Compute(size)
			return wait(task, other)
		}},
		{"a merge costs only the receiver", slowMachine, []float64{message, message + reduction}, func(task transport.Task) error {
			if task.Rank() == 0 {
				return wait(task, send(task, 1))
			}
			data := datatype.Of(make([]byte, size))
			merging := &transport.Transfer{Data: data, Merge: &transport.Merge{Reducer: sum, Mine: data}}
			task.Recv(merging)
			return wait(task, merging)
		}},
		{"a slow rank", slowRank, []float64{10*message + reduction, 10 * (message + reduction), message + reduction, message + reduction}, func(task transport.Task) error {
			defer task.Compute(size)
			return exchange(task)
		}},
		{"a loop on Test ends on arrival", slowMachine, []float64{message, message}, func(task transport.Task) error {
			out, in := send(task, task.Rank()^1), receive(task, task.Rank()^1)
			for {
				if done, err := task.Test(in); done || err != nil {
					return cmp.Or(err, wait(task, out))
				}
			}
		}},
	} {
		for c.machine.Seed = range uint64(10) {
			if got := ends(t, len(c.want), c.machine, c.main); !near(got, c.want) {
				t.Errorf("%s, seed %d: the ranks end at %v, want %v", c.name, c.machine.Seed, got, c.want)
			}
		}
	}
}

func TestLinkTakesInOneMessageAtATime(t *testing.T) {
	got := ends(t, 4, slowMachine, func(task transport.Task) error {
		if task.Rank() > 0 {
			return wait(task, send(task, 0))
		}
		return wait(task, receive(task, 1), receive(task, 2), receive(task, 3))
	})
	slices.Sort(got[1:])
	if want := []float64{3 * message, message, 2 * message, 3 * message}; !near(got, want) {
		t.Errorf("the ranks end at %v, want %v", got, want)
	}
}

func TestNoiseStallsItsShareOfSlots(t *testing.T) {
	const work = 1_000_000 // seconds, or 10,000 slots
	m := sim.Machine{Seed: 5, Alpha: 1, Gamma: 1, Noise: 0.2}
	inPieces := func(pieces int) []float64 {
		return ends(t, 2, m, func(task transport.Task) error {
			for range pieces {
				task.Compute(work / pieces)
			}
			return nil
		})
	}
	whole := inPieces(1)
	for rank, end := range whole {
		if stalled := 1 - work/end; math.Abs(stalled-m.Noise) > 0.02 {
			t.Errorf("rank %d was stalled for %.3f of the time, want about %g", rank, stalled, m.Noise)
		}
	}
	if cut := inPieces(1000); !near(cut, whole) || whole[0] == whole[1] {
		t.Errorf("the ranks end at %v, and at %v when the work is cut up; want stalls by rank alone", whole, cut)
	}
}

// Rank 1 posts its receive and is then stalled, on some seeds, when the message lands.
func TestStalledRankStillReceives(t *testing.T) {
	const slot = 100
	m, delayed := sim.Machine{Alpha: 1, Beta: 1, EagerBytes: -1, Noise: 0.5}, 0
	for m.Seed = range uint64(20) {
		var posted [2]float64
		got := ends(t, 2, m, func(task transport.Task) error {
			posted[task.Rank()] = task.Now()
			if task.Rank() == 0 {
				return wait(task, send(task, 1))
			}
			return wait(task, receive(task, 0))
		})
		arrival := max(posted[0], posted[1]) + 1 + size
		for rank, end := range got {
			if end != arrival && (end < arrival || math.Mod(end, slot) != 0) {
				t.Errorf("seed %d: rank %d went on at %g, neither on arrival at %g nor after a stall", m.Seed, rank, end, arrival)
			}
		}
		if got[0] == arrival && got[1] > arrival {
			delayed++
		}
	}
	if delayed == 0 {
		t.Error("no seed freed the sender while the receiver was stalled")
	}
}
