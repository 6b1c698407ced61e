package coll_test

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/ranklab/ranklab/coll"
	"github.com/ranklab/ranklab/datatype"
)

//go:embed example_register_test.go
var thisFile string

func init() {
	coll.Register(coll.Bcast, bcastRelay, coll.Entry{
		Name:    "relay-race",
		Account: "Each rank hands the data to the next. Nobody sends twice, but the last rank waits for all the others.",
		Formula: "(p−1)(α + mβ)",
		Cost: func(s coll.Shape) coll.Cost {
			hops := s.Ranks - 1
			return coll.Cost{Alpha: hops, Beta: hops * s.Bytes(), Exact: true, Messages: hops}
		},
		Source: thisFile,
	})
}

func bcastRelay(c *coll.Call, buf coll.Buf, root int) {
	c.Phase("Each rank hands the data to the next.")
	if c.Rank != root {
		c.Recv(buf, (c.Rank+c.Size-1)%c.Size)
	}
	if next := (c.Rank + 1) % c.Size; next != root {
		c.Send(buf, next)
	}
}

func ExampleRegister() {
	copies := [][]int32{{0}, {0}, {42}, {0}}
	err := coll.Run(context.Background(), 4, func(c *coll.Comm) error {
		return c.Using(coll.Settings{Algorithm: "relay-race"}).Bcast(datatype.Of(copies[c.Rank()]), 2)
	})
	fmt.Println(copies, err)
	// Output: [[42] [42] [42] [42]] <nil>
}
