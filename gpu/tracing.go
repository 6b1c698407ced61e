package gpu

import (
	"fmt"

	"github.com/ranklab/ranklab/datatype"
	"github.com/ranklab/ranklab/internal/device"
	"github.com/ranklab/ranklab/internal/trace"
	"github.com/ranklab/ranklab/internal/transport"
)

// traceBuffers enters the caller's buffers in the trace, and their twins.
func (p *pipeline) traceBuffers() error {
	if p.Recorder == nil {
		return nil
	}
	for i := range p.buffers {
		b := &p.buffers[i]
		own, readable := b.Described, b.Data
		twin := trace.Buffer{Name: "sliced " + own.Name, Type: own.Type, Memory: trace.Pinned}
		if b.home == onDevice {
			twin.Name, own.Name, own.Memory = "host "+own.Name, "device "+own.Name, trace.OnDevice
			var err error
			if readable, err = p.showInput(b); err != nil {
				return err
			}
		}
		b.traced = p.Recorder.Buffer(own, readable)
		if b.home != usedInPlace {
			b.twin = p.Recorder.Buffer(twin, b.Data) // it has no input, so only the length counts
		}
	}
	return nil
}

// showInput returns a device buffer in a form whose input the recorder can read,
// as it will if the buffer is small.
func (p *pipeline) showInput(b *buffer) (datatype.Buffer, error) {
	input := b.Described.Input
	if b.Data.Len() > trace.SmallBuffer || input.Len() == 0 || !p.Recorder.KeepsEvents() {
		return b.Data, nil
	}
	pinned, err := p.device.pool.take(b.Data.Len())
	if err != nil {
		return b.Data, err
	}
	defer p.device.pool.give(pinned)
	if err := p.device.move(device.In, b.Data.Range(input.Lo, input.Hi), pinned[input.Lo:]); err != nil {
		return b.Data, err
	}
	return datatype.Of(append([]byte(nil), pinned[:b.Data.Len()]...)), nil
}

// nextStep gives the copies that nothing overlaps a step of their own. Ranks with
// host buffers count it too, and so stay in step.
func (p *pipeline) nextStep() {
	if p.Recorder != nil {
		p.Recorder.NextStep()
	}
}

// traceCopy records a device's copy, and shares its time among its pieces.
func (p *pipeline) traceCopy(way device.Way, slice int, start, end float64) {
	if p.Recorder == nil {
		return
	}
	total, done := 0, 0
	for piece := range p.pieces(way, slice, onDevice) {
		total += piece.Len()
	}
	after := func(bytes int) float64 { return start + float64((end-start)*(float64(bytes)/float64(total))) }
	for piece := range p.pieces(way, slice, onDevice) {
		p.tracePiece(way, slice, piece, after(done), after(done+piece.Len()))
		done += piece.Len()
	}
}

var noSite transport.Site

func (p *pipeline) tracePiece(way device.Way, slice int, piece piece, start, end float64) {
	if p.Recorder == nil || !p.Recorder.KeepsEvents() {
		return
	}
	e := trace.Event{
		Kind: trace.CopyIn, Start: start, End: end, Site: &noSite, Right: trace.Span{Buffer: trace.None},
		Dst:  trace.Span{Buffer: piece.twin, Range: trace.Range{Lo: piece.inTwin, Hi: piece.inTwin + piece.Len()}},
		Left: trace.Span{Buffer: piece.traced, Range: piece.Range},
	}
	if way == device.Out {
		e.Kind, e.Dst, e.Left = trace.CopyOut, e.Left, e.Dst
	}
	mark := trace.Mark{Slice: slice + 1}
	if piece.home == slicedOnHost {
		e.Kind, mark.Note = trace.Copy, "A rank with host buffers slices its blocks as the others do."
	} else {
		mark.Note, mark.Meanwhile = p.note(way, slice)
	}
	p.Recorder.Local(e, mark, datatype.Of(p.pinned[piece.pinned:][:piece.Len()]))
}

func (p *pipeline) note(way device.Way, slice int) (sentence string, meanwhile bool) {
	switch in := way == device.In; {
	case in && p.Slices == 1:
		return "Copy-in: what the collective reads goes from the device to pinned host memory.", false
	case p.Slices == 1:
		return "Copy-out: what the collective wrote goes back to the device.", false
	case in && slice == 0:
		return fmt.Sprintf("Copy-in: the first of %d slices goes from the device to pinned host memory.", p.Slices), false
	case in && slice == 1:
		return "Meanwhile slice 2 is copied in.", true
	case in: // this follows the sentence of a copy-out
		return fmt.Sprintf("At the same time slice %d is copied in.", slice+1), true
	case slice < p.Slices-1:
		return fmt.Sprintf("Meanwhile slice %d is copied out.", slice+1), true
	default:
		return "Copy-out: the last slice goes back to the device.", false
	}
}
