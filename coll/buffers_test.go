package coll_test

import (
	"slices"
	"testing"

	"github.com/ranklab/ranklab/coll"
	"github.com/ranklab/ranklab/datatype"
)

func TestDisplacements(t *testing.T) {
	layout := coll.Layout{Counts: []int{1, 2, 1}, Displacements: []int{4, 0, 3}}
	blocks := [][]int32{{1}, {2, 3}, {4}}
	for name, c := range map[string]struct {
		buffer func([]int32) datatype.Buffer
		want   []int32
	}{
		"whole": {datatype.Of[int32], []int32{2, 3, 0, 4, 1}},
		"range": {func(m []int32) datatype.Buffer { return datatype.Of(m).Range(8, 28) }, []int32{0, 0, 2, 3, 0, 4, 1, 0}},
		"range of a gapped type": {
			func(m []int32) datatype.Buffer { return over(m, "resized(indexed([1],[1],int32),0,8)", 6).Range(4, 24) },
			[]int32{0, 0, 0, 2, 0, 3, 0, 0, 0, 4, 0, 1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			succeeds(t, 3, func(comm *coll.Comm) {
				own := blocks[comm.Rank()]
				everywhere, atRoot, back := make([]int32, len(c.want)), make([]int32, len(c.want)), make([]int32, len(own))
				ok(comm.Allgatherv(datatype.Of(own), c.buffer(everywhere), layout))
				equal(everywhere, c.want)
				ok(comm.Gatherv(datatype.Of(own), c.buffer(atRoot), layout, 2))
				equal(slices.Equal(atRoot, c.want), comm.Rank() == 2)
				ok(comm.Scatterv(c.buffer(atRoot), layout, datatype.Of(back), 2))
				equal(back, own)

				ok(comm.Allgatherv(coll.InPlace, c.buffer(everywhere), layout))
				equal(everywhere, c.want)
			})
		})
	}
}

func TestAlltoallvMaySendOneBlockToAll(t *testing.T) {
	succeeds(t, 3, func(c *coll.Comm) {
		ones, result := []int{1, 1, 1}, make([]int, 5)
		ok(c.Alltoallv(ints(0, c.Rank()+1), coll.Layout{Counts: ones, Displacements: ones},
			datatype.Of(result), coll.Layout{Counts: ones, Displacements: []int{4, 2, 0}}))
		equal(result, []int{3, 0, 2, 0, 1})
	})
}

func TestTypesWithOneSignature(t *testing.T) {
	type particle struct {
		Kind int8
		Mass float64
	}
	succeeds(t, 3, func(c *coll.Comm) {
		// Rows arrive as the columns of a matrix.
		r, matrix := int32(c.Rank()), make([]int32, 6)
		columns := over(matrix, "resized(vector(2,1,3,int32),0,4)", 3)
		ok(c.Allgather(datatype.Of([]int32{r, 10 + r}), columns))
		equal(matrix, []int32{0, 1, 2, 10, 11, 12})

		// Each rank has its own layout of the sum, and segments cut through them.
		total := make([]int32, 3)
		layouts, want := []string{"contiguous(2,int32)", "vector(2,1,2,int32)", "indexed([1,1],[2,1],int32)"}, [][]int32{{3, 33, 0}, {3, 0, 33}, {0, 33, 3}}
		ok(c.Using(coll.Settings{SegmentBytes: 4}).Allreduce(datatype.Of([]int32{r, 10 + r}), over(total, layouts[r], 1), datatype.Sum))
		equal(total, want[r])

		// A padded struct passes through a rank that holds it without padding.
		particles := make([]particle, 2)
		buf := got(datatype.OfStructs(particles))
		switch r {
		case 0:
			copy(particles, []particle{{1, 0.5}, {2, 1.5}})
		case 1:
			buf = over(make([]byte, 18), "resized(struct([1,1],[0,1],[int8,float64]),0,9)", 2)
		}
		ok(c.Using(coll.Settings{Algorithm: "binomial", SegmentBytes: 5}).Bcast(buf, 0))
		if r != 1 {
			clear(particles)
		}
		ok(c.Bcast(buf, 1))
		equal(slices.Equal(particles, []particle{{1, 0.5}, {2, 1.5}}), r != 1)
	})
}

func TestExscanLeavesRankZerosBufferAlone(t *testing.T) {
	succeeds(t, 5, func(c *coll.Comm) {
		for _, entry := range coll.Catalogue() {
			if entry.Collective != "exscan" {
				continue
			}
			c := c.Using(coll.Settings{Algorithm: entry.Name})
			apart, inPlace := []int{-1}, []int{7}
			ok(c.Exscan(ints(7), datatype.Of(apart), datatype.Sum))
			ok(c.Exscan(coll.InPlace, datatype.Of(inPlace), datatype.Sum))
			if c.Rank() == 0 {
				equal([]int{apart[0], inPlace[0]}, []int{-1, 7})
			} else {
				equal([]int{apart[0], inPlace[0]}, []int{7 * c.Rank(), 7 * c.Rank()})
			}
		}
	})
}
