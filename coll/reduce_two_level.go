package coll

func init() {
	Register(Reduce, reduceTwoLevel, Entry{
		Name:     "two-level",
		Aliases:  []string{"hierarchical"},
		Account:  "Each node reduces to its leader, and then the leaders reduce. Only one message leaves a node, which pays where the network is slow.",
		Settings: []string{"ranks_per_node"},
		Defaults: Settings{RanksPerNode: defaultRanksPerNode},
		Formula:  "(⌈log₂(p/n)⌉ + ⌈log₂ n⌉)(α + mβ + mγ) with n ranks on a node, and α + mβ more if ⊕ doesn't commute",
		Cost: func(s Shape) Cost {
			cost := twoLevelRounds(s)
			cost.Gamma = cost.Beta
			if !s.Commutative {
				return cost.followedBy(handToRootCost(s))
			}
			return cost
		},
	})
}

// reduceTwoLevel leaves x₀ ⊕ … ⊕ xₚ₋₁ in the root's rbuf, up a binomial tree at
// each level. A node is a run of ranks, so ⊕ need not commute.
func reduceTwoLevel(c *Call, sbuf, rbuf Buf, op Op, root int) {
	top := orderedTop(op, root)
	n, total := c.nodesHeadedBy(top), rbuf
	if n.leaders != nil && c.Rank != root {
		total = c.Scratch("total", sbuf)
	}
	ofNode := sbuf
	if n.own.Size > 1 {
		c.Phase("Within a node: the ranks' values are combined on their way to the leader.")
		reduceUp(n.own, sbuf.Split(1), total, op, n.own.tree(inOrderBinomialTree, n.leader))
		ofNode = total
	}
	if n.leaders != nil {
		c.Phase("Between nodes: the leaders combine their nodes' totals.")
		reduceUp(n.leaders, ofNode.Split(1), total, op, n.leaders.tree(inOrderBinomialTree, n.head))
	}
	handToRoot(c, total, rbuf, top, root)
}
