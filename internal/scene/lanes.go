package scene

import (
	"fmt"
	"math"

	"github.com/ranklab/ranklab/internal/scenario"
	"github.com/ranklab/ranklab/internal/sizes"
	"github.com/ranklab/ranklab/internal/svg"
	"github.com/ranklab/ranklab/internal/timeline"
)

const (
	mostLanes        = 128
	mostBarsInDetail = 1500
	axisHeight       = 46.0
)

// lanes is the Timeline: a lane for each rank, with time running to the right. A lane
// has a track for what the rank sends, and one for all else that it does.
type lanes struct {
	*Scene
	times    *timeline.Timeline
	critical []timeline.Activity
	area     box
	room     float64 // for the ranks' names
	span     float64 // of the axis, in seconds
	every    int     // one rank in so many has a lane
	detailed bool
}

// activities gives each kind its class, which is also its name.
var activities = [...]string{"waiting", "sending", "receiving", "reducing", "copying"}

func newLanes(s *Scene) *lanes {
	v := &lanes{Scene: s, times: s.run.Times, room: 84, every: stride(s.table.Ranks, mostLanes)}
	if s.look.Measured && s.run.Measured != nil {
		v.times = s.run.Measured
	}
	if s.narrow || !s.inWords {
		v.room = 42
	}
	v.critical, v.span = v.times.CriticalPath(), max(v.times.Seconds(), s.look.Span, 1e-9)
	ranks := float64(s.table.Ranks)
	height := min(s.look.Height-axisHeight-6, 76*ranks)
	if s.inWords {
		height = max(height, 20*ranks)
	}
	v.area = box{v.room, axisHeight, s.width - v.room - 14, height}
	bars := 0
	for _, lane := range v.times.Lanes() {
		bars += len(lane)
	}
	v.detailed = s.inWords && bars <= mostBarsInDetail
	return v
}

func (v *lanes) x(seconds float64) float64 {
	return v.area.x + v.area.width*min(max(seconds/v.span, 0), 1)
}

func (v *lanes) height() float64 { return v.area.y + v.area.height + 4 }

// boxOf is an activity's bar. A wait fills the lane, since nothing goes on beside it.
func (v *lanes) boxOf(a timeline.Activity) box {
	each := v.area.height / float64(v.table.Ranks)
	lane := each * float64(v.every) * 0.8
	b := box{v.x(a.Start), v.area.y + each*(float64(a.Rank)+0.5), v.x(a.End) - v.x(a.Start), lane / 2}
	switch a.Kind {
	case timeline.Waiting:
		b.y, b.height = b.y-lane/2, lane
	case timeline.Sending:
		b.y -= lane / 2
	}
	least := 1.0
	if v.detailed {
		least = 3
	}
	if b.width < least { // what takes no time to speak of is still shown
		b.x, b.width = b.x+(b.width-least)/2, least
	}
	return b
}

func (v *lanes) backdrop(d *svg.Drawing, _ int) float64 {
	v.drawAxis(d)
	if v.detailed {
		v.drawBars(d)
	} else {
		v.drawBarsInBulk(d)
	}
	v.drawCriticalPath(d)
	if v.detailed {
		v.drawBarNames(d)
	}
	v.drawRankList(d, v.area, v.room)
	if slow := v.run.Slow; slow >= 0 && v.times.Modelled {
		each := v.area.height / float64(v.table.Ranks)
		y := v.area.y + each*(float64(slow)+0.5)
		if each >= 48 {
			drawText(d, "slow", v.room/2-2, y+20, "wait-label")
		} else {
			drawText(d, "rank "+number(slow)+" is slow", v.area.x+v.area.width-52, y, "wait-label halo")
		}
	}
	return v.height()
}

func (v *lanes) drawAxis(d *svg.Drawing) {
	drawText(d, v.source(), v.area.x, 10, "heading")
	tick := math.Pow(10, math.Floor(math.Log10(v.span*70/v.area.width)))
	for _, factor := range []float64{2, 2.5, 2} {
		if tick/v.span*v.area.width < 70 {
			tick *= factor
		}
	}
	for i := 0.0; i*tick <= v.span*1.0001; i++ {
		x := v.x(i * tick)
		drawLine(d, point{x, v.area.y - 6}, point{x, v.area.y + v.area.height}, "lane")
		drawText(d, when(i == 0, "0")+when(i > 0, sizes.Time(i*tick)), min(x, v.width-20), v.area.y-15, "tick")
	}
}

// source says where the times come from.
func (v *lanes) source() string {
	if v.times.Modelled {
		return "Modelled time"
	}
	return "Measured time"
}

func (v *lanes) drawBars(d *svg.Drawing) {
	for kind, class := range activities { // brief work goes on top
		for _, lane := range v.times.Lanes() {
			for _, a := range lane {
				if b := v.boxOf(a); int(a.Kind) == kind {
					d.Group("rect", func() {
						d.Text("title", fmt.Sprintf("Rank %d, step %d: %s, for %s", a.Rank, a.Step, namesOf(a)[0], sizes.Time(a.End-a.Start)))
					}, "class", class+" activity", "x", b.x, "y", b.y, "width", b.width, "height", b.height, "rx", min(3, b.width/3))
				}
			}
		}
	}
}

func (v *lanes) drawBarNames(d *svg.Drawing) {
	for _, lane := range v.times.Lanes() {
		for _, a := range lane {
			b := v.boxOf(a)
			font := min(12, b.height-1)
			for _, name := range namesOf(a) {
				if font >= 8 && proseWidth(name, font)+4 <= b.width {
					d.Text("text", name, "class", "doing on-"+activities[a.Kind], "x", b.centre()[0], "y", b.centre()[1], "font-size", font)
					break
				}
			}
		}
	}
}

// namesOf returns the words for an activity, from the longest to the shortest.
func namesOf(a timeline.Activity) []string {
	peer := number(a.Peer)
	switch {
	case a.Kind == timeline.Sending:
		return []string{"sends to " + peer, "to " + peer, "→" + peer}
	case a.Kind == timeline.Receiving:
		return []string{"receives from " + peer, "from " + peer, "←" + peer}
	case a.Kind == timeline.Reducing:
		return []string{"reduces", "⊕"}
	case a.Kind == timeline.Copying:
		return []string{"copies"}
	case a.Peer == a.Rank:
		return []string{"waits"}
	default:
		return []string{"waits for " + peer, "waits"}
	}
}

// drawBarsInBulk draws a sample of the lanes, and joins bars too small to be told apart.
func (v *lanes) drawBarsInBulk(d *svg.Drawing) {
	var paths [len(activities)]svg.Path
	for rank, lane := range v.times.Lanes() {
		if rank%v.every != v.every/2 && rank != v.run.Slow {
			continue
		}
		var open [len(activities)]box
		flush := func(kind int) {
			if b := open[kind]; b.width > 0 {
				paths[kind] = paths[kind].Rectangle(b.x, b.y, max(b.width-1, 1), b.height)
			}
		}
		for _, a := range lane {
			b, last := v.boxOf(a), &open[a.Kind]
			if last.width > 0 && b.width < 4 && b.x <= last.x+last.width+0.5 {
				last.width = b.x + b.width - last.x
			} else {
				flush(int(a.Kind))
				*last = b
			}
		}
		for kind := range open {
			flush(kind)
		}
	}
	for kind, path := range paths {
		d.Shape("path", "class", activities[kind]+" many", "d", path)
	}
}

// ends returns where an activity's cause enters the picture and where its effect leaves it.
func (v *lanes) ends(a timeline.Activity) (from, to point) {
	cause := a
	if a.Kind == timeline.Receiving {
		cause.Kind, cause.Rank = timeline.Sending, a.Peer
	}
	return point{v.x(a.Start), v.boxOf(cause).centre()[1]}, point{v.x(a.End), v.boxOf(a).centre()[1]}
}

// drawCriticalPath outlines its bars, a message's on its sender, and joins them.
func (v *lanes) drawCriticalPath(d *svg.Drawing) {
	var bars, joins svg.Path
	command := byte('M')
	for i := 0; i < len(v.critical); i += stride(len(v.critical), 2000) {
		a := v.critical[i]
		if a.Kind == timeline.Receiving {
			a.Kind, a.Rank = timeline.Sending, a.Peer
		}
		b := v.boxOf(a)
		if v.detailed {
			bars = bars.Rectangle(b.x, b.y, b.width, b.height)
		}
		joins = joins.To(command, b.x, b.centre()[1]).To(map[bool]byte{true: 'M', false: 'L'}[v.detailed], b.x+b.width, b.centre()[1])
		if command = 'L'; i == len(v.critical)-1 {
			_, to := v.ends(v.critical[i])
			joins = joins.To('L', to[0], to[1])
		}
	}
	d.Shape("path", "class", "critical", "d", append(bars, joins...))
}

// frame veils what is still to come, and draws the step's messages from lane to lane.
func (v *lanes) frame(d *svg.Drawing, chosen, step int) float64 {
	v.drawChosenRow(d, v.area, v.room, chosen)
	if !v.singlesOut() {
		return v.height()
	}
	from, to := v.x(v.times.Ends[max(step-1, 0)]), v.x(v.times.Ends[step])
	d.Group("svg", func() {
		d.Group("g", func() {
			box{0, v.area.y, v.width, v.area.height}.draw(d, 0, "class", "veil")
			drawLine(d, point{0, v.area.y - 4}, point{0, v.height()}, "cursor")
			d.Shape("polygon", "class", "pointer", "points", points(point{-5, v.area.y - 8}, point{5, v.area.y - 8}, point{0, v.area.y}))
		}, append(v.motion("sweep", []point{{from, 0}, {to, 0}}), "class", "now", "transform", svg.Move(to, 0))...)
	}, "width", v.width, "height", v.height())
	if !v.detailed {
		return v.height()
	}
	d.Group("g", func() {
		for _, lane := range v.times.Lanes() {
			for _, a := range lane {
				if b := v.boxOf(a); a.Step == step && a.Kind != timeline.Waiting {
					drawLine(d, point{b.x + 1, b.y + b.height - 1.5}, point{b.x + b.width - 1, b.y + b.height - 1.5}, "underline")
				}
			}
		}
	}, "class", "appears")
	return v.height()
}

func (v *lanes) remark(int) string {
	messages, spent := 0, 0.0
	for _, a := range v.critical {
		if a.Kind == timeline.Receiving {
			messages, spent = messages+1, spent+a.End-a.Start
		}
	}
	text := "Measured: the run took " + sizes.Time(v.times.Seconds()) + when(v.times.OwnClocks(), ", on clocks lined up by their messages") + "."
	if v.times.Modelled {
		text = "Modelled, not measured: the run takes " + sizes.Time(v.times.Seconds()) + "."
	}
	if messages > 0 {
		text += fmt.Sprintf(" Its critical path, the chain that decides that time, has %s (%s).", scenario.Counted(messages, "message"), sizes.Time(spent))
	}
	return text + when(v.every > 1, fmt.Sprintf(" One rank in %d has a lane.", v.every))
}

func (v *lanes) variants() []Variant {
	if v.run.Measured == nil {
		return nil
	}
	return []Variant{
		{"Modelled", map[string]any{"measured": false}, v.times.Modelled},
		{"Measured", map[string]any{"measured": true}, !v.times.Modelled},
	}
}

func (v *lanes) key() (items []keyItem) {
	var seen [len(activities)]bool
	for _, lane := range v.times.Lanes() {
		for _, a := range lane {
			seen[a.Kind] = true
		}
	}
	for kind, name := range activities {
		if seen[kind] {
			items = append(items, swatch(name, name))
		}
	}
	return append(items, swatch("critical", "critical path"))
}
