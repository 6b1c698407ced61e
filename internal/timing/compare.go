package timing

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/ranklab/ranklab/internal/sizes"
)

// Comparison sets the results of one collective side by side.
type Comparison struct {
	Algorithms []string // in the order in which they first ran
	Rows       []Row
	Crossovers []Crossover
}

// Row is the results at one size.
type Row struct {
	Bytes   int
	Results []*Result // by algorithm; nil where it didn't run
	Fastest int
}

// Crossover is a size at which the algorithm that led is clearly beaten.
type Crossover struct {
	Bytes             int
	Winner, Overtaken string
	Speedup           float64
}

func (c Crossover) String() string {
	return fmt.Sprintf("Crossover at %s: %s overtakes %s, and is %.1f times as fast.", sizes.Format(c.Bytes), c.Winner, c.Overtaken, c.Speedup)
}

// Compare arranges results that are in the order of their cases.
func Compare(results []Result) (c Comparison) {
	for _, r := range results {
		if !slices.Contains(c.Algorithms, r.Algorithm) {
			c.Algorithms = append(c.Algorithms, r.Algorithm)
		}
	}
	for _, r := range results {
		if len(c.Rows) == 0 || c.Rows[len(c.Rows)-1].Bytes != r.Bytes {
			c.Rows = append(c.Rows, Row{Bytes: r.Bytes, Results: make([]*Result, len(c.Algorithms))})
		}
		row, column := &c.Rows[len(c.Rows)-1], slices.Index(c.Algorithms, r.Algorithm)
		const tie = 1 + 1e-6 // simulated times that are equal but for rounding
		if best := row.Results[row.Fastest]; best == nil || r.Usec*tie < best.Usec {
			row.Fastest = column
		}
		row.Results[column] = &r
	}
	c.findCrossovers()
	return c
}

// findCrossovers follows the lead from size to size. It changes hands only by a
// margin, or noise would make a crossover of every size.
func (c *Comparison) findCrossovers() {
	const margin = 1.1
	leader := 0
	for i, row := range c.Rows {
		held, best := row.Results[leader], row.Results[row.Fastest]
		if i > 0 && held != nil {
			if held.Usec <= margin*best.Usec {
				continue
			}
			c.Crossovers = append(c.Crossovers, Crossover{row.Bytes, best.Algorithm, held.Algorithm, held.Usec / best.Usec})
		}
		leader = row.Fastest
	}
}

// Figure writes a measurement to at least three significant digits, with no exponent.
func Figure(x float64) string {
	decimals := 0
	for scaled := x; scaled > 0 && scaled < 100 && decimals < 10; scaled *= 10 {
		decimals++
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}
