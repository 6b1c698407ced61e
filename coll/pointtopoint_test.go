package coll_test

import (
	"slices"
	"testing"

	"github.com/ranklab/ranklab/coll"
	"github.com/ranklab/ranklab/datatype"
)

func TestSendAndRecv(t *testing.T) {
	long := slices.Repeat([]int32{1, 2, 3}, 30_000)
	succeeds(t, 2, func(c *coll.Comm) {
		if c.Rank() == 0 {
			ok(c.Send(datatype.Of([]int32{1, 2}), 1, 0))
			ok(c.Ssend(datatype.Of(long), 1, 0))
			ok(c.Send(datatype.Of([]byte("any length")), 1, 0))
			ok(c.Send(datatype.Buffer{}, 1, 0))
			ok(c.Send(over([]int32{5, 0, 6}, "vector(2,1,2,int32)", 1), 1, 0))
			return
		}
		short, whole, gapped := []int32{9, 9, 9}, make([]int32, len(long)), []int32{9, 9, 9, 9}
		equal(got(c.Recv(datatype.Of(short), 0, 0)), 8)
		equal(short, []int32{1, 2, 9})
		equal(got(c.Recv(datatype.Of(whole), 0, 0)), 4*len(long))
		equal(whole, long)
		equal(string(got(c.RecvBytes(0, 0))), "any length")
		equal(len(got(c.RecvBytes(0, 0))), 0)
		equal(got(c.Recv(over(gapped, "vector(2,1,3,int32)", 1), 0, 0)), 8)
		equal(gapped, []int32{5, 9, 9, 6})
	})
}

func TestMessagesMatchByTagAndThenInOrder(t *testing.T) {
	succeeds(t, 2, func(c *coll.Comm) {
		peer := 1 - c.Rank()
		sends := []*coll.Request{got(c.Isend(ints(1), peer, 5)), got(c.Isend(ints(2), peer, 5)), got(c.Isend(ints(3), peer, 0))}
		arrived := make([]int, 3)
		for i, tag := range []int{0, 5, 5} {
			got(c.Recv(datatype.Of(arrived[i:i+1]), peer, tag))
		}
		equal(arrived, []int{3, 1, 2})
		for _, send := range sends {
			ok(send.Wait())
		}
	})
}

func TestSendrecvShiftsAlongALineAndToItself(t *testing.T) {
	succeeds(t, 4, func(c *coll.Comm) {
		right, left, arrived := c.Rank()+1, c.Rank()-1, []int{-1}
		if right == c.Size() {
			right = coll.Nobody
		}
		if left < 0 {
			left = coll.Nobody
		}
		bytes := got(c.Sendrecv(ints(c.Rank()), right, datatype.Of(arrived), left, 0))
		equal(arrived[0], c.Rank()-1)
		equal(bytes == 0, c.Rank() == 0)

		got(c.Sendrecv(ints(77), c.Rank(), datatype.Of(arrived), c.Rank(), 0))
		equal(arrived[0], 77)
		equal(got(c.RecvBytes(coll.Nobody, 0)), nil)
	})
}

func TestTestAndWaitAny(t *testing.T) {
	succeeds(t, 3, func(c *coll.Comm) {
		if c.Rank() > 0 {
			got(c.Recv(datatype.Buffer{}, 0, 0))
			ok(c.Send(datatype.Of([]int32{int32(c.Rank())}), 0, 0))
			return
		}
		arrived := make([]int32, 4)
		first, second := got(c.Irecv(datatype.Of(arrived[:2]), 1, 0)), got(c.Irecv(datatype.Of(arrived[2:]), 2, 0))
		equal(got(first.Test()), false)

		ok(c.Send(datatype.Buffer{}, 2, 0))
		equal(got(coll.WaitAny(first, nil, second)), 2)
		equal(second.Received(), 4)
		equal(got(first.Test()), false)

		ok(c.Send(datatype.Buffer{}, 1, 0))
		for !got(first.Test()) {
		}
		equal(arrived, []int32{1, 0, 2, 0})
		equal(got(coll.WaitAny(first, second)), -1)
		ok(first.Wait())
	})
}
