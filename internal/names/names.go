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

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
