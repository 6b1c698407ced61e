package coll

func init() {
	Register(Scan, scanLinear, Entry{
		Name:    "linear",
		Account: "The running total passes down the line, and each rank adds its own value. It moves the least data, but every rank waits for all before it.",
		Formula: "(p−1)(α + mβ + mγ)",
		Cost: func(s Shape) Cost {
			hops := s.Ranks - 1
			return Cost{Alpha: hops, Beta: hops * s.Bytes(), Gamma: hops * s.Bytes(), Exact: true, Messages: hops}
		},
	})
}

// scanLinear leaves x₀ ⊕ … ⊕ xᵣ in rbuf on rank r by handing the running total
// down the line. ⊕ need not commute.
func scanLinear(c *Call, sbuf, rbuf Buf, op Op) {
	c.Phase("The running total moves down the line, and the rank that gets it adds its own value.")
	if c.Rank == 0 {
		c.Copy(rbuf, sbuf)
	} else {
		c.RecvReduce(c.Rank-1, op, rbuf, Arrived, sbuf) // rbuf = arrived ⊕ sbuf
	}
	if c.Rank < c.Size-1 {
		c.Send(rbuf, c.Rank+1)
	}
}
