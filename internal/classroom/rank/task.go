package rank

import (
	"cmp"
	"context"
	"errors"

	"github.com/ranklab/ranklab/internal/transport"
)

// task is a rank as a coroutine, and the world in which it alone runs. Every send
// is buffered, and a wait for any of several transfers takes the first listed, so
// the order in which messages come makes no difference to what it sends.
type task struct {
	rank, size int
	yield      func(struct{}) bool
	failure    error

	sent, allowed int
	outbox        [][]byte
	arrived       map[channel][][]byte
	posted        map[channel]int
	places        map[*transport.Transfer]int // of each open receive, among those of its channel
}

// channel is the messages that match in order.
type channel struct {
	from int
	key  transport.Key
}

var errReleased = errors.New("the rank has passed to another holder")

func (t *task) Size() int    { return t.size }
func (t *task) Rank() int    { return t.rank }
func (t *task) Compute(int)  {}
func (t *task) Now() float64 { return 0 }

func (t *task) Run(_ context.Context, main func(transport.Task) error) error {
	return transport.Call(main, t)
}

// pauseUntil reports false if the rank has failed instead.
func (t *task) pauseUntil(ready func() bool) bool {
	for t.failure == nil && !ready() {
		if !t.yield(struct{}{}) {
			t.failure = errReleased
		}
	}
	return t.failure == nil
}

func (t *task) emit(frame []byte) {
	if t.pauseUntil(func() bool { return t.sent < t.allowed }) {
		t.outbox = append(t.outbox, frame)
		t.sent++
	}
}

func (t *task) Send(send *transport.Transfer) { t.emit(SendFrame(t.rank, send)) }

func (t *task) Recv(receive *transport.Transfer) {
	from := channel{receive.Peer, receive.Key}
	t.places[receive] = t.posted[from]
	t.posted[from]++
}

func (t *task) WaitAny(transfers ...*transport.Transfer) (int, error) {
	first := transfers[0]
	from := channel{first.Peer, first.Key}
	if place, receives := t.places[first]; receives && t.pauseUntil(func() bool { return len(t.arrived[from]) > place }) {
		delete(t.places, first)
		t.failure = first.DeliverBytes(t.rank, t.arrived[from][place], transport.Stamp{})
	}
	return 0, t.failure
}

func (t *task) Test(transfer *transport.Transfer) (bool, error) {
	_, err := t.WaitAny(transfer)
	return err == nil, err
}

func (t *task) Go(func(transport.Task) error) *transport.Transfer {
	t.failure = errors.New("a rank in a class runs one collective at a time")
	return new(transport.Transfer)
}

func (t *task) Fail(cause error) error {
	t.failure = cmp.Or(t.failure, cause)
	return t.failure
}
