package inproc

import (
	"iter"
	"sync"
	"sync/atomic"

	"github.com/ranklab/ranklab/internal/transport"
)

type letterKind uint8

const (
	inline   letterKind = iota // a message, whose data is in the letter
	enclosed                   // a message, whose data the parcel has
	helpCopy                   // to a lender: the parcel's loan is being copied in chunks
	returned                   // to a lender: the parcel's loan is over
)

// inlineBytes fills a slot up to two cache lines, the first of which holds the
// heading and 16 bytes.
const inlineBytes = 80

type heading struct {
	from   int32
	kind   letterKind
	length uint8 // of inline data
	key    transport.Key
	parcel *parcel
}

type letter struct {
	heading
	data [inlineBytes]byte
}

type slot struct {
	turn atomic.Uint64 // one more than its place in the inbox, once it is written
	letter
}

// inbox is a queue that any rank writes and one reads. Letters from one writer
// stay in order. It takes no lock unless its ring of slots is full.
type inbox struct {
	slots       []slot // a power of two of them
	overflowing atomic.Bool

	_     padding
	tail  atomic.Uint64 // the places taken
	limit atomic.Uint64 // those below it are free, so writers seldom need look at head

	_    padding
	head atomic.Uint64 // the places read

	// Letters taken from overflow, which follow the first backlogAt places.
	backlog   []letter
	backlogAt uint64

	mu       sync.Mutex
	overflow []letter
}

// newSlots yields the ring of each rank.
func newSlots(ranks int) iter.Seq2[int, []slot] {
	const leastAligned = 257 // the runtime starts more than 32 KiB on a page
	each := 32
	if ranks > 256 {
		each = 8
	}
	all := make([]slot, max(ranks*each, leastAligned))
	return func(yield func(int, []slot) bool) {
		for rank := range ranks {
			if !yield(rank, all[rank*each:][:each]) {
				return
			}
		}
	}
}

func (b *inbox) put(h *heading, data []byte) {
	for !b.overflowing.Load() {
		place := b.tail.Load()
		if place >= b.limit.Load() {
			limit := b.head.Load() + uint64(len(b.slots))
			if b.limit.Store(limit); place >= limit {
				break
			}
		}
		if b.tail.CompareAndSwap(place, place+1) {
			s := b.slot(place)
			s.heading = *h
			copy(s.data[:], data)
			s.turn.Store(place + 1)
			return
		}
	}
	l := letter{heading: *h}
	copy(l.data[:], data)
	b.mu.Lock()
	b.overflow = append(b.overflow, l)
	b.overflowing.Store(true)
	b.mu.Unlock()
}

func (b *inbox) slot(place uint64) *slot { return &b.slots[place&uint64(len(b.slots)-1)] }

// peek returns the oldest letter, which stays valid until drop, or nil.
func (b *inbox) peek() *letter {
	head := b.head.Load()
	if len(b.backlog) > 0 && head == b.backlogAt {
		return &b.backlog[0]
	}
	if s := b.slot(head); s.turn.Load() == head+1 {
		return &s.letter
	}
	if len(b.backlog) > 0 || !b.overflowing.Load() {
		return nil
	}
	b.mu.Lock()
	b.backlog, b.backlogAt, b.overflow = b.overflow, b.tail.Load(), nil
	b.overflowing.Store(false)
	b.mu.Unlock()
	return b.peek()
}

func (b *inbox) drop() {
	if head := b.head.Load(); len(b.backlog) > 0 && head == b.backlogAt {
		b.backlog = b.backlog[1:]
	} else {
		b.head.Store(head + 1)
	}
}
