package datatype_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/ranklab/ranklab/datatype"
)

func TestATypeTravelsAmongOtherBytes(t *testing.T) {
	displacements := make([]int, 200000) // its expression is too long for Parse
	for i := range displacements {
		displacements[i] = 3*i + i%2
	}
	for _, sent := range []*datatype.Type{parse(t, paddedStruct), must(datatype.IndexedBlock(1, displacements, datatype.Int8))} {
		message := append(must(sent.AppendBinary([]byte("head"))), "tail"...)
		got, rest, err := datatype.Decode(message[len("head"):])
		if err != nil || got.String() != sent.String() || string(rest) != "tail" {
			t.Errorf("%.60s arrives as %.60s before %q, with the error %v", sent, got, rest, err)
		}
	}
}

func encoded(expr string) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte{1}, uint32(len(expr))), expr...)
}

func TestDamagedTravellersAreRefused(t *testing.T) {
	refuse := func(data []byte, words string) {
		t.Helper()
		_, _, err := datatype.Decode(data)
		wantError(t, err, words)
	}
	whole := encoded(paddedStruct)
	for n := range whole {
		refuse(whole[:n], "cut short")
	}
	refuse([]byte{2, 0, 0, 0, 0}, "version 2")
	refuse([]byte{1, 255, 255, 255, 255}, "at most 16 MiB")
	refuse(encoded("vector(1,-1,1,int8)"), "must not be negative")
	refuse(encoded("struct([],[],["+strings.Repeat("int8,", 1<<18)+"int8])"), "names more than")
}
