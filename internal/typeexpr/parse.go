package typeexpr

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ranklab/ranklab/internal/names"
)

// MaxDepth is how many constructors may enclose a primitive.
const MaxDepth = 64

// mostTypes bounds the memory that a long text can make its reader allocate.
const mostTypes = 1 << 18

// ErrTooDeep refuses a nesting beyond MaxDepth.
var ErrTooDeep = fmt.Errorf("the type is nested more than %d levels deep", MaxDepth)

// An Error is a fault at a place in an expression.
type Error struct {
	Span
	Err error
}

func (e *Error) Error() string { return e.Err.Error() }

// Parse returns the syntax tree of text. Its errors are of type *Error.
func Parse(text string) (*Node, error) {
	p := parser{text: text}
	root := p.node(0)
	if rest := p.peek(); rest.Start < len(text) {
		p.unexpected(rest, "the end of the type")
	}
	if p.err != nil {
		return nil, p.err
	}
	return root, nil
}

// A parser keeps its first error and sees no more tokens after it.
type parser struct {
	text   string
	at     int
	types  int
	inside string // the constructor whose arguments are being read
	err    *Error
}

func (p *parser) node(depth int) *Node {
	word := p.word("a type")
	if p.err != nil {
		return nil
	}
	if p.types++; p.types > mostTypes {
		p.fail(word, fmt.Errorf("the expression names more than %d types", mostTypes))
		return nil
	}
	name, err := canonicalName(p.textOf(word))
	if err != nil {
		p.fail(word, err)
		return nil
	}
	n := &Node{Name: name, Span: word}
	if Params(name) == nil {
		return n
	}
	if depth == MaxDepth {
		p.fail(word, ErrTooDeep)
		return nil
	}
	outer := p.inside
	p.inside = name
	p.expect("(")
	for i, param := range Params(name) {
		if i > 0 {
			p.expect(",")
		}
		start := p.peek().Start
		p.argument(n, param.Kind, depth+1)
		n.Args = append(n.Args, Span{start, p.at})
	}
	p.expect(")")
	p.inside, n.End = outer, p.at
	return n
}

func (p *parser) argument(n *Node, kind Kind, depth int) {
	switch kind {
	case Number:
		n.Numbers = append(n.Numbers, p.number())
	case NumberList:
		var numbers []int
		p.list(func() { numbers = append(numbers, p.number()) })
		n.Lists = append(n.Lists, numbers)
	case Type:
		n.Types = append(n.Types, p.node(depth))
	case TypeList:
		p.list(func() { n.Types = append(n.Types, p.node(depth)) })
	case Order:
		word := p.word("c or fortran")
		order := strings.TrimPrefix(names.Fold(p.textOf(word)), "order_")
		if n.Fortran = order == "fortran"; !n.Fortran && order != "c" {
			p.unexpected(word, "c or fortran")
		}
	}
}

func (p *parser) list(item func()) {
	p.expect("[")
	if p.accept("]") {
		return
	}
	item()
	for p.accept(",") {
		item()
	}
	if !p.accept("]") {
		p.unexpected(p.peek(), `"," or "]"`)
	}
}

func (p *parser) number() int {
	word := p.word("a whole number")
	n, err := strconv.Atoi(p.textOf(word))
	if errors.Is(err, strconv.ErrRange) {
		p.fail(word, fmt.Errorf("the number %s overflows %d bits", names.Quote(p.textOf(word)), strconv.IntSize))
	} else if err != nil {
		p.unexpected(word, "a whole number")
	}
	return n
}

func (p *parser) word(wanted string) Span {
	token := p.peek()
	if token.Start == token.End || !inWord(p.text[token.Start]) {
		p.unexpected(token, wanted)
	}
	p.at = token.End
	return token
}

func (p *parser) expect(mark string) {
	if !p.accept(mark) {
		p.unexpected(p.peek(), strconv.Quote(mark))
	}
}

func (p *parser) accept(mark string) bool {
	token := p.peek()
	if p.textOf(token) != mark {
		return false
	}
	p.at = token.End
	return true
}

// peek finds the next token: a word, any other one character, or nothing at the end.
func (p *parser) peek() Span {
	if p.err != nil {
		return Span{len(p.text), len(p.text)}
	}
	start := len(p.text) - len(strings.TrimLeftFunc(p.text[p.at:], unicode.IsSpace))
	end := start
	for end < len(p.text) && inWord(p.text[end]) {
		end++
	}
	if end == start {
		_, width := utf8.DecodeRuneInString(p.text[start:])
		end += width
	}
	return Span{start, end}
}

// inWord admits signs and points, so that -3 is one token and 1.5 is refused whole.
func inWord(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' ||
		c == '_' || c == '-' || c == '+' || c == '.'
}

func (p *parser) textOf(s Span) string { return p.text[s.Start:s.End] }

func (p *parser) unexpected(token Span, wanted string) {
	found, where := "nothing more", ""
	if token.End > token.Start {
		found = names.Quote(p.textOf(token))
	}
	if p.inside != "" {
		where = " in " + Usage(p.inside)
	}
	p.fail(token, fmt.Errorf("expected %s%s but found %s", wanted, where, found))
}

func (p *parser) fail(at Span, err error) {
	if p.err == nil {
		p.err = &Error{at, err}
	}
}
