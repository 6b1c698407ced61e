package coll

// This file holds what the algorithms that move blocks have in common.

// scratchBlocks returns scratch for so many blocks, each as long as like.
func (c *Call) scratchBlocks(name string, count int, like Buf) Blocks {
	return c.ScratchUnits(name, count*like.Len()).Chunks(count, like.Len())
}

// rotated is the cut of a buffer that holds b's blocks from first on, and then
// those before first. It is for [Buf.Like].
func (c *Call) rotated(b Blocks, first int) Blocks {
	if b.starts == nil && b.size*b.count == b.n {
		return b
	}
	starts, offset := c.numbers.take(b.count + 1)[:0], b.start(first)
	for i := first; i < b.count; i++ {
		starts = append(starts, b.start(i)-offset)
	}
	for i := range first + 1 {
		starts = append(starts, b.start(i)+b.n-offset)
	}
	return Blocks{Buf: b.Buf, count: b.count, starts: starts}
}

// unlessEmpty is peer, or Nobody if there is nothing in buf. Both ends of a
// message know its length, so both skip it.
func unlessEmpty(buf Buf, peer int) int {
	if buf.Len() == 0 {
		return Nobody
	}
	return peer
}

// directCost is that of rounds in which every rank sends one block, until each
// has had a block from every other.
func directCost(s Shape) Cost {
	cost := linearCost(s)
	cost.Messages *= s.Ranks
	return cost
}

// doublingBlocksCost is that of moving p−1 blocks through one link in ⌈log₂ p⌉
// messages, with every rank sending in every round.
func doublingBlocksCost(s Shape) Cost {
	rounds := ceilLog2(s.Ranks)
	return Cost{Alpha: rounds, Beta: (s.Ranks - 1) * s.Bytes(), Exact: true, Messages: rounds * s.Ranks}
}

// longBlockBytes is where a block takes so long to send that α hardly counts.
const longBlockBytes = 128 << 10

// quickerThan compares costs on the default machine, where a message takes as
// long to start as 10,000 bytes take to send or to reduce.
func (c Cost) quickerThan(other Cost) bool {
	const bytesPerAlpha = 10_000
	return (c.Alpha-other.Alpha)*bytesPerAlpha+c.Beta-other.Beta+c.Gamma-other.Gamma < 0
}

// ofAllBlocks is the shape of a call on all of s's blocks as one buffer.
func (s Shape) ofAllBlocks() Shape {
	s.Units *= s.Ranks
	return s
}
