package coll_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ranklab/ranklab/coll"
	"github.com/ranklab/ranklab/datatype"
)

func TestACallThatDiffersFromTheLastInOneArgumentIsNoRepeat(t *testing.T) {
	err := coll.Run(t.Context(), 3, func(c *coll.Comm) error {
		pair, err := c.Split(c.Rank()/2, 0)
		if err != nil {
			return err
		}
		a, b, out, other := []int{0, 0}, []int{0, 0}, []int{0, 0}, []int{0, 0}
		for i, call := range []struct {
			comm       *coll.Comm
			send, recv []int
			op         *datatype.Op
			root, want int
		}{
			{c, a, out, datatype.Sum, 0, 6},
			{c, a, out, datatype.Sum, 0, 6},
			{c, b, out, datatype.Sum, 0, 60},
			{c, b, other, datatype.Sum, 0, 60},
			{c, b, other, datatype.Max, 0, 30},
			{c, b, other, datatype.Max, 1, 30},
			{pair, b, other, datatype.Max, 0, 20},
			{c, b[:1], other[:1], datatype.Max, 0, 30},
			{c, b, other, datatype.Max, 0, 30},
		} {
			scale := i + 1 // so that a result left over from before would show
			a[0], b[0] = scale*(c.Rank()+1), 10*scale*(c.Rank()+1)
			a[1], b[1] = a[0], b[0]
			if err := call.comm.Reduce(datatype.Of(call.send), datatype.Of(call.recv), call.op, call.root); err != nil {
				return err
			}
			if want := slices.Repeat([]int{scale * call.want}, len(call.recv)); c.Rank() == call.root && !slices.Equal(call.recv, want) {
				return fmt.Errorf("call %d gave %v; want %v", i, call.recv, want)
			}
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestRepeatsMixWithNonblockingCallsAndRefusals(t *testing.T) {
	err := coll.Run(t.Context(), 2, func(c *coll.Comm) error {
		in, out := []int{0}, []int{0}
		send, recv := datatype.Of(in), datatype.Of(out)
		for i := range 12 {
			in[0] = i
			var err error
			if i%3 == 1 {
				request, _ := c.Iallreduce(send, recv, datatype.Sum)
				err = request.Wait()
			} else {
				err = c.Allreduce(send, recv, datatype.Sum)
			}
			if err != nil || out[0] != 2*i {
				return fmt.Errorf("call %d gave %d, %w", i, out[0], err)
			}
		}
		for range 2 {
			if err := c.Bcast(recv, 2); err == nil || !strings.Contains(err.Error(), "the root is 2") {
				return fmt.Errorf("a bad root gave %w", err)
			}
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

// The root runs ahead until the ring of slots overflows, and the lengths lie on both
// sides of what a slot and its annex hold.
func TestShortMessagesKeepTheirOrderWhicheverWayTheyGo(t *testing.T) {
	err := coll.Run(t.Context(), 2, func(c *coll.Comm) error {
		for i := range 3000 {
			want := slices.Repeat([]byte{byte(i)}, []int{1, 80, 81, 1000, 4096}[i%5])
			got := make([]byte, len(want))
			if c.Rank() == 0 {
				copy(got, want)
			}
			if i%100 == 0 && c.Rank() == 1 { // it reads the next hundred before their receives
				if _, err := c.Recv(datatype.Buffer{}, 0, 0); err != nil {
					return err
				}
			}
			if err := c.Bcast(datatype.Of(got), 0); err != nil || !slices.Equal(got, want) {
				return fmt.Errorf("message %d is wrong: %w", i, err)
			}
			if c.Rank() == 0 && i%100 == []int{0, 99}[i/100%2] {
				if err := c.Send(datatype.Buffer{}, 1, 0); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}
