package coll

// reduceUp leaves the reduction of every rank's segments in result, at the top of
// a tree. It is the pipeline of all the reductions that differ only in their tree.
// A rank works in rounds: it combines one segment from all its children while it
// sends up the one before, so it needs room for just two.
func reduceUp(c *Call, mine Blocks, result Buf, op Op, t *tree) {
	if mine.Count() == 0 {
		return
	}
	if mine.Count() > 1 {
		c.Phase("Segments follow each other up: a rank combines each with its children's, and passes it on while it starts on the next.")
	}
	room := result.Like(mine)
	if t.parent != Nobody && len(t.children) > 0 {
		two := min(2, mine.Count())
		room = c.Scratch("total", mine.Span(0, two)).Chunks(two, mine.At(0).Len())
	}
	var sending *Pending
	for i := range mine.Count() {
		total := mine.At(i)
		for _, child := range t.nearestFirst {
			dst := room.At(i%room.Count()).Slice(0, total.Len())
			if t.descending { // the child's ranks come before this one
				c.RecvReduce(child, op, dst, Arrived, total)
			} else {
				c.RecvReduce(child, op, dst, total, Arrived)
			}
			total = dst
		}
		c.Wait(sending)
		sending = c.Isend(total, t.parent)
	}
	c.Wait(sending)
	if c.Size == 1 {
		c.Copy(result, mine.Buf)
	}
}

// orderedTop is where to put the top of a tree that is in order. Places count from
// the top and wrap round, so they follow the ranks only if the top is rank 0.
func orderedTop(op Op, root int) int {
	if op.Commutative {
		return root
	}
	return 0
}

// reduceToRoot is reduceUp on a tree whose top need not be the root.
func reduceToRoot(c *Call, sbuf, rbuf Buf, op Op, t *tree, root int) {
	total := roomAtTop(c, sbuf, rbuf, t.top, root)
	reduceUp(c, c.Segments(sbuf), total, op, t)
	handToRoot(c, total, rbuf, t.top, root)
}

// roomAtTop returns where the top keeps the total: rbuf, if it is the root.
func roomAtTop(c *Call, sbuf, rbuf Buf, top, root int) Buf {
	if c.Rank == top && top != root {
		return c.Scratch("total", sbuf)
	}
	return rbuf
}

// handToRoot moves the top's total into the root's rbuf, unless it is there.
func handToRoot(c *Call, total, rbuf Buf, top, root int) {
	if top == root {
		return
	}
	c.Phase("Keeping the ranks in order has brought the total to rank %d, which hands it to the root.", top)
	switch c.Rank {
	case top:
		c.Send(total, root)
	case root:
		c.Recv(rbuf, top)
	}
}
