package scenario

import (
	"fmt"
	"math"
	"sort"

	"github.com/ranklab/ranklab/internal/sizes"
	"github.com/ranklab/ranklab/internal/trace"
)

// Limits bound what a scenario may ask for.
type Limits struct {
	Memory int    // bytes, for all ranks' buffers
	Where  string // completes "the limit …"
	Traced bool   // every event must fit a trace

	// Processes is the size of the MPI job, if there is one. Memory is then for each.
	Processes int
	Gathers   bool // rank 0 holds every process's output
}

// BrowserLimits are those of a page.
var BrowserLimits = Limits{Memory: 64 << 20, Where: "in a browser", Traced: true}

// In a run too large to trace, the traffic can outweigh the buffers: every message
// may be in flight at once, and each pair of ranks that talk is tallied.
const (
	messageBytes = 256
	linkBytes    = 512
)

// admit refuses a plan that is past a limit, and says what would fit.
func (l Limits) admit(p *Plan) error {
	excess := l.excess(p)
	if excess == "" {
		return nil
	}
	if l.Traced && p.Ranks > trace.MaxRanks {
		return fmt.Errorf("%s; use %d ranks or fewer", excess, trace.MaxRanks)
	}
	if p.Slices() > 1 && !p.Traceable() {
		return fmt.Errorf("%s; use a larger chunk_bytes, or staging simple", excess)
	}
	if p.Scenario.Counts != nil {
		return fmt.Errorf("%s; use smaller counts", excess)
	}
	if p.Collective.OneSided && (p.Scenario.TargetCount != nil || p.Scenario.Inputs != nil) {
		return fmt.Errorf("%s; use smaller counts or types", excess)
	}
	if count := l.largest(p.Scenario, p.Count, func(s *Scenario, n int) { s.Count = &n }); count > 0 {
		return fmt.Errorf("%s; the largest count that fits is %d", excess, count)
	}
	if p.Groups != nil {
		return fmt.Errorf("%s; use smaller groups or a smaller type", excess)
	}
	if ranks := l.largest(p.Scenario, p.Ranks, func(s *Scenario, n int) { s.Ranks, s.Root = &n, 0 }); ranks > 1 || ranks == 1 && !p.Collective.OneSided {
		return fmt.Errorf("%s; the most ranks that fit are %d", excess, ranks)
	}
	return fmt.Errorf("%s; use a smaller type", excess)
}

// largest returns the greatest n below tooMany for which s fits once set, or 0.
func (l Limits) largest(s Scenario, tooMany int, set func(*Scenario, int)) int {
	return sort.Search(tooMany, func(n int) bool {
		s := s
		set(&s, n+1)
		p, _ := s.Outline()
		if p == nil {
			return false
		}
		if p.Choice.Entry == nil { // a need that is unmet at just this size says nothing of the limit
			s.Algorithm = ""
			p, _ = s.Outline()
		}
		return p.Choice.Entry == nil || l.excess(p) != ""
	})
}

func (l Limits) excess(p *Plan) string {
	if l.Traced && p.Ranks > trace.MaxRanks {
		return fmt.Sprintf("%d ranks are more than the %d that a trace holds", p.Ranks, trace.MaxRanks)
	}
	if l.Traced && !p.Traceable() {
		return fmt.Sprintf("the run has %d events or more, and a trace holds %d", p.leastEvents(), trace.MaxEvents)
	}
	if memory := l.Needed(p); memory > float64(l.Memory) {
		return fmt.Sprintf("the run needs %s of memory, and the limit %s is %s",
			sizes.Format(int(min(memory, math.MaxInt/2))), l.Where, sizes.Format(l.Memory))
	}
	return ""
}

// Needed is the memory that counts against the limit: that of the largest process.
func (l Limits) Needed(p *Plan) (largest float64) {
	if l.Processes == 0 {
		return p.Memory()
	}
	gathered := 0.0
	for rank := p.Ranks - 1; rank >= 0; rank-- {
		output := p.bytesOf(p.Collective.gets(p, rank))
		own := p.bytesOf(p.Collective.sends(p, rank)) + output
		if p.Collective.OneSided && rank == targetRank {
			own += float64(p.Ranks) * float64(p.Count*p.Type.Size())
		}
		if rank == 0 && l.Gathers {
			own += gathered
		}
		largest, gathered = max(largest, own), gathered+output
	}
	return largest
}

// bytesOf is the memory of a buffer of count elements, gaps included.
func (p *Plan) bytesOf(count int) float64 {
	span, _, err := p.stored.Span(max(count, 0))
	if err != nil {
		return math.Inf(1)
	}
	return p.copiesOfBuffers() * float64(max(span, count*p.stored.Size()))
}

// Memory is the bytes of the ranks' send and receive buffers, gaps included.
func (p *Plan) Memory() (total float64) {
	for rank := range p.Ranks {
		total += p.bytesOf(p.Collective.sends(p, rank)) + p.bytesOf(p.Collective.gets(p, rank))
	}
	if p.Collective.OneSided { // each origin's data is packed on both sides
		total += float64(p.Ranks) * float64(p.Count*p.Type.Size())
	}
	if messages := p.Cost().Messages; !p.Traceable() {
		total += messageBytes*float64(messages) + linkBytes*float64(min(messages, p.Ranks*p.Ranks))
	}
	return total
}

func (p *Plan) leastEvents() int {
	if p.Collective.OneSided {
		return p.Cost().Messages * (2 + p.targetRuns())
	}
	return 2*p.Cost().Messages + p.copyEvents()
}

// Traceable reports whether the run is expected to fit a trace.
func (p *Plan) Traceable() bool {
	return p.Ranks <= trace.MaxRanks && p.leastEvents() <= trace.MaxEvents
}
