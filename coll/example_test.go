package coll_test

import (
	"context"
	"fmt"

	"github.com/ranklab/ranklab/coll"
	"github.com/ranklab/ranklab/datatype"
)

func Example() {
	err := coll.Run(context.Background(), 4, func(c *coll.Comm) error {
		mine, total := []float64{float64(c.Rank()), 1}, make([]float64, 2)
		err := c.Allreduce(datatype.Of(mine), datatype.Of(total), datatype.Sum)
		if c.Rank() == 0 {
			fmt.Println(total)
		}
		return err
	})
	fmt.Println(err)
	// Output:
	// [6 4]
	// <nil>
}

func ExampleComm_Using() {
	totals := make([]int32, 5)
	err := coll.Run(context.Background(), 5, func(c *coll.Comm) error {
		own := totals[c.Rank() : c.Rank()+1]
		own[0] = int32(c.Rank() + 1)
		return c.Using(coll.Settings{Algorithm: "linear"}).Scan(coll.InPlace, datatype.Of(own), datatype.Sum)
	})
	fmt.Println(totals, err)
	// Output: [1 3 6 10 15] <nil>
}

func ExampleComm_Split() {
	sums := make([]int, 6)
	err := coll.Run(context.Background(), 6, func(c *coll.Comm) error {
		row, err := c.Split(c.Rank()/3, 0)
		if err != nil {
			return err
		}
		return row.Allreduce(datatype.Of([]int{c.Rank()}), datatype.Of(sums[c.Rank():][:1]), datatype.Sum)
	})
	fmt.Println(sums, err)
	// Output: [3 3 3 12 12 12] <nil>
}

// Each group gets the sum of the other group's ranks.
func ExampleComm_Intercomm() {
	sums := make([]int, 5)
	err := coll.Run(context.Background(), 5, func(c *coll.Comm) error {
		inter, err := c.Intercomm([]int{0, 1}, []int{2, 3, 4})
		if err != nil {
			return err
		}
		return inter.Allreduce(datatype.Of([]int{c.Rank()}), datatype.Of(sums[c.Rank():][:1]), datatype.Sum)
	})
	fmt.Println(sums, err)
	// Output: [9 9 1 1 1] <nil>
}

// Every rank adds to a column of the 2×3 matrix on rank 0.
func ExampleWindow() {
	column, _ := datatype.Vector(2, 1, 3, datatype.Int32)
	matrix := []int32{100, 100, 100, 200, 200, 200}
	err := coll.Run(context.Background(), 3, func(c *coll.Comm) error {
		var memory []int32
		if c.Rank() == 0 {
			memory = matrix
		}
		window, err := c.Window(datatype.Of(memory))
		if err != nil {
			return err
		}
		mine := datatype.Of([]int32{int32(c.Rank()), 10})
		if err := window.Accumulate(mine, coll.Target{Rank: 0, Offset: c.Rank(), Type: column, Count: 1}, datatype.Sum); err != nil {
			return err
		}
		return window.Fence()
	})
	fmt.Println(matrix, err)
	// Output: [100 101 102 210 210 210] <nil>
}
