package coll

func init() {
	Register(Allreduce, allreduceRabenseifner, Entry{
		Name:    "rabenseifner",
		Aliases: []string{"halving-doubling", "reduce-scatter-allgather"},
		Account: "Ranks halve the data among themselves until each has one finished share, and then double the shares back. It moves little in few rounds, so it suits long data.",
		Formula: "2⌊log₂ p⌋α + (2mβ + mγ)(p−1)/p, and 3α + 2mβ + mγ/2 more unless p is a power of two",
		Cost: func(s Shape) Cost {
			cost, _ := halvingCost(s)
			fold := foldToPowerOfTwo(s.Ranks)
			cost.Messages += fold.size * ceilLog2(fold.size)
			if fold.pairs > 0 {
				return cost.followedBy(Cost{Alpha: 1, Beta: s.Bytes(), Messages: fold.pairs})
			}
			return cost
		},
	})
}

// allreduceRabenseifner leaves x₀ ⊕ … ⊕ xₚ₋₁ in every rbuf. Each share is finished
// on one rank and then copied, so all get the same bits.
func allreduceRabenseifner(c *Call, sbuf, rbuf Buf, op Op) {
	h := reduceByHalving(c, sbuf, rbuf, op)
	for dist := h.size / 2; dist > 0; dist /= 2 {
		c.Step("Allgather: partners swap their finished shares, so each has twice as much of the result.")
		if place := h.place(c.Rank); !h.rests(c.Rank) {
			peer := h.rank(place ^ dist)
			c.Sendrecv(share(rbuf, place, 2*dist), peer, share(rbuf, place^dist, 2*dist), peer)
		}
	}
	if h.pairs > 0 {
		c.Step("The ranks that dropped out get the result from their neighbours.")
		if h.rests(c.Rank) {
			c.Recv(rbuf, c.Rank-1)
		} else if h.standsIn(c.Rank) {
			c.Send(rbuf, c.Rank+1)
		}
	}
}
