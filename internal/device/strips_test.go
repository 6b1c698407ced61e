package device

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/ranklab/ranklab/datatype"
)

func TestStripsCopyWhatPackDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, layout := range []string{
		"int32", "float64_int", "vector(5,2,3,int16)", "hvector(3,1,-8,int32)", "hvector(3,2,2,int16)", "resized(int32,0,-8)", "resized(int32,0,0)",
		"indexed([2,1,2,2],[9,0,3,6],int8)", "resized(hindexed([1,1],[16,4],int32),0,4)", "vector(2,1,3,vector(3,1,2,int8))",
	} {
		element, err := datatype.Parse(layout)
		if err != nil {
			t.Fatal(err)
		}
		for range 200 {
			whole, _ := datatype.Alloc(element, 1+random.IntN(9))
			memory, _ := whole.Memory()
			for i := range memory {
				memory[i] = byte(1 + random.IntN(255))
			}
			cut := random.IntN(whole.Len() + 1)
			parts := []datatype.Buffer{whole.Range(random.IntN(cut+1), cut), whole.Range(cut+random.IntN(3), whole.Len())}
			got, want := make([]byte, whole.Len()), make([]byte, whole.Len())
			var strips []Strip
			for i, part := range parts {
				strips = AppendStrips(strips, part, i*parts[0].Len())
				_ = part.Pack(want[i*parts[0].Len():])
			}
			for _, s := range strips {
				if s.Rows > 1 && min(s.DevicePitch, s.PinnedPitch) < s.Width {
					t.Fatalf("%s: a driver refuses %+v", layout, s)
				}
				for i := range s.Rows {
					copy(got[s.Row(i).Pinned:], memory[s.Row(i).Device-Address(memory):][:s.Width])
				}
			}
			if !bytes.Equal(got, want) {
				t.Fatalf("%s by %+v:\n got %v\nwant %v", layout, strips, got, want)
			}
		}
	}
}
