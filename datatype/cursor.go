package datatype

import "fmt"

// A Run is Len consecutive bytes of data, Offset bytes from the origin.
type Run struct{ Offset, Len int }

// A Cursor walks the runs of a layout in pack order. It is a plain value of
// fixed size: a copy resumes from the same place. The zero Cursor has no runs.
type Cursor struct {
	root        block
	lo, pos, hi int // packed positions

	// The cursor keeps only the two innermost levels of the layout, and seeks
	// from the root when they are used up.
	at    int // offset of the byte at pos
	left  int // bytes from there to the end of its run
	runs  level
	group level   // the items that those runs are part of
	item  int     // offset of the group's current item
	parts []block // of that item
	part  int     // the one that pos is in
}

// A level is the shape of a block's items, and how many follow the current one.
type level struct{ size, stride, more int }

// Cursor returns a cursor at the start of count elements of t. It needs no memory under them.
func (t *Type) Cursor(count int) (Cursor, error) {
	if _, _, err := t.Span(count); err != nil {
		return Cursor{}, err
	}
	return Buffer{t: t, count: count, hi: count * t.size}.Cursor(), nil
}

// Cursor returns a cursor at the start of b's range.
func (b Buffer) Cursor() (c Cursor) {
	if b.lo < b.hi {
		c.root, c.lo, c.pos, c.hi = b.t.elements(b.count), b.lo, b.lo, b.hi
		c.locate()
	}
	return c
}

// Position returns the number of packed bytes before the cursor.
func (c *Cursor) Position() int { return c.pos - c.lo }

// Remaining returns the number of packed bytes after the cursor.
func (c *Cursor) Remaining() int { return c.hi - c.pos }

// Seek moves the cursor to a packed position, in time that does not depend on the distance.
func (c *Cursor) Seek(position int) error {
	if position < 0 || position > c.hi-c.lo {
		return fmt.Errorf("position %d is outside the %d packed bytes of the layout", position, c.hi-c.lo)
	}
	c.skip(position - c.Position())
	return nil
}

// Next returns the run at the cursor, joined with those that continue it in
// memory and cut to at most limit bytes, and moves past what it returns. It
// returns false at the end, or if limit is not positive.
func (c *Cursor) Next(limit int) (Run, bool) {
	limit = min(limit, c.Remaining())
	if limit <= 0 {
		return Run{}, false
	}
	run := Run{Offset: c.at}
	for run.Len < limit && c.at == run.Offset+run.Len {
		n := min(c.left, limit-run.Len)
		run.Len += n
		c.advance(n, 1)
	}
	return run, true
}

// locate descends from the root to the byte at pos.
func (c *Cursor) locate() {
	if c.pos == c.hi {
		return
	}
	b, offset, pos := &c.root, 0, c.pos
	for {
		index := 0
		if pos >= b.size {
			index, pos = pos/b.size, pos%b.size
		}
		offset += b.offset + index*b.stride
		here := level{b.size, b.stride, b.count - index - 1}
		if b.parts == nil {
			c.runs, c.at, c.left = here, offset+pos, b.size-pos
			return
		}
		c.group, c.item, c.parts, c.part = here, offset, b.parts, partAt(b.parts, pos)
		b = &b.parts[c.part]
		pos -= b.start
	}
}

// partAt returns the index of the part that holds a packed position.
func partAt(parts []block, pos int) int {
	lo, hi := 0, len(parts) // parts[lo] starts at or before pos, and parts[hi] after it
	for hi-lo > 1 {
		if mid := (lo + hi) / 2; parts[mid].start <= pos {
			lo = mid
		} else {
			hi = mid
		}
	}
	return lo
}

// advance passes count pieces of size bytes: either within the current run, or whole runs of the stripe.
func (c *Cursor) advance(size, count int) {
	n := size * count
	c.pos += n
	if n < c.left {
		c.at, c.left = c.at+n, c.left-n
		return
	}
	if n == c.left {
		count = 1
	}
	if count > c.runs.more {
		c.nextPart()
		return
	}
	c.at += c.left - c.runs.size + count*c.runs.stride
	c.left = c.runs.size
	c.runs.more -= count
}

func (c *Cursor) nextPart() {
	c.part++
	if c.part == len(c.parts) && c.group.more > 0 {
		c.part, c.item = 0, c.item+c.group.stride
		c.group.more--
	}
	if c.part >= len(c.parts) || c.parts[c.part].parts != nil {
		c.locate()
		return
	}
	b := &c.parts[c.part]
	c.runs, c.at, c.left = level{b.size, b.stride, b.count - 1}, c.item+b.offset, b.size
}
