package scene

import (
	"fmt"
	"slices"

	"github.com/ranklab/ranklab/internal/svg"
	"github.com/ranklab/ranklab/internal/table"
)

// grid is how the slots of one row are arranged in each of its cells.
type grid struct {
	across, down  int
	width, height float64 // of a slot
	font          float64 // for a label that has room
}

// fit returns a label as lines that fit a slot, and their font size.
func (g grid) fit(label table.Label) ([]table.Label, float64) {
	font := max(min(g.font, (g.width-8)/(float64(length(label))*characterWidth)), smallestFont)
	return wrap(label, max(int((g.width-4)/(font*characterWidth)), 1)), font
}

const (
	slotGap      = 2.0
	smallestFont = 10.5
	tallestCell  = 230.0
	mostTabStops = 64
)

func (s *Scene) longestLabel(row table.Row) (longest int) {
	for _, cell := range row.Cells {
		for _, slot := range cell.Slots {
			longest = max(longest, length(s.table.Label(slot, s.numbers)))
		}
	}
	return longest
}

func mostSlots(row table.Row) int {
	return max(len(slices.MaxFunc(row.Cells, func(a, b table.Cell) int { return len(a.Slots) - len(b.Slots) }).Slots), 1)
}

// arrange puts as many slots side by side as their labels allow. It goes by the
// labels at the end too, so that slots keep their places as expressions grow.
func (s *Scene) arrange(row table.Row) grid {
	slots, longest, room := mostSlots(row), max(s.longestLabel(row), 1), s.column-s.gap
	g := grid{across: 1, font: 15, height: 34}
	if slots > 1 {
		if row.Result || !row.Input {
			longest = max(longest, s.finalLabels)
		}
		g.font, g.height = 14, 26
		g.across = min(max(int(room/(float64(longest)*12*characterWidth+8)), 1), slots)
	}
	g.down = (slots + g.across - 1) / g.across
	g.across = (slots + g.down - 1) / g.down
	if g.down > 4 {
		g.font, g.height = 12, max(tallestCell/float64(g.down)-slotGap, 16)
		g.height = min(g.height, 22)
	}
	g.width = (room+slotGap)/float64(g.across) - slotGap
	for _, cell := range row.Cells {
		for _, slot := range cell.Slots {
			if lines, font := g.fit(s.table.Label(slot, s.numbers)); len(lines) > 1 {
				g.height = max(g.height, float64(len(lines))*font*lineHeight+8)
			}
		}
	}
	return g
}

// drawRow draws a row with its top at y, and returns its height.
func (s *Scene) drawRow(d *svg.Drawing, row table.Row, y float64) (height float64) {
	if !s.inWords {
		height = s.drawColours(d, row, y)
	} else {
		g := s.arrange(row)
		height = float64(g.down)*(g.height+slotGap) - slotGap
		for rank, cell := range row.Cells {
			if len(cell.Slots) == 0 && row.Result && s.table.Call.Collective == "exscan" {
				cell.Slots = make([]table.Slot, mostSlots(row)) // rank 0 has the buffer, and never a result
			}
			s.drawCell(d, cell, g, row.Name, rank, y)
		}
	}
	squeezed := ""
	if float64(len(row.Name))*6.6 > s.margin-2 {
		squeezed = svg.Number(s.margin - 3)
	}
	d.Text("text", row.Name, "class", "row-name", "x", 0, "y", y+min(height/2, 17), "textLength", squeezed, "lengthAdjust", "spacingAndGlyphs")
	return height
}

func (s *Scene) drawCell(d *svg.Drawing, cell table.Cell, g grid, row string, rank int, top float64) {
	left := s.centre(rank) - (s.column-s.gap)/2
	d.Group("g", func() {
		for i, slot := range cell.Slots {
			x, y := left+float64(i%g.across)*(g.width+slotGap), top+float64(i/g.across)*(g.height+slotGap)
			s.drawSlot(d, slot, i, g, x, y, fmt.Sprintf("%s of rank %d", row, rank))
		}
	}, "class", "cell", "data-rank", rank, "data-row", row)
}

func (s *Scene) drawSlot(d *svg.Drawing, slot table.Slot, index int, g grid, x, y float64, owner string) {
	label := s.table.Label(slot, s.numbers)
	box := func(attributes ...any) {
		d.Shape("rect", append([]any{"x", x, "y", y, "width", g.width, "height", g.height, "rx", min(6, g.height/5)}, attributes...)...)
	}
	lines, font := g.fit(label)
	words := func() { s.drawLabel(d, lines, x+g.width/2, y+g.height/2, font) }
	if slot.Value == nil {
		d.Group("g", func() { box("class", "box"); words() }, "class", "slot empty")
		return
	}
	// Data that only moves is a coloured block; data that is combined is an expression.
	block := s.table.Call.Op == ""
	class, tabStop := "slot", -1
	if slot.Changed {
		class += " changed"
	}
	if slot.Changed && block {
		class += " solid"
	}
	if g.across*g.down*s.table.Ranks <= mostTabStops || index == 0 {
		tabStop = 0
	}
	d.Group("g", func() {
		box("class", "box")
		d.Group("g", func() {
			switch {
			case block && slot.Changed:
				box("fill", s.colourOf(slot.Value))
			case block:
				box("fill", s.colourOf(slot.Value), "fill-opacity", 0.1)
			case slot.Changed:
				box("class", "glow")
			}
			words()
		}, "class", map[bool]string{true: "content lands", false: "content"}[slot.Changed])
	}, "class", class, "data-slot", index, "role", "button", "tabindex", tabStop, "aria-label", owner+": "+label.String())
}

// drawColours draws a row of a run with too many ranks for words. A slot has the
// colour of its inputs, and is the stronger the more of them it combines.
func (s *Scene) drawColours(d *svg.Drawing, row table.Row, y float64) float64 {
	slots := mostSlots(row)
	height := min(max(6*float64(slots), 28), 128)
	d.Shape("rect", "class", "box", "x", s.margin, "y", y, "width", s.Width-s.margin, "height", height)
	for rank, cell := range row.Cells {
		d.Group("g", func() {
			for i, slot := range cell.Slots {
				if slot.Value == nil {
					continue
				}
				class, strength, each := "content", 1.0, height/float64(len(cell.Slots))
				if slot.Changed {
					class = "content changed lands"
				}
				if s.table.Call.Op != "" {
					strength = 0.25 + 0.75*min(float64(slot.Value.Terms)/float64(s.table.Ranks), 1)
				}
				d.Shape("rect", "class", class, "x", s.centre(rank)-(s.column-s.gap)/2, "y", y+float64(i)*each, "width", s.column-s.gap, "height", each,
					"fill", s.colourOf(slot.Value), "fill-opacity", strength, "data-slot", i)
			}
		}, "class", "cell", "data-rank", rank, "data-row", row.Name)
	}
	return height
}
