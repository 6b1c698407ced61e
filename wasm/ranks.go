//go:build js && wasm

package main

import (
	"bytes"
	"context"
	"fmt"

	"github.com/ranklab/ranklab/internal/scenario"
	"github.com/ranklab/ranklab/internal/transport"
	"github.com/ranklab/ranklab/internal/transport/relay"
	"github.com/ranklab/ranklab/internal/transport/sim"
)

// runRequest is a scenario as a URL's parameters, and where its ranks are to run.
type runRequest struct {
	Parameters [][2]string
	Socket     string // the URL of a seat at the relay; empty for all ranks on sim
	Seat       int
}

func (r runRequest) plan() (*scenario.Plan, error) {
	var s scenario.Scenario
	for _, parameter := range r.Parameters {
		if err := s.Set(parameter[0], parameter[1]); err != nil {
			return nil, err
		}
	}
	return s.Plan(scenario.BrowserLimits)
}

type planned struct {
	Collective string `json:"collective"`
	Algorithm  string `json:"algorithm"`
	Op         string `json:"op"`
	Ranks      int    `json:"ranks"`
}

// plan checks a scenario, and spells its names as the catalogue does.
func plan(r runRequest, _ [][]byte) (planned, error) {
	p, err := r.plan()
	if err != nil {
		return planned{}, err
	}
	answer := planned{Collective: p.Collective.Name, Algorithm: p.Choice.Entry.Name, Ranks: p.Ranks}
	if p.Op != nil {
		answer.Op = p.Op.String()
	}
	return answer, nil
}

// runRanks runs this worker's ranks, and returns their part of the trace.
func runRanks(r runRequest, _ [][]byte) ([]byte, error) {
	p, err := r.plan()
	if err != nil {
		return nil, err
	}
	name, world, err := r.world(p)
	if err != nil {
		return nil, err
	}
	result, err := p.Run(context.Background(), name, world)
	if err != nil {
		return nil, err
	}
	if result.Trace == nil {
		return nil, scenario.ErrNoTrace
	}
	var part bytes.Buffer
	err = result.Trace.Write(&part)
	return part.Bytes(), err
}

func (r runRequest) world(p *scenario.Plan) (string, transport.World, error) {
	if r.Socket == "" {
		return "sim", sim.New(p.Ranks, p.Machine), nil
	}
	conn, err := dial(r.Socket)
	if err != nil {
		return "", nil, fmt.Errorf("%s could not join: %w", relay.Occupants(p.Ranks, r.Seat), err)
	}
	return "relay", relay.Seat(conn, p.Ranks, r.Seat), nil
}
