package coll

import "embed"

// BarrierFunc is a barrier algorithm.
type BarrierFunc = func(c *Call)

//go:embed barrier_*.go
var barrierFiles embed.FS

// Barrier is the collective behind [Comm.Barrier].
var Barrier = newCollective[BarrierFunc]("barrier", barrierFiles, autoBarrier)

// Barrier returns once every rank has called it.
func (c *Comm) Barrier() error {
	return c.barrier().now()
}

// Ibarrier starts a Barrier.
func (c *Comm) Ibarrier() (*Request, error) {
	return c.barrier().start()
}

func (c *Comm) barrier() *invocation {
	v, repeats := c.invokeOn(Barrier.family, &unused, &unused, nil, nil, 0)
	if repeats {
		return v
	}
	return v.runsWhole(Buf{}, Buf{})
}

func autoBarrier(Shape) pick {
	return pick{name: "bruck", why: "it takes the fewest rounds on any number of ranks"}
}
