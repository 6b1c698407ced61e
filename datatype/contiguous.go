package datatype

// On amd64, Go's copy bypasses the caches from 1 MiB up. That is slower until
// the two sides outgrow the last-level cache, at about streamCopyBytes each.
const (
	streamCopyBytes  = 8 << 20
	streamPieceBytes = 2 << 20
)

// copyContiguous is copy for two slices of one length, which may overlap.
func copyContiguous(dst, src []byte) {
	if len(dst) <= pieceBytes {
		copy(dst, src)
	} else {
		copyInPieces(dst, src)
	}
}

// copyInPieces steers copy into or past the caches by the length of the pieces,
// and lets the goroutine be preempted between them.
func copyInPieces(dst, src []byte) {
	if address(dst)-address(src) < uintptr(len(dst)) {
		copy(dst, src) // dst starts inside src, so an early piece would overwrite a later one's source
		return
	}
	piece := pieceBytes
	if len(dst) >= streamCopyBytes {
		piece = streamPieceBytes
	}
	for at := 0; at < len(dst); at += piece {
		copyPiece(dst[at:min(at+piece, len(dst))], src[at:])
	}
}

// copyPiece is not inlined, because its stack check is where a preemption takes effect.
//
//go:noinline
func copyPiece(dst, src []byte) { copy(dst, src) }
