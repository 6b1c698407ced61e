package script

import (
	"fmt"
	"strings"
)

// pythonHabits are what Python has and Starlark lacks, by a sign of each in the
// line that wouldn't parse.
var pythonHabits = [][2]string{
	{" is ", "Starlark has no `is`; write `== None` or `!= None`"},
	{"**", "Starlark has no `**`; write `1 << k` for a power of two"},
	{" import ", "a script can't import; `comm` has all that it needs"},
	{`(f"`, `Starlark has no f-strings; write "rank %d" % comm.rank`},
	{`(f'`, `Starlark has no f-strings; write "rank %d" % comm.rank`},
	{" assert ", "Starlark has no `assert`; write `if …: fail(\"why\")`"},
	{" raise ", "Starlark has no `raise`; write `fail(\"why\")`"},
	{" try:", "Starlark has no `try`"},
	{" class ", "Starlark has no classes; use a dict or a tuple"},
	{" del ", "Starlark has no `del`; use `pop`"},
	{" global ", "Starlark has no `global`; return the value, or keep it in a list"},
	{" nonlocal ", "Starlark has no `nonlocal`; return the value, or keep it in a list"},
}

func explainSyntax(complaint, line string) string {
	code, _, _ := strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), "#")
	switch {
	case strings.HasPrefix(complaint, "undefined: "):
		name, suggestion, _ := strings.Cut(strings.TrimPrefix(complaint, "undefined: "), " ")
		if name == "rank" || name == "size" {
			suggestion = "(did you mean comm." + name + "?)"
		}
		return strings.TrimSpace(fmt.Sprintf("`%s` is not defined %s", name, suggestion))
	case strings.Contains(complaint, "does not associate with"):
		return "Starlark can't chain comparisons; write `a < b and b < c`"
	case strings.HasPrefix(complaint, "got for,"):
		return "Starlark has no generators; put [ ] round the loop to make a list"
	case strings.Contains(complaint, "SliceExpr") || strings.Contains(complaint, "assign to slice"):
		return "Starlark can't assign to a slice; write `x = x[:lo] + part + x[hi:]`"
	case strings.HasSuffix(complaint, "want indent"):
		return "this line must be indented, since the one before ends in a colon"
	case strings.HasPrefix(complaint, "got indent"), strings.HasPrefix(complaint, "unindent"):
		return "this line's indentation doesn't match the lines above it"
	case strings.HasPrefix(complaint, "got newline, want ':'"):
		return "a colon is missing at the end of the line"
	}
	for _, habit := range pythonHabits {
		if strings.Contains(code, habit[0]) {
			return habit[1]
		}
	}
	return strings.Replace(strings.Replace(complaint, "got ", "found ", 1), ", want ", " where Starlark expects ", 1)
}

// explainError adds advice to the interpreter's complaint.
func explainError(complaint string) string {
	complaint = Shorten(strings.ReplaceAll(complaint, "builtin_function_or_method", "function"))
	switch binary := strings.HasPrefix(complaint, "unknown binary op"); {
	case binary && strings.Contains(complaint, "list + element"), binary && strings.Contains(complaint, "element + list"):
		return complaint + "; x[i] is one element, and x[i:i+1] a list of it"
	case strings.Contains(complaint, "element") && (binary || strings.HasSuffix(complaint, "not implemented")):
		return complaint + "; elements are opaque, and only comm.op combines them"
	case strings.Contains(complaint, "got float, want int"):
		return complaint + "; `/` gives a float, and `//` a whole number"
	case strings.HasPrefix(complaint, "the rank to send to: got list"):
		return complaint + "; the data comes first, and then the rank"
	case complaint == "invalid call of non-function (int)":
		return complaint + "; a number, such as comm.rank or comm.size, takes no ( ) after it"
	case strings.Contains(complaint, "NoneType") || strings.HasPrefix(complaint, "comm.op") && strings.Contains(complaint, "None"):
		return complaint + "; something there is still None, which is also what a send returns"
	}
	return complaint
}
