package coll

import (
	"embed"

	"github.com/ranklab/ranklab/datatype"
)

// ReductionFunc is an algorithm for allreduce, scan or exscan. In place,
// sbuf == rbuf.
type ReductionFunc = func(c *Call, sbuf, rbuf Buf, op Op)

//go:embed allreduce_*.go
var allreduceFiles embed.FS

// Allreduce is the collective behind [Comm.Allreduce].
var Allreduce = newCollective[ReductionFunc]("allreduce", allreduceFiles, autoAllreduce)

// Allreduce leaves x₀ ⊕ … ⊕ xₚ₋₁, bit for bit the same, in every rank's recv,
// where xᵣ is rank r's send. send may be [InPlace]. On an intercommunicator each
// group gets the result of the other's data.
func (c *Comm) Allreduce(send, recv datatype.Buffer, op *datatype.Op) error {
	return c.reduction(Allreduce, send, recv, op).now()
}

// Iallreduce starts an Allreduce.
func (c *Comm) Iallreduce(send, recv datatype.Buffer, op *datatype.Op) (*Request, error) {
	return c.reduction(Allreduce, send, recv, op).start()
}

func (c *Comm) reduction(of Collective[ReductionFunc], send, recv datatype.Buffer, op *datatype.Op) *invocation {
	v := c.invoke(of.family)
	sbuf, rbuf := v.operands(send, recv, op, true)
	return runs(v, of, func(run ReductionFunc, c *Call) { run(c, sbuf, rbuf, v.op) })
}

func autoAllreduce(Shape) pick {
	return pick{name: "recursive-doubling", why: "it takes the fewest rounds"}
}
