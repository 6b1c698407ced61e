package scene

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ranklab/ranklab/internal/scenario"
	"github.com/ranklab/ranklab/internal/svg"
)

const (
	mostCubeDimensions  = 6
	mostButterflyRounds = 24
	deepestTree         = 16
	mostLinksDrawn      = 2048
)

// topology is the view of the shape that a run's messages form.
type topology struct {
	*Scene
	graph  *graph
	shapes []string // that the graph can be drawn as, the best first
	shape  string
	figure
}

// figure draws one shape.
type figure interface {
	backdrop(d *svg.Drawing, rank int) float64
	frame(d *svg.Drawing, rank, step int) float64
}

func newTopology(s *Scene) *topology {
	v := &topology{Scene: s, graph: newGraph(s.table)}
	v.shapes = v.graph.shapes()
	if len(s.look.Waits) > 0 { // a cycle of waits is plainest in a ring, and a cube has no place for one
		v.shapes = append([]string{"ring"}, slices.DeleteFunc(v.shapes, func(shape string) bool { return shape == "ring" || shape == "hypercube" })...)
	}
	if v.shape = v.shapes[0]; slices.Contains(v.shapes, s.look.Shape) {
		v.shape = s.look.Shape
	}
	switch v.shape {
	case "hypercube":
		v.figure = newCube(s, v.graph)
	case "butterfly":
		v.figure = newButterfly(s, v.graph)
	default:
		v.figure = newNetwork(s, v.graph, v.shape == "tree")
	}
	return v
}

func (g *graph) shapes() (shapes []string) {
	cube := g.onCube() && g.dimensions() >= 2 && g.dimensions() <= mostCubeDimensions
	butterfly := len(g.rounds) <= mostButterflyRounds && (g.swaps >= 2 || g.swaps > 0 && g.onCube())
	tree := len(g.links) > 0 && g.depth() <= deepestTree && len(g.links) < 3*g.ranks/2
	closed := g.onRing() && len(g.links) == g.ranks && g.swaps == 0
	for _, offer := range []struct {
		shape string
		suits bool
	}{
		{"tree", tree && (g.isTree || g.bridges == 1)}, {"ring", closed}, {"hypercube", cube && butterfly && g.dimensions() > 2 && g.dimensions() <= 4},
		{"butterfly", butterfly && 2*g.swaps >= len(g.rounds)}, {"hypercube", cube}, {"ring", true},
		{"tree", tree && !closed && !butterfly}, {"butterfly", butterfly},
	} {
		if offer.suits && !slices.Contains(shapes, offer.shape) {
			shapes = append(shapes, offer.shape)
		}
	}
	return shapes
}

func (v *topology) variants() (variants []Variant) {
	for _, shape := range v.shapes {
		variants = append(variants, shapeVariant(strings.ToUpper(shape[:1])+shape[1:], shape == v.shape))
	}
	return variants
}

func (v *topology) remark(int) string {
	g := v.graph
	pairs := g.ranks * (g.ranks - 1) / 2
	used := fmt.Sprintf("The run uses %d of the %s between its ranks.", len(g.links), scenario.Counted(pairs, "link"))
	switch {
	case len(g.links) == 0:
		return "No message passes between ranks."
	case v.shape == "hypercube":
		return fmt.Sprintf("Every message runs along an edge of a %d-dimensional cube: it joins ranks that differ in one bit.%s",
			g.dimensions(), when(v.file == nil, " Drag to turn it."))
	case v.shape == "butterfly":
		return "A butterfly: each column is the ranks after one more round, and crossed lines are a pair that swap. " + used
	case g.bridges == 1:
		return "Each group keeps to itself, and a single link joins the two. " + used
	case g.isTree && g.depth() == len(g.links) && g.depth() > 1:
		return fmt.Sprintf("The messages form a chain, %s long. %s", scenario.Counted(g.depth(), "link"), used)
	case g.isTree && g.depth() == 1 && len(g.links) > 1:
		return "The messages form a star: one rank talks to all the others. " + used
	case g.isTree:
		return fmt.Sprintf("The messages form a tree, %s deep. %s", scenario.Counted(g.depth(), "link"), used)
	case g.onRing():
		return "The messages form a ring: each rank talks only to its two neighbours. " + used
	case len(g.links) == pairs:
		return "Every rank talks directly to every other. " + used
	case v.shape == "tree":
		return "The first links form a tree, and later ones cut across it. " + used
	default:
		return "The ranks stand in a circle, and messages cut across it. " + used
	}
}

func (v *topology) key() (items []keyItem) {
	if n, is := v.figure.(*network); is && n.card.height > 0 {
		items = v.formKey()
	}
	if v.singlesOut() {
		items = append(items, v.arrowItem("", "ink", "a message of this step"))
	}
	return append(items, keyItem{28, func(d *svg.Drawing, b box) {
		drawLine(d, point{b.x, b.centre()[1]}, point{b.x + b.width, b.centre()[1]}, "link")
	}, "a link that the run uses"})
}
