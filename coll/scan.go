package coll

import (
	"embed"

	"github.com/ranklab/ranklab/datatype"
)

//go:embed scan_*.go exscan_*.go
var scanFiles embed.FS

// The collectives behind [Comm.Scan] and [Comm.Exscan]. In an exscan, rank 0's
// rbuf is empty.
var (
	Scan   = newCollective[ReductionFunc]("scan", scanFiles, autoScan)
	Exscan = newCollective[ReductionFunc]("exscan", scanFiles, autoScan)
)

// Scan leaves x₀ ⊕ … ⊕ xᵣ in rank r's recv, where xᵣ is its send. send may be
// [InPlace].
func (c *Comm) Scan(send, recv datatype.Buffer, op *datatype.Op) error {
	return c.reduction(Scan, &send, &recv, op).now()
}

// Iscan starts a Scan.
func (c *Comm) Iscan(send, recv datatype.Buffer, op *datatype.Op) (*Request, error) {
	return c.reduction(Scan, &send, &recv, op).start()
}

// Exscan leaves x₀ ⊕ … ⊕ xᵣ₋₁ in rank r's recv, where xᵣ is its send. Rank 0's
// recv is never written. send may be [InPlace].
func (c *Comm) Exscan(send, recv datatype.Buffer, op *datatype.Op) error {
	return c.exscan(&send, &recv, op).now()
}

// Iexscan starts an Exscan.
func (c *Comm) Iexscan(send, recv datatype.Buffer, op *datatype.Op) (*Request, error) {
	return c.exscan(&send, &recv, op).start()
}

func (c *Comm) exscan(sendArg, recvArg *datatype.Buffer, op *datatype.Op) *invocation {
	v, repeats := c.invokeOn(Exscan.family, sendArg, recvArg, nil, op, 0)
	if repeats {
		return v
	}
	send, recv := v.given(sendArg), v.given(recvArg)
	if c.Rank() == 0 {
		send = send.orIfInPlace(recv)
	}
	sbuf, rbuf := v.operands(send, recv, op, c.Rank() > 0)
	return v.runsWhole(sbuf, rbuf)
}

func autoScan(s Shape) pick {
	if s.Ranks <= 3 {
		return pick{name: "linear", why: "with up to three ranks a line takes no more rounds, and moves less"}
	}
	if s.Ranks <= fewRanks && s.Bytes() >= 32<<10 {
		return pick{name: "linear", why: "the data is long and the ranks are few, and it does a fraction of the work"}
	}
	return pick{name: "recursive-doubling", why: "it takes the fewest rounds"}
}
