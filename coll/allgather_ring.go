package coll

func init() {
	entry := Entry{
		Name:    "ring",
		Account: "Each rank passes its neighbour the block that it got last. Every link is busy in every round, so it suits long blocks.",
		Formula: "(p−1)(α + mβ)",
		Cost:    directCost,
	}
	Register(Allgather, allgatherRing, entry)
	Register(Allgatherv, allgatherRing, forUnevenBlocks(entry))
}

// allgatherRing fills every rbuf. After round i a rank holds its own block and the
// i before it.
func allgatherRing(c *Call, sbuf Buf, rbuf Blocks) {
	c.Copy(rbuf.At(c.Rank), sbuf)
	right, left := c.ahead(1), c.ahead(-1)
	for i := range c.Size - 1 {
		c.Step("Each rank passes its newest block to the right.")
		c.Sendrecv(rbuf.At(c.ahead(-i)), right, rbuf.At(c.ahead(-i-1)), left)
	}
}
