package coll

func init() {
	entry := Entry{
		Name:    "sparbit",
		Account: "The distance halves while the number of blocks doubles, so the busiest rounds are between near ranks. Each block is its own message, and lands where it belongs.",
		Formula: "(p−1)(α + mβ)",
		Cost:    directCost,
	}
	Register(Allgather, allgatherSparbit, entry)
	Register(Allgatherv, allgatherSparbit, forUnevenBlocks(entry))
}

// allgatherSparbit, after Loch and Koslovski, sends every block down a binomial
// tree of its own, all at once. Before the round at a distance, a rank holds the
// blocks of the ranks an even number of such distances behind it; the round brings
// those an odd number behind.
func allgatherSparbit(c *Call, sbuf Buf, rbuf Blocks) {
	c.Copy(rbuf.At(c.Rank), sbuf)
	for dist := 1 << ceilLog2(c.Size) / 2; dist > 0; dist /= 2 {
		c.Step("Each rank sends the rank %d ahead the blocks that it holds and that rank lacks, one message for each.", dist)
		to, from := c.ahead(dist), c.ahead(-dist)
		pending := c.pendings(2 * c.Size)
		for behind := 0; behind+dist < c.Size; behind += 2 * dist {
			out, in := rbuf.At(c.ahead(-behind)), rbuf.At(c.ahead(-behind-dist))
			pending = append(pending, c.Irecv(in, unlessEmpty(in, from)), c.Isend(out, unlessEmpty(out, to)))
		}
		c.Wait(pending...)
	}
}
