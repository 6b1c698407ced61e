package device

import "github.com/ranklab/ranklab/datatype"

// Strip is rows of equal width, evenly spaced both on the device and in pinned
// memory: what a driver copies in one call. A pitch is never less than the width.
type Strip struct {
	Device                   uintptr
	Pinned                   int // an offset
	Width, Rows              int
	DevicePitch, PinnedPitch int // unless there is only one row
}

// Row returns one of the strip's rows, as a strip.
func (s Strip) Row(i int) Strip {
	return Strip{Device: s.Device + uintptr(i*s.DevicePitch), Pinned: s.Pinned + i*s.PinnedPitch, Width: s.Width, Rows: 1}
}

// extend adds a row to s, if it continues it.
func (s *Strip) extend(row Strip) bool {
	devicePitch, pinnedPitch := int(row.Device-s.Device), row.Pinned-s.Pinned
	switch {
	case s.Rows == 1 && devicePitch == s.Width && pinnedPitch == s.Width:
		s.Width += row.Width
	case row.Width != s.Width:
		return false
	case s.Rows == 1 && min(devicePitch, pinnedPitch) >= s.Width:
		s.Rows, s.DevicePitch, s.PinnedPitch = 2, devicePitch, pinnedPitch
	case s.Rows > 1 && row == s.Row(s.Rows):
		s.Rows++
	default:
		return false
	}
	return true
}

// AppendStrips adds the strips that cover data and none of its gaps, for packed
// data at an offset in pinned memory.
func AppendStrips(strips []Strip, data datatype.Buffer, pinned int) []Strip {
	memory, origin := data.Memory()
	period := periodOf(data)
	growing := map[int]int{} // the latest strip for each place in the period
	if len(strips) > 0 {
		growing[0] = len(strips) - 1
	}
	for c := data.Cursor(); c.Remaining() > 0; {
		at := c.Position()
		run, _ := c.Next(c.Remaining())
		row := Strip{Device: Address(memory) + uintptr(origin+run.Offset), Pinned: pinned + at, Width: run.Len, Rows: 1}
		if i, found := growing[at%period]; !found || !strips[i].extend(row) {
			growing[at%period], strips = len(strips), append(strips, row)
		}
	}
	return strips
}

// periodOf is the packed size of an element if there are more elements than runs in
// one, so that each field of a struct becomes a strip. Otherwise it is 1, and
// strips are made of neighbouring runs.
func periodOf(data datatype.Buffer) int {
	if _, oneRun := data.Bytes(); oneRun {
		return 1
	}
	size := data.Type().Size()
	element, _ := data.Type().Cursor(1) // data has elements of it
	for range data.Len() / size {
		if element.Next(size); element.Remaining() == 0 {
			return size
		}
	}
	return 1
}
