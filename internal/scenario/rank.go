package scenario

import (
	"context"

	"github.com/ranklab/ranklab/datatype"
	"github.com/ranklab/ranklab/internal/transport"
)

// RunRank runs, untraced, the one rank that lives in world. It knows no input but
// its own, and returns its output, which is nil if MPI gives it none.
func (p *Plan) RunRank(ctx context.Context, world transport.World, rank int, input []byte) (*datatype.Buffer, error) {
	own := *p
	own.inputs = make([][]byte, p.Ranks)
	own.inputs[rank] = input
	result := &Result{Plan: &own, Outputs: make([]*datatype.Buffer, p.Ranks)}
	err := own.runRanks(ctx, world, nil, result)
	return result.Outputs[rank], err
}
