package coll

import "embed"

// fenceFunc moves the data of a fence: of the rank's own operations, and of those
// on its window. Their targets have accepted them all.
type fenceFunc = func(c *Call, own, incoming []*operation, window windowBuf)

//go:embed accumulate_*.go
var accumulateFiles embed.FS

// accumulation is in the catalogue so that a window can be listed and played like
// a collective. It has one algorithm, and takes no other.
var accumulation = newCollective[fenceFunc]("accumulate", accumulateFiles, func(Shape) pick {
	return pick{name: "fence", why: "a window's operations wait at their origins until every rank calls Fence"}
})
