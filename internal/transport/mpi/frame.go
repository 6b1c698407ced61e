package mpi

import (
	"encoding/binary"

	"github.com/ranklab/ranklab/internal/transport"
)

// A key has more bits than an MPI tag, so every message begins with a frame, on
// one tag, and is matched here. A short message lies in its frame. Any other
// follows as a body, on a tag that it holds until it has been received.
const (
	frameTag = iota
	noticeTag
	jobTag   // what processes say between worlds
	groupTag // what the library says while it makes a communicator
	firstBodyTag
)

const (
	headerFields = 7
	headerBytes  = 8 * headerFields
	// eagerBytes leaves a frame just short enough for Open MPI to send at once
	// through shared memory.
	eagerBytes = 4000
	frameBytes = headerBytes + eagerBytes
)

// message is what a frame says.
type message struct {
	from    int
	key     transport.Key
	stamp   transport.Stamp
	length  int
	bodyTag int    // 0 if there is no body
	payload []byte // if there is none
}

func putHeader(frame []byte, send *transport.Transfer, bodyTag int) {
	for i, field := range [headerFields]int{
		send.Key.Context, send.Key.Call, send.Key.Tag, send.Stamp.Serial, send.Stamp.Step, send.Data.Len(), bodyTag,
	} {
		binary.LittleEndian.PutUint64(frame[8*i:], uint64(field))
	}
}

func readFrame(frame []byte, from int) message {
	field := func(i int) int { return int(binary.LittleEndian.Uint64(frame[8*i:])) }
	m := message{
		from: from, key: transport.Key{Context: field(0), Call: field(1), Tag: field(2)},
		stamp: transport.Stamp{Serial: field(3), Step: field(4)}, length: field(5), bodyTag: field(6),
	}
	if m.bodyTag == 0 {
		m.payload = frame[headerBytes:][:m.length]
	}
	return m
}

// pieceBytes is the length of the pieces that a body travels in. They are short
// enough to be reduced while in the cache, unless that would make them too many.
// Shorter ones measured slower: each costs a few microseconds.
func pieceBytes(length int) int {
	const shortest, most = 1 << 20, 256
	piece := shortest
	for piece*most < length && piece < longestPiece {
		piece *= 2
	}
	return piece
}
