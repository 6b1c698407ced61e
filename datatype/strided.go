package datatype

// copyStrided copies count runs of size bytes. On each side they start at an offset and lie a stride apart.
func copyStrided(dst []byte, to, dstStride int, src []byte, from, srcStride int, size, count int) {
	for range count {
		copy(dst[to:to+size], src[from:from+size])
		to, from = to+dstStride, from+srcStride
	}
}
