package scene

import (
	"slices"

	"github.com/ranklab/ranklab/internal/svg"
	"github.com/ranklab/ranklab/internal/table"
)

// keyItem is a sample of a mark, and what it means.
type keyItem struct {
	width  float64 // of the sample
	sample func(d *svg.Drawing, b box)
	text   string
}

func swatch(class, text string) keyItem {
	return keyItem{22, func(d *svg.Drawing, b box) { b.draw(d, 3, "class", class) }, text}
}

func (s *Scene) arrowItem(class, colour, text string) keyItem {
	return keyItem{28, func(d *svg.Drawing, b box) {
		y := b.centre()[1]
		d.Group("g", func() { drawArrow(d, bowed(point{b.x, y}, point{b.x + b.width, y}, 0), 8, s.paint(colour)) }, "class", "sample "+class)
	}, text}
}

func rampItem(text string) keyItem {
	return keyItem{48, func(d *svg.Drawing, b box) {
		for i, c := range ramp {
			box{b.x + 3*float64(i), b.y, 3.2, b.height}.draw(d, 0, "fill", c.fill)
		}
	}, text}
}

func (s *Scene) drawKey(d *svg.Drawing) float64 {
	const lineHeight, font = 22.0, 12.0
	items, x, y := s.view.key(), 0.0, 0.0
	if len(s.look.Waits) > 0 && !slices.Contains(Views[2:], s.look.View) {
		items = append(items, s.arrowItem("wait", "bad", "waits for"))
	}
	for _, item := range items {
		width := item.width + 6 + proseWidth(item.text, font)
		if x > 0 && x+width > s.width {
			x, y = 0, y+lineHeight
		}
		item.sample(d, box{x + 1, y + 3, item.width, 16})
		drawText(d, item.text, x+item.width+7, y+11, "note")
		x += width + 12
	}
	return y + lineHeight
}

// formKey explains the form by a slot of the run itself.
func (s *Scene) formKey() []keyItem {
	slot, found := s.typicalSlot()
	if !found {
		return nil
	}
	v, text := slot.Value, ""
	from, piece := number(v.First), s.table.Piece(v)
	switch {
	case s.look.Numbers && v.Bytes != nil && s.form.combines():
		return nil
	case s.look.Numbers && v.Bytes != nil && s.form == blocks:
		text = "data from rank " + from
	case s.form == chunks:
		return s.chunkKey()
	case s.table.Addressed(v.First) && piece >= 0:
		text = "the block from rank " + from + " for rank " + number(piece)
	case piece >= 0 && s.form == segments:
		text = "segment " + number(piece) + " of the root's data"
	case piece >= 0:
		text = "piece " + number(piece) + " of rank " + from + "'s input"
	default:
		text = "rank " + from + "'s input"
	}
	width := min(float64(length(s.label(slot)))*12*characterWidth+14, 120)
	return []keyItem{{width, func(d *svg.Drawing, b box) { s.drawLoose(d, slot, b, 12) }, text}}
}

func (s *Scene) chunkKey() []keyItem {
	holds := make([]bool, min(s.table.Ranks, 4))
	holds[0], holds[1] = true, true
	width := 15 * float64(len(holds))
	items := []keyItem{{width, func(d *svg.Drawing, b box) {
		b.draw(d, 3, "class", "box")
		s.drawChunk(d, holds, b)
	}, "a chunk that combines ranks 0 and 1"}}
	if s.inputs == nil {
		return items
	}
	return append(items, keyItem{width, func(d *svg.Drawing, b box) {
		d.Group("g", func() {
			b.draw(d, 3, "class", "box")
			d.Group("g", func() { s.drawChunk(d, append([]bool{true}, make([]bool, len(holds)-1)...), b) }, "class", "stand-in")
		}, "class", "empty")
	}, "only its own input yet"})
}

// typicalSlot is an input whose numbers are least likely to be mistaken for each other.
func (s *Scene) typicalSlot() (typical table.Slot, found bool) {
	for _, row := range s.table.Rows(0) {
		for _, cell := range row.Cells[:min(len(row.Cells), mostRanksInWords)] {
			for _, slot := range cell.Slots[:min(len(cell.Slots), 3)] {
				if v := slot.Value; v != nil && !v.Combined() && v.First >= 0 && (!found || v.First <= 1 && s.table.Piece(v) <= 2) {
					typical, found = slot, true
				}
			}
		}
	}
	return typical, found
}
