package coll_test

import (
	"slices"
	"testing"

	"github.com/ranklab/ranklab/coll"
	"github.com/ranklab/ranklab/datatype"
)

// inFlight is a nonblocking call, with the result that it should leave.
type inFlight struct {
	request      *coll.Request
	result, want []int
}

// startEveryCollective starts one of each on three ranks, with rank 1 as the root.
func startEveryCollective(c *coll.Comm) (calls []inFlight) {
	r, sum := c.Rank(), datatype.Sum
	start := func(want [3][]int, call func(result datatype.Buffer) (*coll.Request, error)) {
		result := make([]int, len(want[r]))
		calls = append(calls, inFlight{got(call(datatype.Of(result))), result, append([]int{}, want[r]...)})
	}
	all := func(want ...int) [3][]int { return [3][]int{want, want, want} }
	own, row := ints(r+1), ints(10*r, 10*r+1, 10*r+2)
	uneven, layout := ints(slices.Repeat([]int{r}, r)...), coll.Layout{Counts: []int{0, 1, 2}}
	type buffer = datatype.Buffer
	type request = *coll.Request

	start(all(), func(buffer) (request, error) { return c.Ibarrier() })
	start(all(2), func(b buffer) (request, error) {
		if r == 1 {
			ok(datatype.Copy(b, own))
		}
		return c.Ibcast(b, 1)
	})
	start([3][]int{1: {6}}, func(b buffer) (request, error) { return c.Ireduce(own, b, sum, 1) })
	start(all(6), func(b buffer) (request, error) { return c.Iallreduce(own, b, sum) })
	start(all(3), func(b buffer) (request, error) { return c.Iallreduce(own, b, datatype.Max) })
	start([3][]int{{1}, {3}, {6}}, func(b buffer) (request, error) { return c.Iscan(own, b, sum) })
	start([3][]int{{0}, {1}, {3}}, func(b buffer) (request, error) { return c.Iexscan(own, b, sum) })
	start([3][]int{1: {1, 2, 3}}, func(b buffer) (request, error) { return c.Igather(own, b, 1) })
	start([3][]int{1: {1, 2, 2}}, func(b buffer) (request, error) { return c.Igatherv(uneven, b, layout, 1) })
	start([3][]int{{10}, {11}, {12}}, func(b buffer) (request, error) { return c.Iscatter(row, b, 1) })
	start([3][]int{{}, {10}, {11, 12}}, func(b buffer) (request, error) { return c.Iscatterv(row, layout, b, 1) })
	start(all(1, 2, 3), func(b buffer) (request, error) { return c.Iallgather(own, b) })
	start(all(1, 2, 2), func(b buffer) (request, error) { return c.Iallgatherv(uneven, b, layout) })
	start([3][]int{{0, 10, 20}, {1, 11, 21}, {2, 12, 22}}, func(b buffer) (request, error) { return c.Ialltoall(row, b) })
	start([3][]int{{}, {0, 10, 20}, {1, 2, 11, 12, 21, 22}}, func(b buffer) (request, error) {
		return c.Ialltoallv(row, layout, b, coll.Layout{Counts: []int{r, r, r}})
	})
	start([3][]int{{30}, {33}, {36}}, func(b buffer) (request, error) { return c.IreduceScatterBlock(row, b, sum) })
	start([3][]int{{}, {30}, {33, 36}}, func(b buffer) (request, error) { return c.IreduceScatter(row, b, layout.Counts, sum) })
	return calls
}

// Each rank completes the calls in its own way and its own order.
func TestEveryCollectiveInFlightAtOnce(t *testing.T) {
	succeeds(t, 3, func(c *coll.Comm) {
		calls := startEveryCollective(c)
		total := []int{1}
		ok(c.Allreduce(coll.InPlace, datatype.Of(total), datatype.Sum))
		equal(total[0], 3)

		var requests []*coll.Request
		for _, call := range calls {
			requests = append(requests, call.request)
		}
		for i := range calls {
			switch c.Rank() {
			case 0:
				i = len(calls) - 1 - i
				ok(requests[i].Wait())
			case 1:
				i = got(coll.WaitAny(requests...))
			default:
				for !got(requests[i].Test()) {
				}
			}
			equal(calls[i].result, calls[i].want)
		}
		equal(got(coll.WaitAny(requests...)), -1)
	})
}

func TestACollectiveIsIncompleteUntilTheLastRankCalls(t *testing.T) {
	succeeds(t, 2, func(c *coll.Comm) {
		if c.Rank() == 1 {
			got(c.Recv(datatype.Buffer{}, 0, 0))
			ok(c.Barrier())
			return
		}
		barrier := got(c.Ibarrier())
		equal(got(barrier.Test()), false)
		ok(c.Send(datatype.Buffer{}, 1, 0))
		ok(barrier.Wait())
	})
}
