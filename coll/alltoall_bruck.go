package coll

func init() {
	Register(Alltoall, alltoallBruck, Entry{
		Name:    "modified-bruck",
		Aliases: []string{"bruck"},
		Account: "Blocks make their way in hops of 1, 2, 4, …, bundled with all others that need that hop. It takes the fewest rounds but resends blocks, so it suits short ones.",
		Formula: "⌈log₂ p⌉(α + ⌊p/2⌋mβ), or less unless p is a power of two",
		Cost:    alltoallBruckCost,
	})
}

// alltoallBruck keeps in slot i a block whose whole journey is i ranks long. The
// block takes one hop for each bit that is set in i, and is in slot i at each stop.
func alltoallBruck(c *Call, sbuf, rbuf Blocks) {
	c.Step("Each rank rotates its blocks, so that slot i holds the one for the rank i ahead.")
	slots := c.Scratch("slots", sbuf.Buf).Like(sbuf)
	c.Copy(slots.Span(0, c.Size-c.Rank), sbuf.Span(c.Rank, c.Size))
	c.Copy(slots.Span(c.Size-c.Rank, c.Size), sbuf.Span(0, c.Rank))

	for dist := 1; dist < c.Size; dist *= 2 {
		c.Step("Each rank bundles the slots whose numbers have the %ds bit set, sends them %[1]d ahead, and refills them with what arrives.", dist)
		// Those slots come in runs, and a slot's place in the bundle is how many precede it.
		place := func(slot int) int { return slotsWithBit(slot, dist) }
		out, in := c.scratchBlocks("out", place(c.Size), sbuf.At(0)), c.scratchBlocks("in", place(c.Size), sbuf.At(0))
		for lo := dist; lo < c.Size; lo += 2 * dist {
			hi := min(lo+dist, c.Size)
			c.Copy(out.Span(place(lo), place(hi)), slots.Span(lo, hi))
		}
		c.Sendrecv(out.Buf, c.ahead(dist), in.Buf, c.ahead(-dist))
		for lo := dist; lo < c.Size; lo += 2 * dist {
			hi := min(lo+dist, c.Size)
			c.Copy(slots.Span(lo, hi), in.Span(place(lo), place(hi)))
		}
	}

	c.Step("Slot i now holds the block from the rank i behind, so each rank sorts its blocks by sender.")
	for i := range c.Size {
		c.Copy(rbuf.At(c.ahead(-i)), slots.At(i))
	}
}

// slotsWithBit counts the numbers below end in which a bit is set.
func slotsWithBit(end, bit int) int { return end/(2*bit)*bit + max(end%(2*bit)-bit, 0) }

func alltoallBruckCost(s Shape) Cost {
	cost := Cost{Exact: true}
	for dist := 1; dist < s.Ranks; dist *= 2 {
		cost.Alpha++
		cost.Beta += slotsWithBit(s.Ranks, dist) * s.Bytes()
		cost.Messages += s.Ranks
	}
	return cost
}
