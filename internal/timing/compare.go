package timing

import (
	"slices"
	"strconv"
)

// Comparison sets the results of one collective side by side.
type Comparison struct {
	Algorithms []string // in the order in which they first ran
	Rows       []Row
}

// Row is the results at one size.
type Row struct {
	Bytes   int
	Results []*Result // by algorithm; nil where it didn't run
	Fastest int
	// Overtaken is the algorithm that was fastest at the size before, if another is now.
	Overtaken string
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
		if best := row.Results[row.Fastest]; best == nil || r.Usec < best.Usec {
			row.Fastest = column
		}
		row.Results[column] = &r
	}
	for i := 1; i < len(c.Rows); i++ {
		row, before := &c.Rows[i], c.Rows[i-1].Fastest
		const tie = 1 + 1e-6 // simulated times that are equal but for rounding
		if held := row.Results[before]; held != nil && held.Usec <= row.Results[row.Fastest].Usec*tie {
			row.Fastest = before
		} else {
			row.Overtaken = c.Algorithms[before]
		}
	}
	return c
}

// Figure writes a measurement to at least three significant digits, with no exponent.
func Figure(x float64) string {
	decimals := 0
	for scaled := x; scaled > 0 && scaled < 100 && decimals < 6; scaled *= 10 {
		decimals++
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}
