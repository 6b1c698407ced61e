package cluster_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ranklab/ranklab/cluster"
	"github.com/ranklab/ranklab/coll"
	"github.com/ranklab/ranklab/datatype"
)

// Start the program with mpiexec -n 4.
func ExampleRun() {
	err := cluster.Run(context.Background(), func(c *coll.Comm) error {
		total := []float64{float64(c.Rank())}
		if err := c.Allreduce(coll.InPlace, datatype.Of(total), datatype.Sum); err != nil {
			return err
		}
		fmt.Println("rank", c.Rank(), "has", total[0])
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
}
