package coll

func init() {
	Register(Bcast, bcastLinear, Entry{
		Name:    "basic-linear",
		Aliases: []string{"linear"},
		Account: "The root sends the data to each rank in turn. Nobody else helps, so its link is the bottleneck.",
		Formula: "(p−1)(α + mβ)",
		Cost:    linearCost,
	})
}

// linearCost is one message between the root and each other rank.
func linearCost(s Shape) Cost {
	others := s.Ranks - 1
	return Cost{Alpha: others, Beta: others * s.Bytes(), Exact: true, Messages: others}
}

// bcastLinear copies the root's buf to every rank, straight from the root.
func bcastLinear(c *Call, buf Buf, root int) {
	c.Phase("The root sends its data to each rank in turn.")
	if c.Rank != root {
		c.Recv(buf, root)
		return
	}
	sends := c.pendings(c.Size - 1)
	for peer := range c.Size {
		if peer != root {
			sends = append(sends, c.Isend(buf, peer))
		}
	}
	c.Wait(sends...)
}
