package coll

import (
	"embed"

	"github.com/ranklab/ranklab/datatype"
)

// BcastFunc is an algorithm that copies the root's buf to every other rank's.
type BcastFunc = func(c *Call, buf Buf, root int)

//go:embed bcast_*.go
var bcastFiles embed.FS

// Bcast is the collective behind [Comm.Bcast].
var Bcast = newCollective[BcastFunc]("bcast", bcastFiles, autoBcast)

// Bcast copies the root's buf to every other rank's. On an intercommunicator it
// goes to the other group, and buf is ignored in the rest of the root's.
func (c *Comm) Bcast(buf datatype.Buffer, root int) error {
	return c.bcast(buf, root).now()
}

// Ibcast starts a Bcast.
func (c *Comm) Ibcast(buf datatype.Buffer, root int) (*Request, error) {
	return c.bcast(buf, root).start()
}

func (c *Comm) bcast(data datatype.Buffer, root int) *invocation {
	v := c.invoke(Bcast.family)
	isRoot := v.rootedAt(root)
	if v.standsBy(root) {
		return runs(v, Bcast, func(run BcastFunc, c *Call) { run(c, Buf{}, root) })
	}
	v.moves(data)
	buf := v.buffer("buf", data)
	switch {
	case !isRoot:
		v.result(buf)
	case v.betweenGroups():
		v.input(buf)
	default:
		v.unchanged(v.input(buf))
	}
	v.sized(buf)
	return runs(v, Bcast, func(run BcastFunc, c *Call) { run(c, buf, root) })
}

func autoBcast(Shape) pick {
	return pick{name: "basic-linear", why: "it serves any number of ranks"}
}
