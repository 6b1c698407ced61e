package coll

// Now is MPI_Wtime: the seconds since the run began, by this rank's clock. In a
// simulated run they are virtual.
func (c *Comm) Now() float64 { return c.group.task.Now() }
