package coll

// roster gives a group's ranks the numbers that they have in the world. The zero
// roster is the world.
type roster struct {
	listed []int // nil if they are consecutive, as they are in most large groups
	first  int
}

func (r roster) inWorld(rank int) int {
	if r.listed == nil {
		return r.first + rank
	}
	return r.listed[r.first+rank]
}

// from is the roster whose rank 0 is this one's first.
func (r roster) from(first int) roster { return roster{r.listed, r.first + first} }

// pick is the roster of some of r's ranks, list after list. The first isn't empty.
func (r roster) pick(lists ...[]int) roster {
	first, count, consecutive := r.inWorld(lists[0][0]), 0, true
	for _, ranks := range lists {
		for _, rank := range ranks {
			consecutive = consecutive && r.inWorld(rank) == first+count
			count++
		}
	}
	if consecutive {
		return roster{first: first}
	}
	listed := make([]int, 0, count)
	for _, ranks := range lists {
		for _, rank := range ranks {
			listed = append(listed, r.inWorld(rank))
		}
	}
	return roster{listed: listed}
}

// groupSizes are those of an intercommunicator's groups, and zero elsewhere.
type groupSizes [2]int

func (g groupSizes) two() bool { return g != groupSizes{} }

// side is a run of a communicator's ranks.
type side struct{ first, size int }

func (s side) has(rank int) bool { return s.first <= rank && rank < s.first+s.size }

// around returns a rank's own group and the one that it talks to. With only one
// group, both are all the ranks.
func (g groupSizes) around(rank, ranks int) (own, peers side) {
	switch lower, upper := (side{0, g[0]}), (side{g[0], g[1]}); {
	case !g.two():
		return side{0, ranks}, side{0, ranks}
	case lower.has(rank):
		return lower, upper
	default:
		return upper, lower
	}
}

func (g *group) own() side {
	own, _ := g.groups.around(g.rank, g.size)
	return own
}

func (g *group) peers() side {
	_, peers := g.groups.around(g.rank, g.size)
	return peers
}
