package stage

// Mode says whether calls are pipelined.
type Mode int

// The modes, as package gpu describes them.
const (
	Auto Mode = iota
	Simple
	Pipelined
)

// Policy decides how a call is sliced. It goes only by what all ranks know alike.
type Policy struct {
	Mode       Mode
	ChunkBytes int // of each block in a slice; not positive for the default
}

// A pipeline of n slices loses about 2/n to filling and draining, and each slice
// costs some ten microseconds of driver calls.
const (
	usualSlices   = 16
	fewestSlices  = 4 // if a pipeline is asked for by name
	shortestChunk = 512 << 10
	longestChunk  = 4 << 20
)

// Slices is how often the algorithm runs on blocks of so many units. No slice has
// a length that the algorithm doesn't serve.
func (p Policy) Slices(units, unitBytes int, serves func(units int) bool) int {
	if p.Mode == Simple || units == 0 {
		return 1
	}
	chunk := max(p.chunkBytes(units*unitBytes)/unitBytes, 1)
	slices := (units + chunk - 1) / chunk
	for slices > 1 && (!serves(units/slices) || !serves((units+slices-1)/slices)) {
		slices--
	}
	return slices
}

func (p Policy) chunkBytes(blockBytes int) int {
	if p.ChunkBytes > 0 {
		return min(p.ChunkBytes, blockBytes)
	}
	chunk := min(max(blockBytes/usualSlices, shortestChunk), longestChunk)
	if p.Mode == Pipelined {
		return min(chunk, blockBytes/fewestSlices)
	}
	return chunk
}
