package datatype

import "fmt"

// Pack writes b's packed data to the start of dst, which holds at least b.Len() bytes.
func (b Buffer) Pack(dst []byte) error {
	if len(dst) < b.Len() {
		return fmt.Errorf("the destination is too short: it has %d bytes, and the packed data has %d", len(dst), b.Len())
	}
	b.transfer(dst[:b.Len()], packing)
	return nil
}

// Unpack fills b from the start of src, which holds at least b.Len() bytes of
// packed data. Where entries of b overlap, any one of them may prevail.
func (b Buffer) Unpack(src []byte) error {
	if len(src) < b.Len() {
		return fmt.Errorf("the packed data is too short: it has %d bytes, and the buffer takes %d", len(src), b.Len())
	}
	b.transfer(src[:b.Len()], unpacking)
	return nil
}

// Copy copies the packed data of src into dst, which has the same length and
// any layout. The two may overlap if both are contiguous or they are the same.
func Copy(dst, src Buffer) error {
	if dst.Len() != src.Len() {
		return fmt.Errorf("cannot copy %d bytes into a buffer of %d", src.Len(), dst.Len())
	}
	if packed, ok := src.Bytes(); ok {
		dst.transfer(packed, unpacking)
	} else if packed, ok := dst.Bytes(); ok {
		src.transfer(packed, packing)
	} else if !dst.Same(src) {
		to, from := dst.Cursor(), src.Cursor()
		for to.Remaining() > 0 {
			d, s := lockstep(&to, &from)
			copyStrided(dst.mem, dst.origin+d.offset, d.stride, src.mem, src.origin+s.offset, s.stride, d.size, d.count)
		}
	}
	return nil
}

type direction bool

const (
	packing   direction = true
	unpacking direction = false
)

// transfer moves b's data to or from packed, which is exactly as long.
func (b Buffer) transfer(packed []byte, way direction) {
	if b.lo == b.hi {
		return
	}
	if b.t.dense {
		mem, _ := b.Bytes()
		if way == packing {
			copy(packed, mem)
		} else {
			copy(mem, packed)
		}
		return
	}
	c := b.Cursor()
	for c.Remaining() > 0 {
		s := c.stripe()
		b.move(s, packed, c.Position(), s.size, way)
		c.advance(s.size, s.count)
	}
}

// move transfers the runs of s, whose places in packed start at pos and are step apart.
func (b *Buffer) move(s stripe, packed []byte, pos, step int, way direction) {
	if way == packing {
		copyStrided(packed, pos, step, b.mem, b.origin+s.offset, s.stride, s.size, s.count)
	} else {
		copyStrided(b.mem, b.origin+s.offset, s.stride, packed, pos, step, s.size, s.count)
	}
}
