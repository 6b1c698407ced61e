// Package player answers what the player page asks about one trace. Its results
// go to JavaScript as JSON, and web/static/types.js describes them there.
package player

import (
	"fmt"
	"slices"

	"github.com/ranklab/ranklab/coll"
	"github.com/ranklab/ranklab/internal/scene"
	"github.com/ranklab/ranklab/internal/table"
	"github.com/ranklab/ranklab/internal/trace"
)

// Player is a trace, open for viewing.
type Player struct {
	table *table.Table
	costs []cost // up to each step

	look  Look
	scene *scene.Scene
}

// Look is how the page wants the scene drawn.
type Look struct {
	Width   float64 `json:"width"`
	Numbers bool    `json:"numbers"`
}

// Open returns the player of a trace.
func Open(t *trace.Trace) (*Player, error) {
	steps, err := table.New(t)
	if err != nil {
		return nil, err
	}
	return &Player{table: steps, costs: runningCosts(steps)}, nil
}

// Trace is the trace that was opened.
func (p *Player) Trace() *trace.Trace { return p.table.Trace }

// Table is the trace's step table.
func (p *Player) Table() *table.Table { return p.table }

// Summary is what holds for a whole run.
type Summary struct {
	Name       string            `json:"name"` // by which the page asks for this trace
	Views      []string          `json:"views"`
	Collective string            `json:"collective"`
	Algorithm  string            `json:"algorithm"`
	Why        string            `json:"why"`
	Account    string            `json:"account"`
	Formula    string            `json:"formula"`
	Ranks      int               `json:"ranks"`
	Steps      int               `json:"steps"`
	Transport  string            `json:"transport"`
	Failure    string            `json:"failure"`
	Sources    map[string]string `json:"sources"`
	FirstRank  int               `json:"firstRank"` // the one to show until another is chosen
}

// Summary describes the run.
func (p *Player) Summary() Summary {
	t, call := p.table, p.table.Call
	entry := p.entry()
	return Summary{
		Collective: call.Collective, Algorithm: call.Algorithm, Why: call.Why, Account: entry.Account, Formula: entry.Formula,
		Ranks: t.Ranks, Steps: t.Steps(), Transport: t.Trace.Transport, Failure: t.Trace.Failure, Sources: t.Trace.Sources,
		FirstRank: p.busiestRank(), Views: []string{"steps"},
	}
}

// entry is the algorithm's, or empty if the trace is of one that isn't built in.
func (p *Player) entry() coll.Entry {
	for _, entry := range coll.Catalogue() {
		if entry.Collective == p.table.Call.Collective && entry.Name == p.table.Call.Algorithm {
			return entry
		}
	}
	return coll.Entry{}
}

// busiestRank is the last of those that write their result most often.
func (p *Player) busiestRank() (busiest int) {
	most := 0
	for rank, log := range p.table.Trace.Ranks {
		writes := 0
		for _, e := range log.Events {
			if e.Dst.Buffer >= 0 && log.Buffers[e.Dst.Buffer].Result.Len() > 0 {
				writes++
			}
		}
		if writes >= most {
			busiest, most = rank, writes
		}
	}
	return busiest
}

func (p *Player) sceneFor(look Look) *scene.Scene {
	if p.scene == nil || look != p.look {
		p.look, p.scene = look, scene.New(p.table, look.Width, look.Numbers)
	}
	return p.scene
}

// Backdrop is what a view shows at every step.
type Backdrop struct {
	SVG string `json:"svg"`
}

// Backdrop returns the SVG that names the ranks.
func (p *Player) Backdrop(look Look, rank int) (Backdrop, error) {
	return Backdrop{p.sceneFor(look).Header()}, p.check(rank, 0)
}

// Frame is one step.
type Frame struct {
	SVG      string      `json:"svg"`
	Sentence string      `json:"sentence"`
	Cost     [][2]string `json:"cost"` // so far: what, and how much
}

// Frame returns a step.
func (p *Player) Frame(look Look, rank, step int) (Frame, error) {
	if err := p.check(rank, step); err != nil {
		return Frame{}, err
	}
	return Frame{p.sceneFor(look).Frame(step), p.table.Sentence(step), p.costUpTo(step)}, nil
}

func (p *Player) check(rank, step int) error {
	if rank < 0 || rank >= p.table.Ranks || step < 0 || step > p.table.Steps() {
		return fmt.Errorf("this run has no rank %d in step %d", rank, step)
	}
	return nil
}

// Line is a line of source that a rank ran.
type Line struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Sends bool   `json:"sends"`
}

// Lines returns the lines that a rank ran in a step, in order.
func (p *Player) Lines(rank, step int) ([]Line, error) {
	if err := p.check(rank, step); err != nil {
		return nil, err
	}
	lines := []Line{}
	var events []trace.Event
	for _, m := range p.table.Messages(step) {
		if m.From == rank && p.table.StepOf(m.Send) < step { // posted earlier, and in flight only now
			events = append(events, *m.Send)
		}
	}
	for _, e := range append(events, p.table.Events(rank, step)...) {
		i := slices.IndexFunc(lines, func(l Line) bool { return l.File == e.Site.File && l.Line == e.Site.Line })
		if i < 0 {
			i, lines = len(lines), append(lines, Line{File: e.Site.File, Line: e.Site.Line})
		}
		lines[i].Sends = lines[i].Sends || e.Kind == trace.Send
	}
	return lines, nil
}
