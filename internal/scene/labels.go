package scene

import (
	"unicode/utf8"

	"github.com/ranklab/ranklab/internal/svg"
	"github.com/ranklab/ranklab/internal/table"
)

// Labels are set in a monospaced font, whose characters are this many ems wide.
const (
	characterWidth = 0.605
	lineHeight     = 1.25
)

func length(label table.Label) (characters int) {
	for _, token := range label {
		characters += utf8.RuneCountInString(token.Text)
	}
	return characters
}

// wrap breaks a label into lines of at most so many characters: after the
// outermost operator that will do, or else between any two tokens.
func wrap(label table.Label, most int) []table.Label {
	if length(label) <= most || len(label) == 1 {
		return []table.Label{label}
	}
	best, bestScore := 0, 0
	depth, used := 0, 0
	for i, token := range label[:len(label)-1] {
		if used += utf8.RuneCountInString(token.Text); used > most && i > 0 {
			break
		}
		score := -1000
		switch {
		case token.Text == "(":
			depth++
		case token.Text == ")":
			depth--
		case token.Rank == table.Plain && 2*used > most:
			score = -depth
		}
		if i == 0 || score >= bestScore {
			best, bestScore = i, score
		}
	}
	return append([]table.Label{label[:best+1]}, wrap(label[best+1:], most)...)
}

// drawLabel centres lines of text on a point.
func (s *Scene) drawLabel(d *svg.Drawing, lines []table.Label, x, y, size float64) {
	y -= float64(len(lines)-1) * size * lineHeight / 2
	for i, line := range lines {
		d.Group("text", func() {
			for _, token := range line {
				colour := ""
				if token.Rank != table.Plain {
					colour = s.colour(token.Rank)
				}
				d.Text("tspan", token.Text, "fill", colour)
			}
		}, "class", "label", "x", x, "y", y+float64(i)*size*lineHeight, "font-size", size)
	}
}
