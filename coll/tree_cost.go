package coll

import "slices"

// segmentation is how [Call.Segments] cuts the data of a call.
type segmentation struct{ count, longest, bytes int }

func segmentationOf(s Shape) segmentation {
	units := segmentUnits(s.SegmentBytes, s.Units, s.UnitBytes)
	return segmentation{count: max((s.Units+units-1)/units, 1), longest: min(units, s.Units) * s.UnitBytes, bytes: s.Bytes()}
}

// pipelined is the time for the segments to pass through a tree of so many ranks.
// The first takes latency rounds, and each later one keeps the top busy for one
// round for each of its children.
func (g segmentation) pipelined(ranks, latency, children int) Cost {
	return Cost{
		Alpha:    latency + (g.count-1)*children,
		Beta:     latency*g.longest + (g.bytes-g.longest)*children,
		Messages: (ranks - 1) * g.count,
	}
}

// topDegree is the number of children at the top. No other place has more.
func (s treeShape) topDegree(size int) int {
	_, children := s.relatives(0, size)
	return len(children)
}

// roundsDown is the number of rounds in which one message reaches every place.
func (s treeShape) roundsDown(size int) int {
	arrives := make([]int, size)
	for place := range size {
		_, children := s.relatives(place, size)
		for i, child := range children {
			arrives[child] = arrives[place] + i + 1
		}
	}
	return slices.Max(arrives)
}

// roundsUp is the number of rounds in which one message from every place reaches
// the top, when each takes its children's in turn, nearest first.
func (s treeShape) roundsUp(size int) int {
	done := make([]int, size)
	for place := size - 1; place >= 0; place-- {
		_, children := s.relatives(place, size)
		slices.Sort(children)
		for _, child := range children {
			done[place] = max(done[place], done[child]) + 1
		}
	}
	return done[0]
}

// bcastCost is the cost of bcastDown.
func (s treeShape) bcastCost(call Shape) Cost {
	segments, latency, children := segmentationOf(call), s.roundsDown(call.Ranks), s.topDegree(call.Ranks)
	cost := segments.pipelined(call.Ranks, latency, children)
	// A short last segment may gain on the one before it, further down the tree.
	cost.Exact = segments.count*segments.longest == segments.bytes || children == 1 || children == latency
	return cost
}

// reduceCost is the cost of reduceUp.
func (s treeShape) reduceCost(call Shape) Cost {
	cost := segmentationOf(call).pipelined(call.Ranks, s.roundsUp(call.Ranks), s.topDegree(call.Ranks))
	cost.Gamma, cost.Exact = cost.Beta, true
	return cost
}

// orderedReduceCost is the cost of a reduction whose top is given by orderedTop.
func (s treeShape) orderedReduceCost(call Shape) Cost {
	if call.Commutative {
		return s.reduceCost(call)
	}
	return s.reduceCost(call).followedBy(handToRootCost(call))
}

// handToRootCost is a bound, since there is no message if the root is the top.
func handToRootCost(call Shape) Cost {
	messages := min(call.Ranks-1, 1)
	return Cost{Alpha: messages, Beta: messages * call.Bytes(), Messages: messages}
}

// followedBy is the cost of two stages. It is a bound, because ranks that finish
// the first stage early may start on the next.
func (c Cost) followedBy(next Cost) Cost {
	return Cost{Alpha: c.Alpha + next.Alpha, Beta: c.Beta + next.Beta, Gamma: c.Gamma + next.Gamma, Messages: c.Messages + next.Messages}
}
