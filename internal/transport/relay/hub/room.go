package hub

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/ranklab/ranklab/internal/transport/relay"
)

// room never waits on a socket while it holds its lock, so no seat can stall another.
type room struct {
	ranks  int
	limits Limits
	seats  []*seat
	timer  *time.Timer     // calls Hub.expire
	open   context.Context // its end closes the room's sockets
	hangUp context.CancelFunc

	mu     sync.Mutex
	broken bool // it has told its seats why, and routes nothing more
}

// parcel is a frame in a queue, and the seat that is charged for it meanwhile.
type parcel struct {
	frame  []byte
	sender *seat
}

func (r *room) enter(s *seat) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s.joined = true
}

// route queues a frame for the seat of the rank that it names, or for all seats.
// All get a frame for everyone before any can answer it.
func (r *room) route(sender *seat, frame []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	from, to, ok := relay.Route(frame)
	switch {
	case r.broken:
	case !ok:
		r.blame(sender, "sent a frame without a header")
	case from >= r.ranks || from%len(r.seats) != sender.index:
		r.blame(sender, fmt.Sprintf("posed as rank %d", from))
	case sender.charged > r.limits.QueueBytes:
		r.blame(sender, fmt.Sprintf("sent more than the %d bytes that may wait in the relay", r.limits.QueueBytes))
	case to == relay.Everyone:
		r.broadcast(parcel{frame, sender})
	case to >= r.ranks:
		r.blame(sender, fmt.Sprintf("sent a frame to rank %d, which isn't in the room", to))
	default:
		r.seats[to%len(r.seats)].push(parcel{frame, sender})
	}
}

func (r *room) broadcast(p parcel) {
	for _, s := range r.seats {
		s.push(p)
	}
}

// blame breaks the room, telling every seat what the ranks of one did. The seats
// then have a while to hear it and leave. The caller holds r.mu.
func (r *room) blame(s *seat, deed string) {
	if r.broken {
		return
	}
	r.broken = true
	r.broadcast(parcel{relay.Failure(s.index, relay.Occupants(r.ranks, s.index)+" "+deed), s})
	r.timer.Reset(r.limits.Silence)
}

// leave breaks the room even after a run that went well: the seats have the
// verdict ahead of the news, and ignore it.
func (r *room) leave(s *seat, deed string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.blame(s, deed)
	s.left, s.queue = true, nil
}

func (r *room) deserted() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return !slices.ContainsFunc(r.seats, func(s *seat) bool { return s.joined && !s.left })
}

// overdue is called when the timer fires, and reports whether to remove the room.
func (r *room) overdue() bool {
	if r.deserted() {
		return true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.broken {
		return true
	}
	if i := slices.IndexFunc(r.seats, func(s *seat) bool { return !s.joined }); i >= 0 {
		r.blame(r.seats[i], fmt.Sprintf("didn't join the relay within %v", r.limits.Join))
	}
	return false
}

func (r *room) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.broken = true
	r.timer.Stop()
	r.hangUp()
}
