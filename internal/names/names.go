// Package names matches what people type against the names that ranklab knows.
package names

import (
	"fmt"
	"strings"
)

// Fold returns the form in which names are compared: letter case, the choice
// of - or _, and an MPI_ prefix make no difference.
func Fold(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	return strings.TrimPrefix(strings.NewReplacer("-", "_", " ", "_").Replace(name), "mpi_")
}

// Find returns the index of name in known. If it isn't there, the error calls
// it an unknown kind, such as "operator", and offers the nearest known name.
func Find(kind, name string, known []string) (int, error) {
	folded := Fold(name)
	for i, k := range known {
		if Fold(k) == folded {
			return i, nil
		}
	}
	return -1, fmt.Errorf("unknown %s %s; did you mean %q?", kind, Quote(name), nearest(folded, known))
}

const longestShown = 40

// Quote quotes a user's text for an error message, cutting it short if it is long.
func Quote(text string) string {
	quoted := fmt.Sprintf("%.*q", longestShown, text)
	if len([]rune(text)) > longestShown {
		quoted += "…"
	}
	return quoted
}

func nearest(folded string, known []string) string {
	folded = folded[:min(len(folded), longestShown)]
	best, least := "", 0
	for _, k := range known {
		d := editDistance(folded, Fold(k))
		if len(folded) > 2 && strings.HasPrefix(Fold(k), folded) {
			d = 1 // an abbreviation is as near as a slip of one key
		}
		if best == "" || d < least {
			best, least = k, d
		}
	}
	return best
}

// editDistance counts the slips between two names: a letter added, dropped or
// changed, or two swapped.
func editDistance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-2][j-2], d[i-1][j], d[i][j-1])
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
