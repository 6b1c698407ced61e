// Package scene lays a step table out as SVG: a column for each rank, and a frame
// for each step, with its messages above the buffers as they leave them. The page
// animates these frames, and the command line writes them to a file.
package scene

import (
	_ "embed"
	"fmt"
	"strconv"

	"github.com/ranklab/ranklab/internal/svg"
	"github.com/ranklab/ranklab/internal/table"
)

// Stylesheet gives the classes of a scene their looks.
//
//go:embed scene.css
var Stylesheet string

// Themes gives the site, and so the scenes, their colours.
//
//go:embed themes.css
var Themes string

const (
	mostRanksInWords = 16 // past this, cells are colours
	leastColumn      = 40.0
	widestColumn     = 260.0
	narrowScreen     = 560.0
	groupGap         = 28.0
	headerHeight     = 36.0
)

// Scene is a table laid out for one width.
type Scene struct {
	table   *table.Table
	numbers bool

	Width       float64 // more than was asked for, if the ranks need it
	margin      float64 // on the left, for names
	column, gap float64
	narrow      bool
	inWords     bool
	firstGroup  int // its size on an intercommunicator, else 0
	finalLabels int // the longest label at the end, in characters
}

// New lays out t for a width in pixels, showing numbers or symbols.
func New(t *table.Table, width float64, numbers bool) *Scene {
	s := &Scene{table: t, numbers: numbers, narrow: width < narrowScreen, inWords: t.Ranks <= mostRanksInWords, margin: 64}
	if s.narrow {
		s.margin = 44
	}
	between := 0.0
	if s.firstGroup = t.FirstGroup(); s.firstGroup > 0 {
		between = groupGap
	}
	s.column = min((max(width, 200)-s.margin-between)/float64(t.Ranks), widestColumn)
	severalSlots := false
	if s.inWords {
		s.column = max(s.column, leastColumn)
		for _, row := range append(t.Rows(0), t.Rows(t.Steps())...) {
			severalSlots = severalSlots || mostSlots(row) > 1
			s.finalLabels = max(s.finalLabels, s.longestLabel(row))
		}
	}
	s.gap = s.column / 12
	if severalSlots {
		s.gap = s.column / 7 // or one rank's slots would run into the next's
	}
	s.Width = s.margin + between + s.column*float64(t.Ranks)
	return s
}

// centre is where a rank's lane runs.
func (s *Scene) centre(rank int) float64 {
	x := s.margin + (float64(rank)+0.5)*s.column
	if s.firstGroup > 0 && rank >= s.firstGroup {
		x += groupGap
	}
	return x
}

// Header returns the row that names the ranks.
func (s *Scene) Header() string {
	var d svg.Drawing
	d.Root(s.Width, s.headerHeight(), func() { s.drawHeader(&d) }, "class", "scene")
	return d.String()
}

func (s *Scene) headerHeight() float64 {
	if s.firstGroup > 0 {
		return headerHeight + 20
	}
	return headerHeight
}

func (s *Scene) drawHeader(d *svg.Drawing) {
	y := s.headerHeight() - headerHeight/2
	if s.firstGroup > 0 {
		for i, ranks := range [][2]int{{0, s.firstGroup - 1}, {s.firstGroup, s.table.Ranks - 1}} {
			left, right := s.centre(ranks[0])-s.column/2+s.gap/2, s.centre(ranks[1])+s.column/2-s.gap/2
			d.Text("text", "group "+string(rune('A'+i)), "class", "tick", "x", (left+right)/2, "y", 8)
			d.Shape("path", "d", fmt.Sprintf("M%s 23v-5H%sv5", svg.Number(left), svg.Number(right)), "fill", "none", "stroke", neutral)
		}
	}
	tickEvery := 1
	for float64(tickEvery)*s.column < 36 {
		tickEvery *= 2
	}
	for rank := range s.table.Ranks {
		if s.inWords {
			s.drawRankPill(d, rank, y)
			continue
		}
		d.Shape("rect", "x", s.centre(rank)-s.column/2, "y", y+6, "width", s.column, "height", 8, "fill", s.colour(rank), "data-rank", rank)
		if rank%tickEvery == 0 {
			d.Text("text", strconv.Itoa(rank), "class", "tick", "x", s.centre(rank), "y", y-5)
		}
	}
}

func (s *Scene) drawRankPill(d *svg.Drawing, rank int, y float64) {
	name, width := fmt.Sprint("rank ", rank), min(72, s.column-6)
	if rank == s.table.Call.Root {
		name = fmt.Sprint("root ", rank)
	}
	spoken := name
	if width < 54 {
		name = strconv.Itoa(rank)
		if rank == s.table.Call.Root {
			name += "★"
		}
	}
	d.Group("g", func() {
		d.Shape("rect", "x", s.centre(rank)-width/2, "y", y-12, "width", width, "height", 24, "rx", 12, "fill", s.colour(rank))
		d.Text("text", name, "x", s.centre(rank), "y", y)
	}, "class", "rank", "data-rank", rank, "role", "button", "tabindex", 0, "aria-label", spoken)
}

// Frame returns the picture of one step.
func (s *Scene) Frame(step int) string {
	var d svg.Drawing
	content, height := s.frame(step)
	d.Root(s.Width, height, func() { d.Include(content) }, "class", "scene", "data-step", step)
	return d.String()
}

func (s *Scene) frame(step int) (*svg.Drawing, float64) {
	var body, d svg.Drawing
	height := 6.0
	if step > 0 {
		height = s.drawMessages(&body, step)
		body.Text("text", fmt.Sprint("Step ", step), "class", "step-name", "x", 0, "y", height/2)
	}
	for _, row := range s.table.Rows(step) {
		tall := s.drawRow(&body, row, height)
		height += tall + min(3+tall/16, 10) // stacked slots need a wider space to read as one row
	}
	if s.inWords {
		for rank := range s.table.Ranks {
			d.Shape("line", "class", "lane", "x1", s.centre(rank), "x2", s.centre(rank), "y1", 0, "y2", height)
		}
	}
	d.Include(&body)
	return &d, height
}

const mostFramesInAFile = 64

// Document returns the whole diagram as a standalone SVG file.
func (s *Scene) Document(title string) string {
	const padding = 16
	var body, d svg.Drawing
	body.Text("text", title, "class", "step-name", "x", 0, "y", 8)
	body.Group("g", func() { s.drawHeader(&body) }, "transform", svg.Move(0, 24))
	y, steps := 24+s.headerHeight(), min(s.table.Steps(), mostFramesInAFile)
	for step := 0; step <= steps; step++ {
		content, height := s.frame(step)
		body.Group("g", func() {
			body.Text("title", s.table.Sentence(step))
			body.Include(content)
		}, "transform", svg.Move(0, y))
		y += height
	}
	if steps < s.table.Steps() {
		body.Text("text", fmt.Sprintf("… and %d more steps", s.table.Steps()-steps), "class", "step-name", "x", 0, "y", y+16)
		y += 24
	}
	d.Root(s.Width+2*padding, y+2*padding, func() {
		d.Text("title", title)
		d.Text("style", Stylesheet)
		d.Shape("rect", "width", "100%", "height", "100%", "fill", "#fafaf7")
		d.Group("g", func() { d.Include(&body) }, "transform", svg.Move(padding, padding))
	}, "class", "scene")
	return d.String() + "\n"
}
