package coll

import "slices"

// IgnoreNeed takes one of an entry's needs out of the catalogue until restore is
// called. No other test may run meanwhile.
func IgnoreNeed(entry Entry, need int) (restore func()) {
	a, _ := families[entry.Collective].find(entry.Name)
	a.Needs = slices.Delete(slices.Clone(entry.Needs), need, need+1)
	return func() { a.Needs = entry.Needs }
}
