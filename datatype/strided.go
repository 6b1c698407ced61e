package datatype

import "unsafe"

// copyStrided copies count runs of size bytes, both positive. On each side the
// runs start at an offset and lie a stride apart.
func copyStrided(dst []byte, to, dstStride int, src []byte, from, srcStride int, size, count int) {
	// A call to copy costs more than the move itself up to about this size.
	const longestInline = 256
	if size > longestInline || count == 1 {
		for range count {
			copy(dst[to:to+size], src[from:from+size])
			to, from = to+dstStride, from+srcStride
		}
		return
	}
	d, s := checkedRuns(dst, to, dstStride, size, count), checkedRuns(src, from, srcStride, size, count)
	switch {
	case size == 1:
		copyWords[[1]byte](d, s, count)
	case size == 2:
		copyWords[[2]byte](d, s, count)
	case size == 4:
		copyWords[[4]byte](d, s, count)
	case size == 8:
		copyWords[[8]byte](d, s, count)
	case size == 16:
		copyWords[[16]byte](d, s, count)
	case size < 4:
		copyEnds[[2]byte](d, s, size, count)
	case size < 8:
		copyEnds[[4]byte](d, s, size, count)
	case size < 16:
		copyEnds[[8]byte](d, s, size, count)
	case size <= 32:
		copyEnds[[16]byte](d, s, size, count)
	default:
		copyLong(d, s, size, count)
	}
}

// rawRuns is equally spaced runs that are known to lie within their slice.
type rawRuns struct {
	first  unsafe.Pointer
	stride int
}

// checkedRuns checks the bounds of the first run and the last, and so of all between.
func checkedRuns(mem []byte, offset, stride, size, count int) rawRuns {
	last := offset + (count-1)*stride
	_, _, _ = mem[offset+size-1], mem[last], mem[last+size-1]
	return rawRuns{unsafe.Pointer(&mem[offset]), stride}
}

// A word is moved by one load and one store. As an array of bytes it needs no alignment.
type word interface {
	[1]byte | [2]byte | [4]byte | [8]byte | [16]byte
}

func moveWord[W word](dst unsafe.Pointer, to int, src unsafe.Pointer, from int) {
	*(*W)(unsafe.Add(dst, to)) = *(*W)(unsafe.Add(src, from))
}

func copyWords[W word](dst, src rawRuns, count int) {
	to, from := 0, 0
	for ; count >= 4; count -= 4 {
		d, s := unsafe.Add(dst.first, to), unsafe.Add(src.first, from)
		moveWord[W](d, 0, s, 0)
		moveWord[W](d, dst.stride, s, src.stride)
		moveWord[W](d, 2*dst.stride, s, 2*src.stride)
		moveWord[W](d, 3*dst.stride, s, 3*src.stride)
		to, from = to+4*dst.stride, from+4*src.stride
	}
	for range count {
		moveWord[W](dst.first, to, src.first, from)
		to, from = to+dst.stride, from+src.stride
	}
}

// copyEnds copies runs of one to two words as their first word and their last, which may overlap.
func copyEnds[W word](dst, src rawRuns, size, count int) {
	to, from, last := 0, 0, size-sizeOf[W]()
	for range count {
		moveWord[W](dst.first, to, src.first, from)
		moveWord[W](dst.first, to+last, src.first, from+last)
		to, from = to+dst.stride, from+src.stride
	}
}

// copyLong copies runs of more than 32 bytes, 32 at a time; the last 32 may overlap those before.
func copyLong(dst, src rawRuns, size, count int) {
	last := size - 32
	for i := range count {
		d, s := unsafe.Add(dst.first, i*dst.stride), unsafe.Add(src.first, i*src.stride)
		for at := 0; at < last; at += 32 {
			moveWord[[16]byte](d, at, s, at)
			moveWord[[16]byte](d, at+16, s, at+16)
		}
		moveWord[[16]byte](d, last, s, last)
		moveWord[[16]byte](d, last+16, s, last+16)
	}
}
