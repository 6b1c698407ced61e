package datatype

// A vectorLoop is a kernel in assembly, on n bytes. With stream set, its stores
// bypass the caches and end in a fence; dst and n are then multiples of streamBlock.
type vectorLoop func(dst, left, right *byte, n int, stream bool)

type vectorLoopSet [opcodeCount][kindCount]vectorLoop

// vectorLoops holds the loops in use. Without a vector unit to run them it is empty.
var vectorLoops vectorLoopSet

const (
	// pieceBytes bounds one stay in assembly, where a goroutine cannot be preempted.
	pieceBytes = 256 << 10
	// From streamApplyBytes up, the three sides no longer stay in the last-level
	// cache, and it is faster not to read dst into it just to overwrite it.
	streamApplyBytes = 4 << 20
	streamBlock      = 128
)

// useVectorLoops puts loops in the place of their Go twins.
func useVectorLoops(loops *vectorLoopSet) {
	vectorLoops = *loops
	for code := range loops {
		for _, t := range primitives {
			if loop := loops[code][t.kind]; loop != nil {
				kernels[code][t.kind] = loop.kernel(t.size)
			}
		}
	}
}

// kernel returns loop as a kernel of any length, on values of the given size.
func (loop vectorLoop) kernel(size int) kernel {
	return func(dst, left, right []byte) {
		if len(dst) <= pieceBytes {
			loop(&dst[0], &left[0], &right[0], len(dst), false)
			return
		}
		head, tail := streamable(dst, left, right, size)
		loop.inPieces(dst[:head], left, right, false)
		loop.inPieces(dst[head:tail], left[head:], right[head:], true)
		loop.inPieces(dst[tail:], left[tail:], right[tail:], false)
	}
}

// streamable returns the range of dst that is worth streaming, which may be empty.
// A dst that is also an operand is read into the cache anyway.
func streamable(dst, left, right []byte, size int) (lo, hi int) {
	lo = int(-address(dst) % streamBlock)
	if len(dst) < streamApplyBytes || lo%size != 0 || address(dst) == address(left) || address(dst) == address(right) {
		return 0, 0
	}
	return lo, len(dst) - (len(dst)-lo)%streamBlock
}

func (loop vectorLoop) inPieces(dst, left, right []byte, stream bool) {
	for at := 0; at < len(dst); at += pieceBytes {
		loop.piece(&dst[at], &left[at], &right[at], min(len(dst)-at, pieceBytes), stream)
	}
}

// piece is not inlined, because its stack check is where a preemption takes effect.
//
//go:noinline
func (loop vectorLoop) piece(dst, left, right *byte, n int, stream bool) {
	loop(dst, left, right, n, stream)
}
