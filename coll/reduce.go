package coll

import (
	"embed"

	"github.com/ranklab/ranklab/datatype"
)

// ReduceFunc is an algorithm that leaves the reduction of every rank's sbuf in
// the root's rbuf. Elsewhere rbuf is empty. In place, the root's sbuf == rbuf.
type ReduceFunc = func(c *Call, sbuf, rbuf Buf, op Op, root int)

//go:embed reduce_*.go
var reduceFiles embed.FS

// Reduce is the collective behind [Comm.Reduce].
var Reduce = newCollective[ReduceFunc]("reduce", reduceFiles, autoReduce)

// Reduce leaves x₀ ⊕ … ⊕ xₚ₋₁ in the root's recv, where xᵣ is rank r's send.
// The root's send may be [InPlace]; other ranks' recv is ignored. On an
// intercommunicator the data is the other group's, and the root's group sends none.
func (c *Comm) Reduce(send, recv datatype.Buffer, op *datatype.Op, root int) error {
	return c.reduce(&send, &recv, op, root).now()
}

// Ireduce starts a Reduce.
func (c *Comm) Ireduce(send, recv datatype.Buffer, op *datatype.Op, root int) (*Request, error) {
	return c.reduce(&send, &recv, op, root).start()
}

func (c *Comm) reduce(sendArg, recvArg *datatype.Buffer, op *datatype.Op, root int) *invocation {
	v, repeats := c.invokeOn(Reduce.family, sendArg, recvArg, nil, op, root)
	if repeats {
		return v
	}
	send, recv := v.given(sendArg), v.given(recvArg)
	var sbuf, rbuf Buf
	switch isRoot := v.rootedAt(root); {
	case v.standsBy(root):
		v.reduces(op, new(region))
	case isRoot && v.betweenGroups():
		rbuf = v.resultFromOtherGroup(send, recv, op)
	default:
		sbuf, rbuf = v.operands(send, recv, op, isRoot)
	}
	return v.runsWhole(sbuf, rbuf)
}

// operands enters the buffers of a reduction whose result, if this rank gets
// one, is as long as its input.
func (v *invocation) operands(send, recv *region, op *datatype.Op, getsResult bool) (sbuf, rbuf Buf) {
	if getsResult {
		v.reduces(op, recv)
		rbuf = v.result(v.buffer("rbuf", recv))
		sbuf = v.counterpart("sbuf", send, rbuf)
	} else {
		v.reduces(op, send)
		sbuf = v.buffer("sbuf", send)
	}
	v.sized(v.input(sbuf))
	return sbuf, rbuf
}

func autoReduce(s Shape) pick {
	const fillsTheLine = "the data is long enough to keep every rank in a line busy"
	perRank := s.Bytes() / s.Ranks
	switch {
	case s.Ranks <= 2 && s.Bytes() <= 4<<10:
		return pick{name: "linear", why: "with so few ranks and so little data, a tree is only overhead"}
	case s.Ranks <= 2:
		return pick{name: "binomial", why: "with so few ranks it takes at most one round, and no scratch"}
	case s.Bytes() < 16<<10:
		return pick{name: "binomial", why: "the data is short, and it takes the fewest rounds"}
	case s.Ranks <= fewRanks && s.Bytes() < 128<<10:
		return pick{name: "binomial", why: "with few ranks, cutting data that fits a cache costs more than it saves"}
	case s.Commutative && perRank >= 256<<10:
		return pick{name: "pipeline", why: fillsTheLine, segmentBytes: 64 << 10}
	case !NeedsPowerOfTwo.Met(s) && perRank >= 16<<10:
		return pick{name: "pipeline", why: fillsTheLine, segmentBytes: 32 << 10}
	default:
		return pick{name: "rabenseifner", why: "the data is long, and it shares out the combining in few rounds"}
	}
}
