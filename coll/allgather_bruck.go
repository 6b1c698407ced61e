package coll

func init() {
	entry := Entry{
		Name:    "bruck",
		Account: "Each rank sends all that it holds to the rank 1, 2, 4, … behind, and rotates the blocks at the end. It takes the fewest rounds on any number of ranks.",
		Formula: "⌈log₂ p⌉α + (p−1)mβ",
		Cost:    doublingBlocksCost,
	}
	Register(Allgather, allgatherBruck, entry)
	Register(Allgatherv, allgatherBruck, forUnevenBlocks(entry))
}

// allgatherBruck collects the blocks starting from the rank's own, so that every
// message is one piece of memory. Before the round at a distance it holds that
// many, and the rank that far ahead holds the next as many.
func allgatherBruck(c *Call, sbuf Buf, rbuf Blocks) {
	held := c.Scratch("held", rbuf.Buf).Like(c.rotated(rbuf, c.Rank))
	c.Copy(held.At(0), sbuf)
	for dist := 1; dist < c.Size; dist *= 2 {
		blocks := min(dist, c.Size-dist)
		if blocks == dist {
			c.Step("Each rank sends all that it holds to the rank %d behind, and appends what arrives.", dist)
		} else {
			c.Step("Each rank sends the rank %d behind only what that rank still lacks.", dist)
		}
		c.Sendrecv(held.Span(0, blocks), c.ahead(-dist), held.Span(dist, dist+blocks), c.ahead(dist))
	}
	c.Step("Each rank's blocks start with its own, so it rotates them into rank order.")
	c.Copy(rbuf.Span(c.Rank, c.Size), held.Span(0, c.Size-c.Rank))
	c.Copy(rbuf.Span(0, c.Rank), held.Span(c.Size-c.Rank, c.Size))
}
