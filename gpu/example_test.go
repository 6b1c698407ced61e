package gpu_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ranklab/ranklab/coll"
	"github.com/ranklab/ranklab/datatype"
	"github.com/ranklab/ranklab/gpu"
)

func Example() {
	err := coll.Run(context.Background(), 2, func(c *coll.Comm) error {
		device := gpu.Simulated(gpu.DefaultModel()) // or gpu.CUDA(gpu.Place(c))
		defer device.Close()
		numbers := []float32{1, 2, 3, float32(c.Rank())}
		data, err := device.Alloc(datatype.Float32, len(numbers))
		if err != nil {
			return err
		}
		if err := device.Copy(data, datatype.Of(numbers)); err != nil {
			return err
		}
		if err := device.Wrap(c, gpu.Staging{}).Allreduce(coll.InPlace, data, datatype.Sum); err != nil {
			return err
		}
		if err := device.Copy(datatype.Of(numbers), data); err != nil {
			return err
		}
		if c.Rank() == 0 {
			fmt.Println(numbers)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [2 4 6 1]
}
