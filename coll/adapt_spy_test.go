package coll_test

import (
	"context"
	"slices"

	"github.com/ranklab/ranklab/internal/transport"
)

// spyWorld watches the blocking calls of a world's ranks from beneath.
type spyWorld struct {
	transport.World
	spies       []*spyTask
	newestFirst bool // of several complete transfers, report the one posted last
}

func (w *spyWorld) Run(ctx context.Context, main func(transport.Task) error) error {
	w.spies = make([]*spyTask, w.Size())
	return w.World.Run(ctx, func(task transport.Task) error {
		spy := &spyTask{Task: task, newestFirst: w.newestFirst, sends: spiedLinks{}, recvs: spiedLinks{}, open: map[*transport.Transfer]*spiedLink{}}
		w.spies[task.Rank()] = spy
		return main(spy)
	})
}

type spyTask struct {
	transport.Task
	newestFirst  bool
	sends, recvs spiedLinks
	open         map[*transport.Transfer]*spiedLink
}

// spiedLinks are by peer.
type spiedLinks map[int]*spiedLink

type spiedLink struct {
	posted, completed []int // tags
	synchronous       []bool
	mostInFlight      int
}

func (links spiedLinks) post(t *transport.Transfer) *spiedLink {
	if links[t.Peer] == nil {
		links[t.Peer] = new(spiedLink)
	}
	l := links[t.Peer]
	l.posted, l.synchronous = append(l.posted, t.Key.Tag), append(l.synchronous, t.Synchronous)
	l.mostInFlight = max(l.mostInFlight, len(l.posted)-len(l.completed))
	return l
}

func (s *spyTask) Send(t *transport.Transfer) {
	s.open[t] = s.sends.post(t)
	s.Task.Send(t)
}

func (s *spyTask) Recv(t *transport.Transfer) {
	s.open[t] = s.recvs.post(t)
	s.Task.Recv(t)
}

func (s *spyTask) WaitAny(transfers ...*transport.Transfer) (int, error) {
	i, err := s.choose(transfers)
	if err == nil {
		l := s.open[transfers[i]]
		l.completed = append(l.completed, transfers[i].Key.Tag)
	}
	return i, err
}

func (s *spyTask) choose(transfers []*transport.Transfer) (int, error) {
	if s.newestFirst {
		for i, t := range slices.Backward(transfers) {
			if done, err := s.Test(t); done || err != nil {
				return i, err
			}
		}
	}
	return s.Task.WaitAny(transfers...)
}
