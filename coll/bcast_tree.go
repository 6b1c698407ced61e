package coll

// bcastDown copies the segments from the top of a tree to every other rank. It is
// the pipeline of all the broadcasts that differ only in their tree. A rank works
// in rounds: it passes one segment to all its children while the next arrives.
func bcastDown(c *Call, segments Blocks, t *tree) {
	if segments.Count() == 0 {
		return
	}
	if segments.Count() > 1 {
		c.Phase("Segments follow each other down: a rank passes each to its children while it awaits the next.")
	}
	sends := c.pendings(len(t.children))
	c.Recv(segments.At(0), t.parent)
	for i := range segments.Count() {
		var arriving *Pending
		if i+1 < segments.Count() {
			arriving = c.Irecv(segments.At(i+1), t.parent)
		}
		for _, child := range t.children {
			sends = append(sends, c.Isend(segments.At(i), child))
		}
		c.Wait(sends...)
		c.Wait(arriving)
		sends = sends[:0]
	}
}
