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
	return c.reduction(Allreduce, &send, &recv, op).now()
}

// Iallreduce starts an Allreduce.
func (c *Comm) Iallreduce(send, recv datatype.Buffer, op *datatype.Op) (*Request, error) {
	return c.reduction(Allreduce, &send, &recv, op).start()
}

func (c *Comm) reduction(of Collective[ReductionFunc], sendArg, recvArg *datatype.Buffer, op *datatype.Op) *invocation {
	v, repeats := c.invokeOn(of.family, sendArg, recvArg, nil, op, 0)
	if repeats {
		return v
	}
	send, recv := v.given(sendArg), v.given(recvArg)
	sbuf, rbuf := v.operands(send, recv, op, true)
	return v.runsWhole(sbuf, rbuf)
}

func autoAllreduce(s Shape) pick {
	ringIsLeaner := !NeedsPowerOfTwo.Met(s) && (s.Ranks < 8 || s.Bytes()/s.Ranks >= 8<<10)
	switch {
	case s.Bytes() < 16<<10:
		return pick{name: "recursive-doubling", why: "the data is short, and it takes the fewest rounds"}
	case s.Ranks == 2 && s.Bytes() < 8<<20:
		return pick{name: "recursive-doubling", why: "on two ranks it sends no more than any other, in one round"}
	case !ringIsLeaner:
		return pick{name: "rabenseifner", why: "the data is long, and it shares out the combining in few rounds"}
	case s.Commutative:
		return pick{name: "ring", why: "the data is long, and it moves the least on any number of ranks"}
	default:
		return pick{name: "rabenseifner", why: "the data is long, and unlike the ring it keeps the ranks in order"}
	}
}
