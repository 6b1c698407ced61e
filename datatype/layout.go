package datatype

// A block is a layout reduced to what moving its bytes needs: count items,
// stride bytes apart. An item is one run of bytes, or a sequence of further
// blocks. Repetition is never unrolled, so a layout stays as small as its
// description. The zero block has no data, and is never a part of another.
type block struct {
	offset int // of the first item, from the enclosing item
	count  int
	stride int
	size   int     // packed bytes in one item
	start  int     // packed position within the enclosing item
	parts  []block // nil if an item is one run
}

func (b *block) packedSize() int { return b.count * b.size }

func (b *block) isRun() bool { return b.count == 1 && b.parts == nil }

// repeated returns count copies of b, stride apart.
func (b block) repeated(count, stride int) block {
	if folded, ok := b.folded(count, stride); ok {
		return folded
	}
	return block{count: count, stride: stride, size: b.packedSize(), parts: []block{b}}
}

// folded is repeated where that needs no further level of nesting.
func (b block) folded(count, stride int) (block, bool) {
	switch {
	case count == 0 || b.size == 0:
		return block{}, true
	case count == 1:
	case b.isRun() && stride == b.size:
		b.size *= count
	case b.count == 1:
		b.count, b.stride = count, stride
	case stride%b.count == 0 && stride/b.count == b.stride:
		b.count *= count
	default:
		return block{}, false
	}
	return b, true
}

// elements returns the layout of count elements of t.
func (t *Type) elements(count int) block {
	if folded, ok := t.layout[0].folded(count, t.Extent()); ok {
		return folded
	}
	return block{count: count, stride: t.Extent(), size: t.size, parts: t.layout[:]}
}

// A sequence collects blocks in pack order into one.
type sequence struct {
	parts []block
	size  int
}

// mostInlined bounds the copying of parts, which would otherwise multiply at each level.
const mostInlined = 8

func (s *sequence) add(b block, offset int) {
	b.offset += offset
	if b.count == 1 && b.parts != nil && len(b.parts) <= mostInlined {
		for _, part := range b.parts {
			s.push(part, b.offset)
		}
		return
	}
	s.push(b, 0)
}

// push appends b, or joins it to the run that it continues.
func (s *sequence) push(b block, offset int) {
	b.offset += offset
	b.start = s.size
	s.size += b.packedSize()
	if n := len(s.parts); n > 0 && b.isRun() {
		if last := &s.parts[n-1]; last.isRun() && last.offset+last.size == b.offset {
			last.size += b.size
			return
		}
	}
	s.parts = append(s.parts, b)
}

func (s *sequence) block() block {
	switch len(s.parts) {
	case 0:
		return block{}
	case 1:
		return s.parts[0]
	}
	first := s.parts[0]
	stride := s.parts[1].offset - first.offset
	for i, part := range s.parts {
		if !part.isRun() || part.size != first.size || part.offset != first.offset+i*stride {
			return block{count: 1, size: s.size, parts: s.parts}
		}
	}
	return first.repeated(len(s.parts), stride)
}
