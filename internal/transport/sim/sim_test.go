package sim_test

import (
	"testing"

	"github.com/ranklab/ranklab/internal/transport"
	"github.com/ranklab/ranklab/internal/transport/conformance"
	"github.com/ranklab/ranklab/internal/transport/sim"
)

func TestConformance(t *testing.T) {
	for name, m := range map[string]sim.Machine{
		"default":     sim.DefaultMachine(),
		"synchronous": {Seed: 1, Alpha: 1e-6, EagerBytes: -1},
		"instant":     {Seed: 2, EagerBytes: 1 << 30},
		"noisy":       {Seed: 3, Alpha: 1e-6, Beta: 1e-9, Gamma: 1e-9, SlowRank: new(0), Noise: 0.5},
	} {
		t.Run(name, func(t *testing.T) {
			conformance.Run(t, func(ranks int) transport.World { return sim.New(ranks, m) })
		})
	}
}
