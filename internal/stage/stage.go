// Package stage joins coll to gpu without adding to what either exports. coll says
// what a checked call reads and writes, and runs its algorithm on whatever memory
// it is given; gpu moves the data there and back.
package stage

import (
	"github.com/ranklab/ranklab/datatype"
	"github.com/ranklab/ranklab/internal/trace"
	"github.com/ranklab/ranklab/internal/transport"
)

// Package coll sets these. Each comm is a *coll.Comm.
var (
	// Attach returns a handle on comm whose collectives go through a stager.
	Attach func(comm any, stager Stager) any
	// TaskOf returns the first task of comm's rank.
	TaskOf func(comm any) transport.Task
)

// Stager brings a call's data within the host's reach.
type Stager interface {
	Device() string // its kind, for the trace
	Policy() Policy
	// Holds reports whether data lies on a device.
	Holds(data datatype.Buffer) (bool, error)
	// Begin is called as the rank makes the call, and its job exactly once after that.
	Begin(Call) Job
}

// Job stages a call and runs it, on one of the rank's tasks.
type Job func(transport.Task) error

// Call is a collective whose arguments have been checked.
type Call struct {
	Buffers  []Buffer
	Slices   int
	Recorder *trace.RankRecorder // nil unless tracing
	// Run runs the algorithm on one slice, counted from 0, with a place for each
	// buffer. Once it has returned, no rank uses those places.
	Run func(slice int, places []Place) error
}

// Buffer is one of the caller's buffers. Its packed data is blocks of one length,
// which are sliced alike. A v form's counts as one block.
type Buffer struct {
	Data          datatype.Buffer
	Blocks, Unit  int
	Read, Written []trace.Range // of the packed data
	Described     trace.Buffer
}

// BlockBytes is the length of each block.
func (b *Buffer) BlockBytes() int { return b.Data.Len() / b.Blocks }

// Slice returns one of so many slices of a block. They are whole units, and their
// lengths differ by at most one, longer first.
func (b *Buffer) Slice(slice, slices int) trace.Range {
	units := b.BlockBytes() / b.Unit
	start := func(i int) int { return b.Unit * (i*(units/slices) + min(i, units%slices)) }
	return trace.Range{Lo: start(slice), Hi: start(slice + 1)}
}

// Place is host memory that holds one slice of each of a buffer's blocks.
type Place struct {
	Data               datatype.Buffer
	Traced, TracedFrom int // its buffer in the trace, and where in that it starts
}
