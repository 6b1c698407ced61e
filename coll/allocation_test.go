package coll_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/ranklab/ranklab/coll"
	"github.com/ranklab/ranklab/datatype"
)

// everyCollective returns a function that calls each blocking collective once.
func everyCollective(c *coll.Comm, count int) func() error {
	block := func() datatype.Buffer { return datatype.Of(make([]float64, count)) }
	blocks := func() datatype.Buffer { return datatype.Of(make([]float64, count*c.Size())) }
	one, other, all, others := block(), block(), blocks(), blocks()
	layout := coll.Layout{Counts: slices.Repeat([]int{count}, c.Size())}
	calls := []func() error{
		c.Barrier,
		func() error { return c.Bcast(one, 1) },
		func() error { return c.Reduce(one, other, datatype.Sum, 1) },
		func() error { return c.Allreduce(one, other, datatype.Sum) },
		func() error { return c.Allreduce(coll.InPlace, other, datatype.Max) },
		func() error { return c.Scan(one, other, datatype.Sum) },
		func() error { return c.Exscan(one, other, datatype.Sum) },
		func() error { return c.Gather(one, all, 1) },
		func() error { return c.Gatherv(one, all, layout, 1) },
		func() error { return c.Scatter(all, one, 1) },
		func() error { return c.Scatterv(all, layout, one, 1) },
		func() error { return c.Allgather(one, all) },
		func() error { return c.Allgatherv(one, all, layout) },
		func() error { return c.Alltoall(all, others) },
		func() error { return c.Alltoallv(all, layout, others, layout) },
		func() error { return c.ReduceScatterBlock(all, one, datatype.Sum) },
		func() error { return c.ReduceScatter(all, one, layout.Counts, datatype.Sum) },
	}
	return func() error {
		for _, call := range calls {
			if err := call(); err != nil {
				return err
			}
		}
		return nil
	}
}

// allocatedBy returns what the whole process allocates while every rank runs work.
func allocatedBy(c *coll.Comm, work func() error) (objects, bytes uint64, err error) {
	var before, after runtime.MemStats
	read := func(into *runtime.MemStats) func() error {
		return func() error {
			if c.Rank() == 0 {
				runtime.ReadMemStats(into)
			}
			return nil
		}
	}
	for _, step := range []func() error{c.Barrier, read(&before), c.Barrier, work, c.Barrier, read(&after), c.Barrier} {
		if err := step(); err != nil {
			return 0, 0, err
		}
	}
	return after.Mallocs - before.Mallocs, after.TotalAlloc - before.TotalAlloc, nil
}

// How many messages are ever in flight at once depends on the schedule, so the pools
// may still grow now and then. One allocation in any call would add to every lap.
func TestAWarmCallAllocatesNothing(t *testing.T) {
	const laps, attempts = 10, 20
	for _, ranks := range []int{2, 5, 8} {
		for _, count := range []int{1, 128, 20_000} {
			fewest := ^uint64(0)
			err := coll.Run(t.Context(), ranks, func(c *coll.Comm) error {
				lap, found := everyCollective(c, count), []uint64{1}
				for attempt := 0; attempt < attempts && found[0] > 0; attempt++ {
					objects, _, err := allocatedBy(c, func() (err error) {
						for i := 0; i < laps && err == nil; i++ {
							err = lap()
						}
						return err
					})
					if found[0] = objects / laps; err != nil {
						return err
					}
					if c.Rank() == 0 {
						fewest = min(fewest, found[0])
					}
					if err := c.Bcast(datatype.Of(found), 0); err != nil {
						return err
					}
				}
				return nil
			})
			if err != nil || fewest > 0 {
				t.Errorf("%d ranks, count %d: %d allocations a lap, %v", ranks, count, fewest, err)
			}
		}
	}
}

func TestALargeAllreduceTakesAtMostTwiceItsBufferInScratch(t *testing.T) {
	const count = 1 << 17
	for _, ranks := range []int{2, 3, 8} {
		for _, op := range []*datatype.Op{datatype.Sum, datatype.Sum.Ordered()} {
			err := coll.Run(t.Context(), ranks, func(c *coll.Comm) error {
				data := datatype.Of(make([]float64, count))
				_, bytes, err := allocatedBy(c, func() error { return c.Allreduce(coll.InPlace, data, op) })
				if most := uint64(2 * data.Len() * ranks); c.Rank() == 0 && bytes > most {
					t.Errorf("%d ranks allocated %d bytes, more than %d", ranks, bytes, most)
				}
				return err
			})
			if err != nil {
				t.Error(err)
			}
		}
	}
}

func TestAnAllreduceOnTheMostRanks(t *testing.T) {
	if testing.Short() {
		return // the race detector takes half a minute over this many goroutines
	}
	err := coll.Run(t.Context(), coll.MaxRanks, func(c *coll.Comm) error {
		total := []int{c.Rank()}
		err := c.Allreduce(coll.InPlace, datatype.Of(total), datatype.Sum)
		if want := coll.MaxRanks * (coll.MaxRanks - 1) / 2; total[0] != want {
			t.Errorf("rank %d got %d; want %d", c.Rank(), total[0], want)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}
