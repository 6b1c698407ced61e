package mpi

import (
	"math/bits"
	"runtime"
)

// pool keeps pinned memory for reuse, in powers of two, for as long as a world runs.
type pool struct {
	free [bits.UintSize][][]byte
	pins runtime.Pinner
}

func (p *pool) get(length int) []byte {
	class := bits.Len(uint(max(length, 64) - 1))
	if memory, ok := pop(&p.free[class]); ok {
		return memory[:length]
	}
	memory := make([]byte, 1<<class)
	p.pins.Pin(&memory[0])
	return memory[:length]
}

func (p *pool) clone(data []byte) []byte { return append(p.get(len(data))[:0], data...) }

// put takes back what get returned, or nil.
func (p *pool) put(memory []byte) {
	if memory != nil {
		class := bits.Len(uint(cap(memory) - 1))
		p.free[class] = append(p.free[class], memory)
	}
}

func pop[T any](stack *[]T) (top T, ok bool) {
	if last := len(*stack) - 1; last >= 0 {
		top, ok, *stack = (*stack)[last], true, (*stack)[:last]
	}
	return top, ok
}
