package scene

import (
	"fmt"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/ranklab/ranklab/internal/replay"
	"github.com/ranklab/ranklab/internal/sizes"
	"github.com/ranklab/ranklab/internal/svg"
	"github.com/ranklab/ranklab/internal/table"
)

const (
	mostMessagesDrawn   = 2048
	mostMessagesFlown   = 128
	mostCargoesPerRank  = 3 // more would hide each other
	flightPoints        = 24
	cargoFont, cargoTop = 12.0, 11.0
)

// route is a message's curve, from its sender's cells to where it comes to rest
// above its receiver's.
type route [4]mgl64.Vec2

func (r route) at(t float64) mgl64.Vec2 { return mgl64.CubicBezierCurve2D(t, r[0], r[1], r[2], r[3]) }

func points(all ...mgl64.Vec2) string {
	texts := make([]string, len(all))
	for i, p := range all {
		texts[i] = svg.Number(p.X()) + "," + svg.Number(p.Y())
	}
	return strings.Join(texts, " ")
}

// drawMessages draws a step's messages from y = 0 down, and returns their height.
func (s *Scene) drawMessages(d *svg.Drawing, step int) float64 {
	messages := s.table.Messages(step)
	if len(messages) == 0 {
		return 40
	}
	arrivals, crowd := make([]int, s.table.Ranks), 0
	for _, m := range messages {
		arrivals[m.To]++
		crowd = max(crowd, arrivals[m.To])
	}
	labelled := s.inWords && crowd <= mostCargoesPerRank
	height := 98.0
	if s.narrow {
		height = 80
	}
	if labelled {
		height += 24 * float64(crowd-1)
	}
	var cargoes svg.Drawing // above every route
	every := (len(messages) + mostMessagesDrawn - 1) / mostMessagesDrawn
	for i := 0; i < len(messages); i += every {
		m := messages[i]
		arrivals[m.To]--
		from, to := s.centre(m.From), s.centre(m.To)
		rest, label := height-16, table.Label(nil)
		if labelled {
			rest, label = height-22-24*float64(arrivals[m.To]), s.cargoLabel(m)
		}
		r := route{{from, 0}, {from, rest * 0.6}, {to, rest * 0.3}, {to, rest}}
		s.drawRoute(d, m, r, height-7, len(messages))
		if len(messages) <= mostMessagesFlown {
			s.drawCargo(&cargoes, m, r, label)
		}
	}
	d.Include(&cargoes)
	return height
}

func (s *Scene) drawRoute(d *svg.Drawing, m *replay.Message, r route, end float64, among int) {
	class, colour := "message appears", s.colour(m.From)
	if m.Recv == nil {
		class += " lost"
	}
	d.Group("g", func() {
		d.Shape("path", "class", "route", "d", "M"+points(r[0])+"C"+points(r[1:]...)+"V"+svg.Number(end), "stroke", colour)
		if tip := (mgl64.Vec2{r[3].X(), end}); s.column >= 8 && m.Recv != nil {
			half := min(5, s.column/3)
			d.Shape("polygon", "class", "arrowhead", "fill", colour,
				"points", points(tip.Add(mgl64.Vec2{-half, -2}), tip.Add(mgl64.Vec2{half, -2}), tip.Add(mgl64.Vec2{0, 6})))
		}
	}, "class", class, "data-from", m.From, "data-to", m.To, "stroke-opacity", min(1, 5/math.Sqrt(float64(among))))
}

// drawCargo draws what a message carries at the end of its route. The page moves
// it there through the points of data-flight.
func (s *Scene) drawCargo(d *svg.Drawing, m *replay.Message, r route, label table.Label) {
	flight := make([]mgl64.Vec2, flightPoints)
	for i := range flight {
		flight[i] = r.at(float64(i) / (flightPoints - 1))
	}
	d.Group("g", func() {
		d.Text("title", fmt.Sprintf("rank %d to rank %d, %s", m.From, m.To, sizes.Format(m.Content.Bytes)))
		if label == nil {
			d.Shape("circle", "r", 4, "stroke", s.colour(m.From))
			return
		}
		width := float64(length(label))*cargoFont*characterWidth + 14
		d.Shape("rect", "x", -width/2, "y", -cargoTop, "width", width, "height", 2*cargoTop, "rx", cargoTop, "stroke", s.colour(m.From))
		s.drawLabel(d, []table.Label{label}, 0, 0, cargoFont)
	}, "class", "cargo appears", "transform", svg.Move(r[3].Elem()), "data-flight", points(flight...))
}

// cargoLabel is the fullest account of a message's contents that fits its column.
func (s *Scene) cargoLabel(m *replay.Message) table.Label {
	slots := s.table.Cargo(m)
	if len(slots) == 0 {
		return nil
	}
	room := max(int((s.column-16)/(cargoFont*characterWidth)), 4)
	whole := func(slot table.Slot) table.Label { return s.table.Label(slot, s.numbers) }
	folded := func(slot table.Slot) table.Label {
		if slot.Value == nil || s.numbers {
			return whole(slot)
		}
		return s.table.Expression(slot.Value, 1)
	}
	for _, name := range []func(table.Slot) table.Label{whole, folded} {
		var label table.Label
		for _, slot := range slots {
			label = append(append(label, name(slot)...), table.Token{Text: " ", Rank: table.Plain})
		}
		if label = label[:len(label)-1]; length(label) <= room && !slots[0].Sampled {
			return label
		}
	}
	if first := folded(slots[0]); len(slots) > 1 && !slots[0].Sampled {
		if more := append(first, table.Token{Text: fmt.Sprintf(" & %d more", len(slots)-1), Rank: table.Plain}); length(more) <= room {
			return more
		}
	}
	return table.Label{{Text: sizes.Format(m.Content.Bytes), Rank: table.Plain}}
}
