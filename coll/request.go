package coll

import (
	"slices"

	"github.com/ranklab/ranklab/internal/trace"
	"github.com/ranklab/ranklab/internal/transport"
)

// Request is a nonblocking call in flight. Its buffers belong to it until Wait
// has returned or Test has reported it done, and a rank must see to that before
// it returns.
type Request struct {
	task     transport.Task
	transfer *transport.Transfer
	finish   func()              // if not nil, what remains to do once the transfer completes
	recorder *trace.RankRecorder // of a collective, while tracing
	stuck    *stuckLines         // of a message
	polls    int
	done     bool
	err      error
}

// Wait blocks until the call is complete.
func (r *Request) Wait() error {
	if !r.done {
		_, err := r.task.WaitAny(r.transfer)
		r.complete(err)
	}
	return r.err
}

// Test reports whether the call is complete, after letting other work run.
func (r *Request) Test() (bool, error) {
	if !r.done {
		r.checkAgreement()
		if done, err := r.task.Test(r.transfer); done || err != nil {
			r.complete(err)
		}
	}
	return r.done, r.err
}

// checkAgreement ends the run if ranks disagree about a call. A transport can't
// tell a loop on Test from work, so a long one looks for itself, ever more rarely.
func (r *Request) checkAgreement() {
	const firstLook = 1 << 10
	if r.polls++; r.recorder != nil && r.polls >= firstLook && r.polls&(r.polls-1) == 0 {
		if err := r.recorder.Disagreement(); err != nil {
			_ = r.task.Fail(err) // the next Test returns it
		}
	}
}

// Received is the number of bytes that a completed [Comm.Irecv] received.
func (r *Request) Received() int {
	if r.transfer == nil {
		return 0
	}
	return r.transfer.Length
}

// WaitAny blocks until one more of a rank's requests is complete, and returns
// its index, or -1 if all were complete already.
func WaitAny(requests ...*Request) (int, error) {
	open := slices.DeleteFunc(slices.Clone(requests), func(r *Request) bool { return r == nil || r.done })
	if len(open) == 0 {
		return -1, nil
	}
	transfers := make([]*transport.Transfer, len(open))
	for i, r := range open {
		transfers[i] = r.transfer
	}
	first, err := open[0].task.WaitAny(transfers...)
	if err != nil {
		return -1, err
	}
	open[first].complete(nil)
	return slices.Index(requests, open[first]), open[first].err
}

func (r *Request) complete(err error) {
	r.done, r.err = true, err
	if err != nil && r.stuck != nil {
		r.stuck.note(r.task.Rank())
	}
	if err == nil && r.finish != nil {
		defer catchUnwind(&r.err)
		r.finish()
	}
}
