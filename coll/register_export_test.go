package coll

import "slices"

// Unregister takes an algorithm out of the catalogue. No other test may run meanwhile.
func Unregister[F any](of Collective[F], name string) {
	of.family.algorithms = slices.DeleteFunc(of.family.algorithms, func(a *algorithm) bool { return a.Name == name })
}
