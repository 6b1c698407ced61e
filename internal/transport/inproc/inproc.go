// Package inproc is the transport whose ranks are goroutines that share memory.
package inproc

import (
	"context"
	"sync"

	"github.com/ranklab/ranklab/datatype"
	"github.com/ranklab/ranklab/internal/transport"
	"github.com/ranklab/ranklab/internal/transport/host"
)

// eagerBytes is the longest message that is buffered so that its sender can go on.
const eagerBytes = 4 << 10

// New returns a world of so many ranks.
func New(ranks int) transport.World { return &world{size: ranks} }

type world struct {
	size    int
	host    *host.Host
	inboxes []inbox
}

type inbox struct {
	mu sync.Mutex
	transport.Mailbox[*message]
}

type message struct {
	transport.Envelope
	data datatype.Buffer
	send *transport.Transfer // nil once data is a buffered copy
}

func (w *world) Size() int { return w.size }

func (w *world) Run(ctx context.Context, main func(transport.Task) error) error {
	if err := transport.CheckSize(w.size); err != nil {
		return err
	}
	w.inboxes = make([]inbox, w.size)
	w.host = host.New(ctx, w, w.size, 0, 1)
	w.host.Run(main)
	if err := w.host.Err(); err != nil {
		return err
	}
	for i := range w.inboxes {
		if m, found := w.inboxes[i].Stray(); found {
			return &transport.Unreceived{Envelope: m.Envelope}
		}
	}
	return nil
}

func (w *world) Send(rank int, send *transport.Transfer) {
	m := message{Envelope: send.Envelope(rank), data: send.Data, send: send}
	box := &w.inboxes[m.To]
	box.mu.Lock()
	if receive := box.Claim(rank, m.Key); receive != nil {
		box.mu.Unlock()
		w.deliver(&m, receive)
		return
	}
	defer box.mu.Unlock()
	kept := m // a copy, so that only a message that has to wait is allocated
	if !send.Synchronous && m.data.Len() <= eagerBytes {
		packed, err := send.Packed()
		if err != nil {
			w.host.Fail(&transport.RankError{Rank: rank, Err: err})
			return
		}
		kept.data, kept.send = packed, nil
		w.host.Complete(rank, send)
	}
	box.Keep(rank, m.Key, &kept)
}

func (w *world) Recv(rank int, receive *transport.Transfer) {
	box := &w.inboxes[rank]
	box.mu.Lock()
	m, found := box.Post(receive)
	box.mu.Unlock()
	if found {
		w.deliver(m, receive)
	}
}

// deliver runs on the task that posted the later of the two ends, with no lock held.
func (w *world) deliver(m *message, receive *transport.Transfer) {
	if !w.host.Pin(m.To) {
		return
	}
	defer w.host.Unpin(m.To)
	if m.send != nil {
		if !w.host.Pin(m.From) {
			return
		}
		defer w.host.Unpin(m.From)
	}
	if err := receive.Deliver(m.To, m.data, m.Stamp); err != nil {
		w.host.Fail(err)
		return
	}
	w.host.Complete(m.To, receive)
	if m.send != nil {
		w.host.Complete(m.From, m.send)
	}
}

// OnIdle finds a deadlock: only a running task can complete a transfer here.
func (w *world) OnIdle() {
	if w.host.Finished() {
		return
	}
	w.host.CheckContext()
	w.host.Fail(&transport.Deadlock{Waits: w.host.Waits()})
}
