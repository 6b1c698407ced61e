package transport

import "github.com/ranklab/ranklab/datatype"

// System is a Task whose transport has collectives of its own.
type System interface {
	// Collective returns when this rank's part of the call is done.
	Collective(Collective) error
}

// Collective is one rank's arguments for a System. A buffer that doesn't count on
// the rank is empty, and in place one buffer lies within the other.
type Collective struct {
	Name        string
	Ranks, Root int // Ranks is 0 unless they are the world's first, in order
	Send, Recv  datatype.Buffer
	// SendBlocks and RecvBlocks are the bytes for and from each rank, where they differ.
	SendBlocks, RecvBlocks []int
	Op                     *datatype.Op   // nil unless it reduces
	Primitive              *datatype.Type // what Op combines
}
