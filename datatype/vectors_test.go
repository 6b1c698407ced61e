package datatype_test

import (
	"math"
	"slices"
	"testing"

	"github.com/ranklab/ranklab/datatype"
	"github.com/ranklab/ranklab/internal/vectors"
)

func parse(t testing.TB, expr string) *datatype.Type {
	t.Helper()
	parsed, err := datatype.Parse(expr)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestRecordedLayouts(t *testing.T) {
	type layout struct {
		Type                    string
		Count, Size, LB, Extent int
		TrueLB                  int `json:"true_lb"`
		TrueExtent              int `json:"true_extent"`
		Runs                    [][2]int
	}
	vectors.Each(t, "datatypes.jsonl", func(t *testing.T, want layout) {
		typ := parse(t, want.Type)
		if typ.String() != want.Type {
			t.Errorf("%s prints as %s", want.Type, typ)
		}
		measured := [...]int{typ.Size(), typ.LowerBound(), typ.Extent(), typ.TrueLowerBound(), typ.TrueExtent()}
		if recorded := [...]int{want.Size, want.LB, want.Extent, want.TrueLB, want.TrueExtent}; measured != recorded {
			t.Errorf("%s has size and bounds %v, want %v", typ, measured, recorded)
		}
		c, err := typ.Cursor(want.Count)
		if err != nil {
			t.Fatal(err)
		}
		var runs [][2]int
		for c.Remaining() > 0 {
			run, _ := c.Next(math.MaxInt)
			runs = append(runs, [2]int{run.Offset, run.Len})
		}
		if !slices.Equal(runs, want.Runs) {
			t.Errorf("%d × %s has runs %v, want %v", want.Count, typ, runs, want.Runs)
		}
	})
}
