package coll

import (
	"slices"

	"github.com/ranklab/ranklab/internal/launch"
)

func init() {
	launch.Among = func(comm any, color int, members []int) any { return comm.(*Comm).among(color, members) }
}

// among is the end of Split, when each rank knows the members of its color.
func (c *Comm) among(color int, members []int) *Comm {
	context := c.group.newContext(color)
	if color < 0 {
		return nil
	}
	part := &group{process: c.group.process, rank: slices.Index(members, c.Rank()), size: len(members), context: context}
	part.members = c.group.members.pick(members)
	return &Comm{group: part, settings: c.settings, stager: c.stager}
}
