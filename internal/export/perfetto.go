package export

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/ranklab/ranklab/internal/replay"
	"github.com/ranklab/ranklab/internal/trace"
)

// event is one of the Trace Event Format, which Perfetto and chrome://tracing read.
type event struct {
	Phase    string         `json:"ph"`
	Name     string         `json:"name"`
	Category string         `json:"cat,omitempty"`
	Process  int            `json:"pid"`
	Thread   int            `json:"tid"`
	Time     float64        `json:"ts"` // microseconds
	Duration float64        `json:"dur,omitempty"`
	ID       int            `json:"id,omitempty"`
	Binding  string         `json:"bp,omitempty"`
	Args     map[string]any `json:"args,omitempty"`
}

// slice is a trace's event on a track. Its times are in nanoseconds.
type slice struct {
	process, thread int
	start, end      int64
}

func (s slice) event(phase, name, category string, at int64) event {
	return event{Phase: phase, Name: name, Category: category, Process: s.process, Thread: s.thread, Time: float64(at) / 1000}
}

// Perfetto returns a trace as JSON for ui.perfetto.dev: a process for each rank, a
// slice for each primitive, and an arrow from each send to its receive.
func Perfetto(t *trace.Trace) ([]byte, error) {
	r, err := replay.New(t)
	if err != nil {
		return nil, err
	}
	messages := delivered(r)
	offsets, departures := clockOffsets(len(t.Ranks), messages), map[*trace.Event]int64{}
	for _, m := range messages {
		departures[m.Recv] = nanoseconds(m.Send.Start) + offsets[m.From]
	}
	events, placed, threads := []event{}, map[*trace.Event]slice{}, 0
	for rank, log := range t.Ranks {
		process := rank + 1 // the viewers keep 0 for the idle task
		events = append(events, event{Phase: "M", Name: "process_name", Process: process, Args: map[string]any{"name": fmt.Sprint("rank ", rank)}})
		tracks := map[string][]*slice{} // by category, the last slice on each
		for _, e := range byStart(log.Events) {
			category, name := describe(e)
			s := slice{process: process, start: nanoseconds(e.Start) + offsets[rank]}
			s.end = max(nanoseconds(e.End)+offsets[rank], s.start+1, departures[e]+1) // an arrow needs a slice to hold on to
			// Slices on one track must nest, so those that overlap get tracks of their own.
			i := slices.IndexFunc(tracks[category], func(last *slice) bool { return last.end <= s.start })
			if i < 0 {
				threads++
				i, tracks[category] = len(tracks[category]), append(tracks[category], &slice{thread: len(t.Ranks) + threads})
				events = append(events, event{Phase: "M", Name: "thread_name", Process: process, Thread: len(t.Ranks) + threads, Args: map[string]any{"name": category}})
			}
			s.thread = tracks[category][i].thread
			*tracks[category][i], placed[e] = s, s
			whole := s.event("X", name, category, s.start)
			whole.Duration, whole.Args = float64(s.end-s.start)/1000, arguments(r, e)
			events = append(events, whole)
		}
	}
	events = append(events, arrows(messages, placed)...)
	times := "measured"
	if t.Transport == "sim" {
		times = "modelled"
	}
	file, err := json.Marshal(map[string]any{
		"traceEvents": events, "displayTimeUnit": "ns",
		"otherData": map[string]any{"transport": t.Transport, "times": times, "scenario": string(t.Scenario)},
	})
	return append(file, '\n'), err
}

func arrows(messages []*replay.Message, placed map[*trace.Event]slice) (events []event) {
	for i, m := range messages {
		from, to := placed[m.Send], placed[m.Recv]
		start, finish := from.event("s", "message", "message", from.start), to.event("f", "message", "message", to.end-1)
		start.ID, finish.ID, finish.Binding = i+1, i+1, "e"
		events = append(events, start, finish)
	}
	return events
}

// nanoseconds rounds as a trace file does, so a run and its file export alike.
func nanoseconds(seconds float64) int64 { return int64(math.Round(seconds / 1e-9)) }

func byStart(events []trace.Event) []*trace.Event {
	sorted := make([]*trace.Event, len(events))
	for i := range events {
		sorted[i] = &events[i]
	}
	slices.SortStableFunc(sorted, func(a, b *trace.Event) int { return cmp.Compare(nanoseconds(a.Start), nanoseconds(b.Start)) })
	return sorted
}

func describe(e *trace.Event) (category, name string) {
	switch e.Kind {
	case trace.Send:
		return "sends", fmt.Sprint("send to ", e.Peer)
	case trace.Recv:
		return "receives", fmt.Sprint("receive from ", e.Peer)
	case trace.RecvReduce:
		return "receives", fmt.Sprint("receive and reduce from ", e.Peer)
	case trace.Reduce:
		return "local work", "reduce"
	case trace.CopyIn:
		return "copies from the device", fmt.Sprint("copy in slice ", e.Slice)
	case trace.CopyOut:
		return "copies to the device", fmt.Sprint("copy out slice ", e.Slice)
	default:
		return "local work", "copy"
	}
}

func arguments(r *replay.Replay, e *trace.Event) map[string]any {
	args := map[string]any{"step": r.StepOf(e), "bytes": max(e.Dst.Len(), e.Left.Len())}
	if e.Site.File != "" {
		args["source"] = fmt.Sprint(e.Site.File, ":", e.Site.Line)
	}
	if e.Note != "" {
		args["note"] = e.Note
	}
	return args
}
