package transport

import "cmp"

// Envelope says whose a message is.
type Envelope struct {
	From, To int
	Key      Key
	Stamp    Stamp
	Site     Site // of the send
}

// Envelope describes the message of t, a send that rank posted.
func (t *Transfer) Envelope(rank int) Envelope {
	return Envelope{From: rank, To: t.Peer, Key: t.Key, Stamp: t.Stamp, Site: t.Site}
}

// Mailbox matches the messages that reach one rank, of whatever type M a
// transport keeps them in, with that rank's receives. Each match takes constant
// time, and memory follows what is pending. The zero Mailbox is empty.
type Mailbox[M any] struct {
	receives queues[*Transfer]
	messages queues[M]
}

// Claim removes and returns the oldest receive that a message matches, or nil.
func (b *Mailbox[M]) Claim(from int, key Key) *Transfer {
	receive, _ := b.receives.pop(route{from, key})
	return receive
}

// Keep holds a message for which Claim found no receive.
func (b *Mailbox[M]) Keep(from int, key Key, message M) {
	b.messages.push(route{from, key}, message)
}

// Post removes and returns the oldest message that matches receive. If there is
// none, it holds receive for Claim.
func (b *Mailbox[M]) Post(receive *Transfer) (M, bool) {
	r := route{receive.Peer, receive.Key}
	message, found := b.messages.pop(r)
	if !found {
		b.receives.push(r, receive)
	}
	return message, found
}

// Stray returns a message that is still held. It chooses by sender and key, so
// that the choice doesn't depend on the schedule.
func (b *Mailbox[M]) Stray() (message M, found bool) {
	var least route
	for r, q := range b.messages {
		if !found || r.less(least) {
			least, message, found = r, q.first, true
		}
	}
	return message, found
}

type route struct {
	from int
	key  Key
}

func (r route) less(s route) bool {
	return cmp.Or(
		cmp.Compare(r.from, s.from),
		cmp.Compare(r.key.Context, s.key.Context),
		cmp.Compare(r.key.Call, s.key.Call),
		cmp.Compare(r.key.Tag, s.key.Tag),
	) < 0
}

// queue is never empty. Most hold one item, which then needs no allocation.
type queue[T any] struct {
	first T
	rest  []T
}

type queues[T any] map[route]queue[T]

func (qs *queues[T]) push(r route, item T) {
	if *qs == nil {
		*qs = queues[T]{}
	}
	q, found := (*qs)[r]
	if found {
		q.rest = append(q.rest, item)
	} else {
		q.first = item
	}
	(*qs)[r] = q
}

func (qs *queues[T]) pop(r route) (T, bool) {
	q, found := (*qs)[r]
	if len(q.rest) > 0 {
		(*qs)[r] = queue[T]{q.rest[0], q.rest[1:]}
		clear(q.rest[:1])
	} else if found {
		delete(*qs, r)
	}
	return q.first, found
}
