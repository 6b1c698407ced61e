package scenario

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// maxCount keeps every sum of counts far from overflow.
const maxCount = 1 << 40

// blockCounts is how many elements each block of a run has.
type blockCounts struct {
	Count  int     // in every block, or in the longest
	counts []int   // by rank, for a collective that takes counts
	starts []int   // the running sums of counts
	matrix [][]int // [from][to] for alltoallv, or nil if all are Count
}

func (p *Plan) readCounts(s *Scenario) error {
	p.Count = valueOr(s.Count, 1)
	if p.Collective.NoData {
		p.Count = 0
	}
	if err := checkCounts("count", p.Count); err != nil {
		return err
	}
	switch depth := p.Collective.CountDepth; {
	case depth == 0 && s.Counts != nil:
		return fmt.Errorf("%s takes one count for all ranks; leave out counts, or use a v form", p.Collective.Name)
	case depth == 2 && s.Counts != nil:
		return p.readMatrix(s.Counts)
	case s.Counts != nil:
		if json.Unmarshal(s.Counts, &p.counts) != nil || len(p.counts) != p.Ranks {
			return fmt.Errorf("counts must list one whole number for each of the %d ranks", p.Ranks)
		}
		p.Count = slices.Max(p.counts)
	case depth > 0:
		p.counts = slices.Repeat([]int{p.Count}, p.Ranks)
	}
	if p.counts != nil {
		p.starts = make([]int, p.Ranks+1)
		for rank, n := range p.counts {
			p.starts[rank+1] = p.starts[rank] + n
		}
	}
	return checkCounts("each of counts", p.counts...)
}

func (p *Plan) readMatrix(counts json.RawMessage) error {
	ragged := func(row []int) bool { return len(row) != p.Ranks }
	if json.Unmarshal(counts, &p.matrix) != nil || len(p.matrix) != p.Ranks || slices.ContainsFunc(p.matrix, ragged) {
		return fmt.Errorf("counts must be %d lists of %[1]d whole numbers: what each rank sends to each", p.Ranks)
	}
	p.Count = 0
	for from, row := range p.matrix {
		if err := checkCounts("each of counts", row...); err != nil {
			return err
		}
		if p.InPlace && !slices.Equal(row, p.sentTo(from)) {
			return errors.New("in place, every two ranks must send each other the same count; make counts symmetric")
		}
		p.Count = max(p.Count, slices.Max(row))
	}
	return nil
}

func checkCounts(what string, counts ...int) error {
	for _, n := range counts {
		if n < 0 {
			return fmt.Errorf("%s must be 0 or more, not %d", what, n)
		}
		if n > maxCount {
			return fmt.Errorf("%s must be at most %d, not %d", what, maxCount, n)
		}
	}
	return nil
}

func (b *blockCounts) block(rank int) int { return b.blockStart(rank+1) - b.blockStart(rank) }

func (b *blockCounts) blockStart(rank int) int {
	if b.starts == nil {
		return rank * b.Count
	}
	return b.starts[rank]
}

func (b *blockCounts) sentBy(rank int) []int {
	if b.matrix == nil {
		return b.counts
	}
	return b.matrix[rank]
}

func (b *blockCounts) sentTo(rank int) []int {
	if b.matrix == nil {
		return b.counts
	}
	column := make([]int, len(b.matrix))
	for from, row := range b.matrix {
		column[from] = row[rank]
	}
	return column
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}
