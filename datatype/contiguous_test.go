package datatype

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLongCopiesMatchCopyEvenWhereTheyOverlap(t *testing.T) {
	for _, n := range []int{pieceBytes, 2*pieceBytes + 3, streamCopyBytes + 5} {
		before := make([]byte, 2*n+2)
		_, _ = rand.NewChaCha8([32]byte{}).Read(before)
		for _, at := range []struct{ dst, src int }{{1, n + 1}, {n + 1, 1}, {1, 1}, {1, 2}, {2, 1}, {n, 1}, {1, n}} {
			got, want := slices.Clone(before), slices.Clone(before)
			copy(want[at.dst:][:n], want[at.src:])
			if err := Copy(Of(got[at.dst:][:n]), Of(got[at.src:][:n])); err != nil || !bytes.Equal(got, want) {
				t.Errorf("copying %d bytes from %d to %d differs from copy (error %v)", n, at.src, at.dst, err)
			}
		}
	}
}

func TestApplyAndCopyKeepToTheirRangesAndDoNotAllocate(t *testing.T) {
	shifted, _ := Hindexed([]int{1}, []int{8}, Int64) // dense, with its data past its origin
	r, _ := Sum.On(shifted)
	for _, count := range []int{1, 37, pieceBytes / 8, pieceBytes/8 + 1} {
		// The rows of the matrix are left, right, their sum and a copy of left, between zeros.
		got, want := make([]int64, 4*(count+3)), make([]int64, 4*(count+3))
		var rows [4]Buffer
		for row := range rows {
			whole, err := Over(got, row*(count+3), shifted, count+2)
			if err != nil {
				t.Fatal(err)
			}
			rows[row] = whole.Range(8, 8+8*count)
			for i := range count {
				want[row*(count+3)+2+i] = int64(i+1) * [4]int64{2, 5, 7, 2}[row]
			}
		}
		copy(got, want[:2*(count+3)])
		allocations := testing.AllocsPerRun(3, func() {
			if r.Apply(rows[2], rows[0], rows[1]) != nil || Copy(rows[3], rows[0]) != nil {
				t.Fatal("buffers of one length were refused")
			}
		})
		if allocations != 0 || !slices.Equal(got, want) {
			t.Errorf("%d values: %v allocations, and the results are right: %t", count, allocations, slices.Equal(got, want))
		}
	}
}
