package typeexpr

import (
	"maps"
	"slices"
	"strings"

	"github.com/ranklab/ranklab/internal/names"
)

// A Kind is what may be written as an argument.
type Kind int

// The kinds of argument.
const (
	Number Kind = iota
	NumberList
	Type
	TypeList
	Order
)

// A Param is one parameter of a constructor.
type Param struct {
	Name string
	Kind Kind
}

var constructors = map[string][]Param{
	"contiguous":     {{"count", Number}, {"type", Type}},
	"vector":         {{"count", Number}, {"blocklen", Number}, {"stride", Number}, {"type", Type}},
	"hvector":        {{"count", Number}, {"blocklen", Number}, {"bytes", Number}, {"type", Type}},
	"indexed":        {{"[lens]", NumberList}, {"[displs]", NumberList}, {"type", Type}},
	"hindexed":       {{"[lens]", NumberList}, {"[bytes]", NumberList}, {"type", Type}},
	"indexed_block":  {{"len", Number}, {"[displs]", NumberList}, {"type", Type}},
	"hindexed_block": {{"len", Number}, {"[bytes]", NumberList}, {"type", Type}},
	"struct":         {{"[lens]", NumberList}, {"[bytes]", NumberList}, {"[types]", TypeList}},
	"resized":        {{"type", Type}, {"lb", Number}, {"extent", Number}},
	"subarray": {
		{"[sizes]", NumberList}, {"[subsizes]", NumberList}, {"[starts]", NumberList},
		{"c|fortran", Order}, {"type", Type},
	},
}

// primitives gives each primitive's other names, its name in MPI first. C's
// types have their sizes on 64-bit Linux.
var primitives = map[string][]string{
	"int8":        {"int8_t", "char", "signed_char", "integer1"},
	"int16":       {"int16_t", "short", "integer2"},
	"int32":       {"int32_t", "int", "integer", "integer4"},
	"int64":       {"int64_t", "long", "long_long", "long_long_int", "integer8", "aint", "offset"},
	"uint8":       {"uint8_t", "unsigned_char"},
	"uint16":      {"uint16_t", "unsigned_short"},
	"uint32":      {"uint32_t", "unsigned", "unsigned_int"},
	"uint64":      {"uint64_t", "unsigned_long", "unsigned_long_long"},
	"float32":     {"float", "real", "real4"},
	"float64":     {"double", "double_precision", "real8"},
	"byte":        {"byte", "packed"},
	"float64_int": {"double_int"},
	"int32_int":   {"2int", "2integer"},
}

// Params returns a constructor's parameters, or nil for a primitive.
func Params(name string) []Param { return constructors[name] }

// Usage shows how a constructor is written, as in "contiguous(count,type)".
func Usage(name string) string {
	var params []string
	for _, param := range Params(name) {
		params = append(params, param.Name)
	}
	return name + "(" + strings.Join(params, ",") + ")"
}

// canonicalName resolves a word in any accepted spelling.
func canonicalName(word string) (string, error) {
	if constructors[word] != nil || primitives[word] != nil {
		return word, nil
	}
	folded := names.Fold(word)
	if call := strings.TrimPrefix(strings.TrimPrefix(folded, "type_"), "create_"); constructors[call] != nil {
		return call, nil
	}
	for name, aliases := range primitives {
		if folded == name || slices.Contains(aliases, folded) {
			return name, nil
		}
	}
	_, err := names.Find("type", word, knownNames())
	return "", err
}

// knownNames puts our own names first, as the earlier of two equally near names is offered.
func knownNames() []string {
	own := slices.Sorted(maps.Keys(primitives))
	known := slices.Concat(own, slices.Sorted(maps.Keys(constructors)))
	for _, name := range own {
		known = append(known, primitives[name]...)
	}
	return known
}
