//go:build !purego

package datatype

import "golang.org/x/sys/cpu"

// The race detector cannot see what assembly reads and writes.
var useAVX2 = cpu.X86.HasAVX2 && !raceDetector

func init() {
	if useAVX2 {
		kernels = avx2Kernels()
	}
}

func avx2Kernels() kernelSet {
	set := portableKernels()
	for code := range avx2Loops {
		for k, loop := range avx2Loops[code] {
			if loop != nil {
				set[code][k] = vectorKernel(loop, set[code][k])
			}
		}
	}
	return set
}

// pieceBytes bounds one stay in assembly, where a goroutine cannot be preempted.
const pieceBytes = 256 << 10

// vectorKernel gives whole vectors to loop and what is left to its twin.
func vectorKernel(loop vectorLoop, twin kernel) kernel {
	return func(dst, left, right []byte) {
		for len(dst) >= vectorBytes {
			n := min(len(dst)&^(vectorBytes-1), pieceBytes)
			loop.run(dst[:n], left, right)
			if n == len(dst) {
				return
			}
			dst, left, right = dst[n:], left[n:], right[n:]
		}
		twin(dst, left, right)
	}
}

// run is not inlined because its stack check is where a preemption takes effect.
//
//go:noinline
func (loop vectorLoop) run(dst, left, right []byte) {
	loop(&dst[0], &left[0], &right[0], len(dst))
}
