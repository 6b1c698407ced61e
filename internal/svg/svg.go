// Package svg writes SVG markup in which all text and attribute values stay text.
package svg

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"
)

// Drawing is markup in the making. Attributes are given as name, value, name,
// value; one whose value is "" is left out.
type Drawing struct{ markup strings.Builder }

// Shape adds an element with no content.
func (d *Drawing) Shape(tag string, attributes ...any) {
	d.open(tag, attributes)
	d.markup.WriteString("/>")
}

// Group adds an element around whatever content draws.
func (d *Drawing) Group(tag string, content func(), attributes ...any) {
	d.open(tag, attributes)
	d.markup.WriteByte('>')
	content()
	d.markup.WriteString("</" + tag + ">")
}

// Text adds an element that holds text.
func (d *Drawing) Text(tag, text string, attributes ...any) {
	d.Group(tag, func() { d.escape(text) }, attributes...)
}

// Root adds an svg element of a size around whatever content draws.
func (d *Drawing) Root(width, height float64, content func(), attributes ...any) {
	d.Group("svg", content, append([]any{
		"xmlns", "http://www.w3.org/2000/svg", "width", width, "height", height,
		"viewBox", "0 0 " + Number(width) + " " + Number(height),
	}, attributes...)...)
}

// Include adds another drawing's markup.
func (d *Drawing) Include(other *Drawing) { d.markup.WriteString(other.String()) }

func (d *Drawing) String() string { return d.markup.String() }

func (d *Drawing) open(tag string, attributes []any) {
	d.markup.WriteString("<" + tag)
	for i := 0; i < len(attributes); i += 2 {
		value, isText := attributes[i+1].(string)
		if number, ok := attributes[i+1].(float64); ok {
			value = Number(number)
		} else if !isText {
			value = fmt.Sprint(attributes[i+1])
		}
		if value != "" {
			d.markup.WriteString(" " + attributes[i].(string) + `="`)
			d.escape(value)
			d.markup.WriteByte('"')
		}
	}
}

func (d *Drawing) escape(text string) {
	d.markup.WriteString(html.EscapeString(strings.Map(printable, text)))
}

// printable replaces the characters that XML can't hold in any form.
func printable(r rune) rune {
	if r < ' ' && r != '\n' || r == 0xFFFE || r == 0xFFFF {
		return ' '
	}
	return r
}

// Number writes a coordinate, to a hundredth of a pixel.
func Number(n float64) string { return strconv.FormatFloat(math.Round(n*100)/100, 'f', -1, 64) }

// Move is the transform that puts the origin at a point.
func Move(x, y float64) string { return "translate(" + Number(x) + " " + Number(y) + ")" }
