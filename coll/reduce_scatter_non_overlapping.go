package coll

func init() {
	entry := Entry{
		Name:    "basic-linear",
		Account: "A reduce to rank 0, and then a scatter. It is the definition, and rank 0 is its bottleneck.",
		Formula: "(p−1)(2α + (p+1)mβ + pmγ)",
		Cost: func(s Shape) Cost {
			others, whole := s.Ranks-1, s.Ranks*s.Bytes()
			return Cost{Alpha: 2 * others, Beta: others * (whole + s.Bytes()), Gamma: others * whole, Messages: 2 * others}
		},
	}
	Register(ReduceScatterBlock, reduceThenScatter, entry)
	entry.Name = "non-overlapping"
	Register(ReduceScatter, reduceThenScatter, entry)
}

// reduceThenScatter reduces all the blocks on rank 0, which deals them out.
func reduceThenScatter(c *Call, sbuf Blocks, rbuf Buf, op Op) {
	var total Buf
	if c.Rank == 0 {
		total = c.Scratch("total", sbuf.Buf)
	}
	reduceLinear(c, sbuf.Buf, total, op, 0)
	scatterLinear(c, total.Like(sbuf), rbuf, 0)
}
