// Package sheet writes CSV that is safe to open in a spreadsheet.
package sheet

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// Start returns a function that writes a row at once. The file begins with a
// byte-order mark, by which spreadsheets know UTF-8.
func Start(w io.Writer) (write func(fields ...string) error) {
	_, _ = io.WriteString(w, "\ufeff") // the first row would fail too
	out := csv.NewWriter(w)
	return func(fields ...string) error {
		row := make([]string, len(fields))
		for i, field := range fields {
			row[i] = inert(field)
		}
		return out.WriteAll([][]string{row})
	}
}

// inert keeps a user's text from being taken for a formula.
func inert(field string) string {
	if _, notNumber := strconv.ParseFloat(field, 64); notNumber != nil && strings.IndexAny(strings.TrimLeft(field, " "), "=+-@\t\r") == 0 {
		return "'" + field
	}
	return field
}
