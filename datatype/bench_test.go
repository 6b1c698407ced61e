package datatype_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/ranklab/ranklab/datatype"
)

func BenchmarkMakeMeasureAndSeekAHugeType(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		c := must(must(datatype.Vector(1e9, 1, 2, datatype.Int8)).Cursor(1))
		check(c.Seek(987654321))
		c.Next(math.MaxInt)
	}
}

func BenchmarkBytesOfARange(b *testing.B) {
	buffer := datatype.Of(make([]float64, 16))
	total := 0
	for range b.N { // b.Loop would keep each intermediate Buffer in memory
		data, _ := buffer.Range(8, 64).Bytes()
		total += len(data)
	}
	if total != 56*b.N {
		b.Fatal("the range has the wrong length")
	}
}

// BenchmarkContiguous times the two calls that collectives make, from their fixed cost to the speed of memory.
func BenchmarkContiguous(b *testing.B) {
	r := must(datatype.Sum.On(datatype.Float64))
	for _, size := range []int{8, 64, 1 << 10, 64 << 10, 1 << 20, 4 << 20, 16 << 20} {
		filled := func() datatype.Buffer { return datatype.Of(slices.Repeat([]float64{1}, size/8)) }
		dst, left, right := filled(), filled(), filled()
		b.Run(fmt.Sprint("apply/", size), func(b *testing.B) {
			b.SetBytes(int64(size))
			for range b.N {
				check(r.Apply(dst, left, right))
			}
		})
		b.Run(fmt.Sprint("copy/", size), func(b *testing.B) {
			b.SetBytes(int64(size))
			for range b.N {
				check(datatype.Copy(dst, left))
			}
		})
		b.Run(fmt.Sprint("builtin/", size), func(b *testing.B) {
			b.SetBytes(int64(size))
			to, _ := dst.Bytes()
			from, _ := left.Bytes()
			for range b.N {
				copy(to, from)
			}
		})
	}
}

// BenchmarkLayouts works on 256 KiB, which stays in the cache and so shows the cost of the loops.
func BenchmarkLayouts(b *testing.B) {
	for _, layout := range []struct{ name, expr string }{
		{"contiguous", "float64"},
		{"column", "vector(1024,1,2,float64)"},
		{"blocks", "vector(128,8,16,float64)"},
		{"fields", "struct([1,2],[0,16],[float64,float64])"},
		{"irregular", irregularType(256)},
	} {
		count := 256 << 10 / parse(b, layout.expr).Size()
		target, origin := must(datatype.Alloc(parse(b, layout.expr), count)), must(datatype.Alloc(parse(b, layout.expr), count))
		packed, r := make([]byte, target.Len()), must(datatype.Sum.On(target.Type()))
		run := func(name string, call func() error) {
			b.Run(layout.name+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(packed)))
				b.ReportAllocs()
				for b.Loop() {
					check(call())
				}
			})
		}
		run("pack", func() error { return origin.Pack(packed) })
		run("unpack", func() error { return target.Unpack(packed) })
		run("copy", func() error { return datatype.Copy(target, origin) })
		run("apply", func() error { return r.Apply(target, target, origin) })
		run("accumulate", func() error { return datatype.Accumulate(target, origin, datatype.Sum) })
	}
}
