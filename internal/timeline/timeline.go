// Package timeline tells from a trace what each rank was doing at every moment, and
// which chain of those doings decided how long the run took.
package timeline

import (
	"cmp"
	"math"
	"slices"

	"github.com/ranklab/ranklab/internal/replay"
	"github.com/ranklab/ranklab/internal/trace"
	"github.com/ranklab/ranklab/internal/transport/sim"
)

// Kind is what a rank is doing.
type Kind int

// A message is Sending on one rank and, for the same time, Receiving on another.
const (
	Waiting Kind = iota
	Sending
	Receiving
	Reducing
	Copying
	CopyingIn  // from a device, while the rank goes on
	CopyingOut // to a device, likewise
)

// OnDevice reports whether it is a device that does it, and not the rank itself.
func (k Kind) OnDevice() bool { return k == CopyingIn || k == CopyingOut }

// Activity is a stretch of one rank's time, in seconds from the start of the run.
type Activity struct {
	Kind       Kind
	Rank, Peer int // Peer is Rank for local work; in a wait it is who is waited for
	Step       int
	Start, End float64
	Event      *trace.Event // nil for a wait; for a message, its receive
}

// Timeline is the times of one trace.
type Timeline struct {
	Modelled bool
	Machine  *sim.Machine // the model's costs, if they are known
	Ends     []float64    // by step: when all up to it is over

	replay  *replay.Replay
	offsets []float64 // by rank: what its clock lacks
	lanes   [][]*Activity
}

// New returns the timeline of a replay. The machine may be nil.
func New(r *replay.Replay, machine *sim.Machine) *Timeline {
	t := &Timeline{Modelled: r.Trace.Transport == "sim", replay: r, Ends: make([]float64, r.Steps()+1)}
	if t.Modelled {
		t.Machine = machine
	}
	t.alignClocks()
	for rank, log := range r.Trace.Ranks {
		for i := range log.Events {
			if e := &log.Events[i]; e.Kind != trace.Send {
				step := max(r.StepOf(e), min(r.Steps(), 1))
				t.Ends[step] = max(t.Ends[step], t.at(rank, e.End))
			}
		}
	}
	for step := 1; step < len(t.Ends); step++ {
		t.Ends[step] = max(t.Ends[step], t.Ends[step-1])
	}
	return t
}

// at converts a time on a rank's clock. It rounds as a trace file does, so that a run
// and its file give one picture.
func (t *Timeline) at(rank int, seconds float64) float64 {
	return math.Round(seconds/1e-9)*1e-9 + t.offsets[rank]
}

// Seconds is how long the run took.
func (t *Timeline) Seconds() float64 { return t.Ends[len(t.Ends)-1] }

// OwnClocks reports whether each rank was timed from a zero of its own.
func (t *Timeline) OwnClocks() bool { return t.replay.Trace.Transport == "relay" }

// alignClocks starts the run at zero. Ranks with clocks of their own each start
// there, or as much later as it takes for no message to arrive before it is sent.
func (t *Timeline) alignClocks() {
	ranks := t.replay.Trace.Ranks
	t.offsets = make([]float64, len(ranks))
	if t.Modelled {
		return
	}
	var firsts []float64
	for rank, log := range ranks {
		if len(log.Events) > 0 {
			t.offsets[rank] = -slices.MinFunc(log.Events, func(a, b trace.Event) int { return cmp.Compare(a.Start, b.Start) }).Start
			firsts = append(firsts, t.offsets[rank])
		}
	}
	if !t.OwnClocks() && len(firsts) > 0 {
		t.offsets = slices.Repeat([]float64{slices.Max(firsts)}, len(ranks))
		return
	}
	const mostPasses = 16 // clocks that drift can contradict each other for ever
	for pass, moved := 0, true; moved && pass < mostPasses; pass++ {
		moved = false
		for _, m := range t.delivered() {
			if least := t.at(m.From, m.Send.Start) - m.Recv.End; least > t.offsets[m.To] {
				t.offsets[m.To], moved = least, true
			}
		}
	}
}

func (t *Timeline) delivered() (messages []*replay.Message) {
	for step := range t.Ends {
		for _, m := range t.replay.Messages(step) {
			if m.Recv != nil {
				messages = append(messages, m)
			}
		}
	}
	return messages
}

// Lanes returns each rank's activities, in order of their ends.
func (t *Timeline) Lanes() [][]*Activity {
	if t.lanes != nil {
		return t.lanes
	}
	t.lanes = make([][]*Activity, len(t.offsets))
	t.addMessages()
	for rank, log := range t.replay.Trace.Ranks {
		for i := range log.Events {
			e := &log.Events[i]
			kind, local := localKinds[e.Kind]
			if before := log.Events[max(i-1, 0)]; i > 0 && kind.OnDevice() && before.Kind == e.Kind && before.Slice == e.Slice {
				t.lanes[rank][len(t.lanes[rank])-1].End = t.at(rank, e.End) // one copy, with an event for each block
			} else if local {
				t.add(kind, rank, rank, e, t.at(rank, e.Start), t.at(rank, e.End))
			}
		}
		t.addWaits(rank)
		slices.SortStableFunc(t.lanes[rank], func(a, b *Activity) int { return cmp.Compare(a.End, b.End) })
	}
	return t.lanes
}

var localKinds = map[trace.Kind]Kind{trace.Copy: Copying, trace.Reduce: Reducing, trace.CopyIn: CopyingIn, trace.CopyOut: CopyingOut}

func (t *Timeline) add(kind Kind, rank, peer int, e *trace.Event, start, end float64) {
	t.lanes[rank] = append(t.lanes[rank], &Activity{kind, rank, peer, t.replay.StepOf(e), start, max(start, end), e})
}

// addMessages works out when each message was on its way, which a trace doesn't say:
// once both ends had posted it, and the messages before it had cleared their links.
func (t *Timeline) addMessages() {
	messages := t.delivered()
	ready := func(m *replay.Message) float64 {
		return max(t.at(m.From, m.Send.Start), t.at(m.To, m.Recv.Start))
	}
	slices.SortStableFunc(messages, func(a, b *replay.Message) int {
		return cmp.Or(cmp.Compare(t.at(a.To, a.Recv.End), t.at(b.To, b.Recv.End)), cmp.Compare(ready(a), ready(b)))
	})
	outFree, inFree := make([]float64, len(t.lanes)), make([]float64, len(t.lanes))
	for _, m := range messages {
		seen, reducing := t.at(m.To, m.Recv.End), 0.0
		start, end := min(max(ready(m), outFree[m.From], inFree[m.To]), seen), seen
		if t.Machine != nil && m.From != m.To {
			if m.Recv.Kind.Reduces() {
				reducing = t.Machine.ReductionTime(m.To, m.Content.Bytes)
			}
			flying := t.Machine.MessageTime(m.From, m.To, m.Content.Bytes)
			end = min(start+flying, seen-reducing)
			start = max(end-flying, 0)
		}
		outFree[m.From], inFree[m.To] = max(outFree[m.From], end), max(inFree[m.To], end)
		t.add(Sending, m.From, m.To, m.Recv, start, end)
		t.add(Receiving, m.To, m.From, m.Recv, start, end)
		if m.Recv.Kind.Reduces() {
			t.add(Reducing, m.To, m.To, m.Recv, seen-reducing, seen)
		}
	}
}

// slack is the most by which two times that are the same may differ: a file keeps
// them in whole nanoseconds.
func (t *Timeline) slack() float64 { return min(2e-9, t.Seconds()/1000) + 1e-9*t.Seconds() }

// addWaits fills the gaps in a lane. The rank waits for the peer of what comes next.
func (t *Timeline) addWaits(rank int) {
	slices.SortStableFunc(t.lanes[rank], func(a, b *Activity) int { return cmp.Compare(a.Start, b.Start) })
	busyUntil := 0.0
	for _, next := range t.lanes[rank] {
		if next.Kind.OnDevice() {
			continue
		}
		if next.Start > busyUntil+t.slack() {
			t.lanes[rank] = append(t.lanes[rank], &Activity{Waiting, rank, next.Peer, next.Step, busyUntil, next.Start, nil})
		}
		busyUntil = max(busyUntil, next.End)
	}
}
