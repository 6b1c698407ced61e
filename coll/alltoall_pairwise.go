package coll

func init() {
	entry := Entry{
		Name:    "pairwise",
		Account: "In round i each rank sends to the rank i ahead and receives from the rank i behind. Every link is busy and no block travels twice, so it suits long blocks.",
		Formula: "(p−1)(α + mβ)",
		Cost: func(s Shape) Cost {
			rounds := s.Ranks - 1
			return Cost{Alpha: rounds, Beta: rounds * s.Bytes(), Exact: true, Messages: s.Ranks * s.Ranks}
		},
	}
	Register(Alltoall, alltoallPairwise, entry)
	Register(Alltoallv, alltoallPairwise, forUnevenBlocks(entry))
}

// alltoallPairwise sends every block straight to its rank, one partner a round.
func alltoallPairwise(c *Call, sbuf, rbuf Blocks) {
	c.Copy(rbuf.At(c.Rank), sbuf.At(c.Rank))
	for dist := 1; dist < c.Size; dist++ {
		c.Step("Each rank sends the rank %d ahead its block, and gets its own from the rank %[1]d behind.", dist)
		to, from := c.ahead(dist), c.ahead(-dist)
		c.Sendrecv(sbuf.At(to), to, rbuf.At(from), from)
	}
}
