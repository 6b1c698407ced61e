// Package chart draws curves on logarithmic axes, as SVG. Every series has a
// marker of its own as well as a colour. web/static/bench.css styles the rest.
package chart

import (
	"math"
	"strings"

	"github.com/ranklab/ranklab/internal/svg"
)

// Chart is a log-log plot whose horizontal ticks are given.
type Chart struct {
	Title  string
	Ticks  []Tick // ascending; the first and last are the ends of the axis
	YLabel func(float64) string
	Series []Series
}

// Tick is a named place on the horizontal axis.
type Tick struct {
	At    float64
	Label string
}

// Series is one curve.
type Series struct {
	Name   string
	Style  int // series with different styles look different
	Trace  Trace
	Points []Point
}

// Trace is how a series is drawn.
type Trace int

// The ways to draw a series.
const (
	Joined  Trace = iota // markers on a line
	Markers              // markers alone
	Dashed               // a dashed line alone
)

// Point is a value. One that is not positive has no place on the axes.
type Point struct {
	X, Y float64
	Note string // shown on hover
}

const (
	left, right, top, bottom = 58, 12, 10, 26 // margins
	inset                    = 14             // keeps the end markers off the frame
	tickLabelWidth           = 52
)

// axis maps values to pixels.
type axis struct{ low, high, from, to float64 }

func (a axis) at(value float64) float64 {
	if a.low == a.high {
		return (a.from + a.to) / 2
	}
	return a.from + (a.to-a.from)*math.Log(value/a.low)/math.Log(a.high/a.low)
}

// Draw returns the chart's markup at a size.
func (c Chart) Draw(width, height float64) string {
	x := axis{c.Ticks[0].At, c.Ticks[len(c.Ticks)-1].At, left + inset, width - right - inset}
	lowest, highest := c.decades()
	y := axis{math.Pow10(lowest), math.Pow10(highest), height - bottom, top}
	var d svg.Drawing
	d.Root(width, height, func() {
		for decade := lowest; decade <= highest; decade++ {
			value := math.Pow10(decade)
			for multiple := 2.0; multiple < 10 && decade < highest; multiple++ {
				d.Shape("line", "class", "minor", "x1", left, "x2", width-right, "y1", y.at(multiple*value), "y2", y.at(multiple*value))
			}
			d.Shape("line", "class", "major", "x1", left, "x2", width-right, "y1", y.at(value), "y2", y.at(value))
			d.Text("text", c.YLabel(value), "class", "y", "x", left-6, "y", y.at(value))
		}
		labelled := math.Inf(1)
		for i := len(c.Ticks) - 1; i >= 0; i-- { // from the right, so that the largest has its label
			at := x.at(c.Ticks[i].At)
			d.Shape("line", "class", "major", "x1", at, "x2", at, "y1", top, "y2", height-bottom+4)
			if labelled-at >= tickLabelWidth {
				d.Text("text", c.Ticks[i].Label, "class", "x", "x", at, "y", height-bottom/2+2)
				labelled = at
			}
		}
		for _, s := range c.Series {
			s.draw(&d, x.at, y.at)
		}
	}, "class", "chart", "role", "img", "aria-label", c.Title)
	return d.String()
}

// decades returns the powers of ten between which all the points lie.
func (c Chart) decades() (lowest, highest int) {
	least, most := math.Inf(1), math.Inf(-1)
	for _, s := range c.Series {
		for _, p := range s.Points {
			if p.Y > 0 {
				least, most = min(least, p.Y), max(most, p.Y)
			}
		}
	}
	if least > most {
		return 0, 2
	}
	lowest = int(math.Floor(math.Log10(least)))
	return lowest, max(lowest+1, int(math.Ceil(math.Log10(most))))
}

// Swatch returns the markup of the series' sample for a legend.
func (s Series) Swatch() string {
	const width, height = 30, 14
	var d svg.Drawing
	d.Root(width, height, func() {
		s.drawLine(&d, []string{"0,7", "30,7"})
		s.drawMarker(&d, width/2, height/2, "")
	}, "class", "chart swatch", "aria-hidden", "true")
	return d.String()
}

func (s Series) draw(d *svg.Drawing, x, y func(float64) float64) {
	var corners []string
	var markers svg.Drawing
	for _, p := range s.Points {
		if p.Y > 0 {
			corners = append(corners, svg.Number(x(p.X))+","+svg.Number(y(p.Y)))
			s.drawMarker(&markers, x(p.X), y(p.Y), p.Note)
		}
	}
	d.Group("g", func() {
		s.drawLine(d, corners)
		d.Include(&markers)
	}, "class", "series", "data-series", s.Name)
}

// There are seven colours and six shapes, so no pair recurs within 42 styles, and
// a shape's second use is hollow.
var (
	colours = []string{"#0068a8", "#b84e00", "#00785a", "#a4467f", "#756400", "#5a4fcf", "#c0233b"}
	shapes  = []string{
		"M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
		"M-3.5-3.5h7v7h-7z",
		"M0-4.5L4.5 3.5h-9z",
		"M0-5L5 0L0 5L-5 0z",
		"M0 4.5L4.5-3.5h-9z",
		"M-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
	}
)

func (s Series) colour() string { return colours[s.Style%len(colours)] }

func (s Series) drawLine(d *svg.Drawing, corners []string) {
	dashes := ""
	if s.Trace == Dashed {
		dashes = "6 4"
	}
	if s.Trace != Markers {
		d.Shape("polyline", "points", strings.Join(corners, " "), "stroke", s.colour(), "stroke-dasharray", dashes)
	}
}

func (s Series) drawMarker(d *svg.Drawing, x, y float64, note string) {
	if s.Trace == Dashed {
		return
	}
	fill := s.colour()
	if s.Style/len(shapes)%2 == 1 {
		fill = "#fff"
	}
	d.Group("path", func() {
		if note != "" {
			d.Text("title", note)
		}
	}, "class", "marker", "d", shapes[s.Style%len(shapes)], "transform", svg.Move(x, y), "fill", fill, "stroke", s.colour())
}
