package coll

import (
	"errors"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/ranklab/ranklab/internal/transport"
)

// stuckLines tells on which lines ranks were waiting when a run failed. Finding a
// line is too slow to do for every transfer, so it is done as a wait fails.
type stuckLines struct {
	first sync.Map // by rank
}

// plumbing starts the names of the functions between a line and its wait.
var plumbing = []string{"coll.(*Call).", "coll.(*Comm).", "coll.(*Request).", "coll.(*reactor).", "coll.wait", "coll.WaitAny", "mpi.(*task)."}

func (s *stuckLines) note(rank int) {
	if site := waitingLine(); site.File != "" {
		s.first.LoadOrStore(rank, site)
	}
}

// waitingLine is the line that the wait which calls it was made from.
func waitingLine() transport.Site {
	var stack [16]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(3, stack[:])])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		name := path.Base(frame.Function)
		if !slices.ContainsFunc(plumbing, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return transport.Site{File: path.Base(frame.File), Line: frame.Line}
		}
	}
	return transport.Site{}
}

// explain adds the lines to a failure that lists waits, once all ranks have returned.
func (s *stuckLines) explain(failure error) {
	var waits []transport.Wait
	if deadlock, ok := errors.AsType[*transport.Deadlock](failure); ok {
		waits = deadlock.Waits
	} else if interrupted, ok := errors.AsType[*transport.Interrupted](failure); ok {
		waits = interrupted.Waits
	}
	for i, w := range waits {
		if site, known := s.first.Load(w.Rank); known && w.Site.File == "" {
			waits[i].Site = site.(transport.Site)
		}
	}
}
