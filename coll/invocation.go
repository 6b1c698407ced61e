package coll

import (
	"cmp"
	"fmt"

	"github.com/ranklab/ranklab/datatype"
	"github.com/ranklab/ranklab/internal/trace"
	"github.com/ranklab/ranklab/internal/transport"
)

// invocation is a collective call between its public method and its algorithm.
// The method describes the arguments to it, and it keeps the first fault found.
type invocation struct {
	comm      *Comm
	family    *family
	call      *Call
	shape     Shape
	op        Op
	element   *datatype.Type // of the buffer that sets the unit
	record    trace.Call
	arguments []argument
	refusal   error
	empty     bool // no rank has any data, so there is nothing to run
	body      func()
}

func (c *Comm) invoke(f *family) *invocation {
	v := &invocation{
		comm: c, family: f, call: c.newCall(),
		shape:  Shape{Ranks: c.group.size, Groups: c.group.groups, UnitBytes: 1, Commutative: true, Settings: c.settings},
		record: trace.Call{Collective: f.name, Root: -1},
	}
	if v.betweenGroups() { // before any argument is judged by the rules of one group
		v.refusal = f.checkTwoGroups()
		v.record.Groups = c.group.groups[:]
	}
	return v
}

func (v *invocation) refuse(err error) {
	if v.refusal == nil && err != nil {
		v.refusal = fmt.Errorf("%s: %w", v.family.name, err)
	}
}

func (v *invocation) refusef(format string, args ...any) { v.refuse(fmt.Errorf(format, args...)) }

// runs chooses the algorithm and enters the call in the communicator's order,
// unless it has been refused. body passes the arguments to the algorithm.
func runs[F any](v *invocation, _ Collective[F], body func(algorithm F, c *Call)) *invocation {
	if v.refusal != nil {
		return v
	}
	choice, err := v.family.choose(v.shape)
	if err != nil {
		v.refusal = err
		return v
	}
	g, call := v.comm.group, v.call
	g.calls++
	call.key.Call, call.Settings = g.calls, choice.Settings
	if call.recorder != nil {
		v.recordCall(choice)
	}
	v.body = func() {
		if !v.empty {
			body(choice.run.(F), call)
		}
		if call.open > 0 {
			call.failf("%s %s returned without waiting for %d of its transfers", v.family.name, choice.Entry.Name, call.open)
		}
	}
	return v
}

func (v *invocation) recordCall(choice Choice) {
	call, tuning := v.call, choice.Settings
	v.record.Context, v.record.Number = call.key.Context, call.key.Call
	v.record.Algorithm, v.record.Why = choice.Entry.Name, choice.Why
	tuning.Algorithm = ""
	if len(choice.Entry.Settings) > 0 {
		v.record.Settings = fmt.Sprintf("%+v", tuning)
	}
	call.recorder.Call(v.record)
	for _, a := range v.arguments {
		if a.described.Type == "" {
			a.described.Type = valueType(cmp.Or(v.element, a.region.data.Type()))
		}
		a.region.traced = call.recorder.Buffer(a.described, a.region.data)
	}
}

// now runs the call on the rank's own task.
func (v *invocation) now() error {
	if v.refusal != nil {
		return v.refusal
	}
	return guard(v.body)
}

// start runs the call on a task of its own.
func (v *invocation) start() (*Request, error) {
	if v.refusal != nil {
		return nil, v.refusal
	}
	caller := v.call.task
	return &Request{task: caller, recorder: v.call.recorder, transfer: caller.Go(func(task transport.Task) error {
		v.call.task = task
		return guard(v.body)
	})}, nil
}
