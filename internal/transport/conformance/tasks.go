package conformance

import (
	"cmp"
	"fmt"

	"github.com/ranklab/ranklab/internal/transport"
)

var taskCases = []testCase{
	{"several tasks on one rank", severalTasks},
	{"waiting for another task's transfer", sharedTransfer},
	{"WaitAny reports in order of completion", completionOrder},
	{"a loop on Test", testLoop},
	{"time goes forwards", timeGoesForwards},
}

// The two ranks start their tasks in opposite orders, so running them one after
// another would deadlock.
func severalTasks(s suite) {
	const tasks = 5
	s.passes(2, func(r rank) error {
		var joins []*transport.Transfer
		finished := make([]int32, tasks)
		for i := range tasks {
			tag := []int{i, tasks - 1 - i}[r.Rank()]
			joins = append(joins, r.spawn(func(r rank) error {
				defer func() { finished[i] = int32(i + 1) }()
				send := r.isend(synchronous(transfer(1-r.Rank(), tag, series(tag, 3))))
				return cmp.Or(r.expect(1-r.Rank(), tag, series(tag, 3)), r.wait(send))
			}))
		}
		return cmp.Or(r.wait(joins...), equal(finished, series(1, tasks)))
	})
}

func sharedTransfer(s suite) {
	s.passes(2, func(r rank) error {
		if r.Rank() == 0 {
			return r.send(transfer(1, 0, series(8, 2)))
		}
		got := make([]int32, 2)
		receive := r.irecv(transfer(0, 0, got))
		join := r.spawn(func(r rank) error { return r.wait(receive) })
		return cmp.Or(r.wait(join), equal(got, series(8, 2)))
	})
}

func completionOrder(s suite) {
	order := []int{2, 0, 3, 1}
	s.passes(2, func(r rank) error {
		if r.Rank() == 0 {
			var err error
			for _, tag := range order {
				err = cmp.Or(err, r.send(synchronous(transfer(1, tag, nil))), r.signal(1), r.await(1))
			}
			return err
		}
		var pending []*transport.Transfer
		for tag := range order {
			pending = append(pending, r.irecv(transfer(0, tag, nil)))
		}
		for range order {
			if err := cmp.Or(r.await(0), r.signal(0)); err != nil {
				return err
			}
		}
		for _, want := range order {
			i, err := r.WaitAny(pending...)
			if err != nil || pending[i].Key.Tag != want {
				return cmp.Or(err, fmt.Errorf("WaitAny chose index %d, which isn't tag %d", i, want))
			}
			pending = append(pending[:i], pending[i+1:]...)
		}
		return nil
	})
}

func testLoop(s suite) {
	s.passes(2, func(r rank) error {
		if r.Rank() == 0 {
			return cmp.Or(r.await(1), r.send(transfer(1, 0, series(5, large))))
		}
		got := make([]int32, large)
		receive := r.irecv(transfer(0, 0, got))
		// Nothing comes unless Test lets this other task run.
		join := r.spawn(func(r rank) error { return r.signal(0) })
		for {
			if done, err := r.Test(receive); done || err != nil {
				return cmp.Or(err, equal(got, series(5, large)), r.wait(join))
			}
		}
	})
}

func timeGoesForwards(s suite) {
	s.passes(2, func(r rank) error {
		before := r.Now()
		r.Compute(100)
		send := r.isend(transfer(1-r.Rank(), 0, nil))
		if err := cmp.Or(r.expect(1-r.Rank(), 0, nil), r.wait(send)); err != nil {
			return err
		}
		if after := r.Now(); before < 0 || after < before || after > backstop.Seconds() {
			return fmt.Errorf("the time went from %g to %g", before, after)
		}
		return nil
	})
}
