package coll

// apartFrom returns the input blocks, or a copy if they share rbuf's buffer. In
// place, a block that arrives would otherwise overwrite one not yet sent.
func (c *Call) apartFrom(rbuf Buf, input Blocks) Blocks {
	if input.region != rbuf.region {
		return input
	}
	copied := c.Scratch("sbuf", input.Buf)
	c.Copy(copied, input.Buf)
	return copied.Like(input)
}
