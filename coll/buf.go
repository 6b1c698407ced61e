package coll

import (
	"fmt"

	"github.com/ranklab/ranklab/datatype"
	"github.com/ranklab/ranklab/internal/trace"
)

// Buf is an algorithm's view of a buffer: a range of its packed data, whatever
// the layout beneath. It is measured in units, the smallest pieces that every
// rank can cut alike: operands in a reduction, otherwise about one primitive.
// The zero Buf is empty. Two Bufs are == if they are the same range of one buffer.
type Buf struct {
	region *region
	lo, n  int
}

// Arrived stands for the incoming message, as an operand of [Call.RecvReduce]
// and [Call.SendrecvReduce].
var Arrived = Buf{region: &region{unit: 1, traced: trace.Arrived}}

// Len is the length in units.
func (b Buf) Len() int { return b.n }

// Slice returns the units from lo up to hi.
func (b Buf) Slice(lo, hi int) Buf {
	if lo < 0 || hi < lo || hi > b.n {
		panic(outside{"slice [%d:%d] of a buffer of %d units", lo, hi, b.n})
	}
	return Buf{b.region, b.lo + lo, hi - lo}
}

// outside is the panic of a range out of bounds. It is formatted late, so that the
// methods that check can be inlined.
type outside struct {
	format         string
	lo, hi, length int
}

func (o outside) Error() string { return "coll: " + fmt.Sprintf(o.format, o.lo, o.hi, o.length) }

// Split cuts b into n blocks whose lengths differ by at most one, longer first.
func (b Buf) Split(n int) Blocks { return Blocks{Buf: b, count: n, size: b.n / n, longer: b.n % n} }

// Chunks cuts b into n blocks of size units. Those at the end are short or empty
// if b runs out.
func (b Buf) Chunks(n, size int) Blocks { return Blocks{Buf: b, count: n, size: size} }

// Cut cuts b into blocks of the given lengths.
func (b Buf) Cut(lengths []int) Blocks { return b.cut(lengths, make([]int, len(lengths)+1)) }

// cut is Cut, with room for where the blocks start.
func (b Buf) cut(lengths, starts []int) Blocks {
	starts[0] = 0
	for i, n := range lengths {
		starts[i+1] = starts[i] + n
	}
	return Blocks{Buf: b, count: len(lengths), starts: starts}
}

// Like cuts b as other is cut.
func (b Buf) Like(other Blocks) Blocks {
	other.Buf = b
	return other
}

func (b Buf) data() datatype.Buffer {
	if b.region == nil {
		return datatype.Buffer{}
	}
	bytes := b.bytes()
	return b.region.data.Range(bytes.Lo, bytes.Hi)
}

// put is *into = b.data(), without copying it twice.
func (b Buf) put(into *datatype.Buffer) {
	if r := b.region; r != nil && b.n*r.unit == r.length {
		*into = r.data
	} else {
		*into = b.data()
	}
}

// run returns b's memory if its buffer is one run, or else nil.
func (b Buf) run() []byte {
	if r := b.region; r != nil && r.run != nil {
		return r.run[b.lo*r.unit : (b.lo+b.n)*r.unit]
	}
	return nil
}

// overlaps can go by ranges, since no two buffers of a call share memory.
func (b Buf) overlaps(other Buf) bool {
	return b.region == other.region && max(b.lo, other.lo) < min(b.lo+b.n, other.lo+other.n)
}

func (b Buf) bytes() trace.Range {
	return trace.Range{Lo: b.lo * b.region.unit, Hi: (b.lo + b.n) * b.region.unit}
}

var noSpan = trace.Span{Buffer: trace.None}

func (b Buf) span() trace.Span {
	if b.region == nil {
		return noSpan
	}
	bytes, from := b.bytes(), b.region.tracedFrom
	return trace.Span{Buffer: b.region.traced, Range: trace.Range{Lo: from + bytes.Lo, Hi: from + bytes.Hi}}
}

// Blocks is a buffer cut into consecutive blocks. The blocks of a v form are
// consecutive here too, wherever the caller's displacements put them in memory.
// Its methods take a pointer only because copying it costs as much as they do.
type Blocks struct {
	Buf
	count, size, longer int
	starts              []int // nil if size and longer say it all
}

// Count is the number of blocks.
func (b *Blocks) Count() int { return b.count }

// At returns block i.
func (b *Blocks) At(i int) Buf { return b.Span(i, i+1) }

// Span returns the blocks from lo up to hi, as one buffer.
func (b *Blocks) Span(lo, hi int) Buf {
	if lo < 0 || hi < lo || hi > b.count {
		panic(outside{"blocks [%d:%d] of %d", lo, hi, b.count})
	}
	start := b.start(lo)
	return Buf{b.region, b.lo + start, b.start(hi) - start}
}

func (b *Blocks) start(i int) int {
	if b.starts != nil {
		return b.starts[i]
	}
	return min(i*b.size+min(i, b.longer), b.n)
}
