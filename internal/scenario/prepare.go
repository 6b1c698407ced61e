package scenario

import (
	"context"
	"os"
)

// Prepare makes every rank's buffers ahead of one Run, so that the times in its
// trace are the collective's and not those of filling memory.
func (p *Plan) Prepare(ctx context.Context) (err error) {
	prepared := make([]rankBuffers, p.Ranks)
	defer func() {
		if err != nil {
			closeDevices(prepared)
		}
	}()
	for rank := range prepared {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		b, err := p.buffers(rank)
		if err != nil {
			return err
		}
		if p.Collective.sends(p, rank) == absent || !p.InPlace && p.Collective.InPlace { // recv holds no input
			fresh, _ := b.recv.Memory()
			for i := 0; i < len(fresh); i += os.Getpagesize() {
				fresh[i] = 0 // the system maps a page when it is first written
			}
		}
		if p.Staged() {
			if b.uploaded, err = p.upload(b, rank); err != nil {
				return err
			}
		}
		prepared[rank] = b
	}
	p.prepared = prepared
	return nil
}
