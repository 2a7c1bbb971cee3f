package formula

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"strings"
	"unicode"
)

// Limits, which keep compiling quick and a move's cost bounded.
const (
	MaxDefinitions = 200
	MaxName        = 40   // characters
	MaxText        = 1000 // characters in an expression
	MaxDepth       = 100  // of brackets, calls and signs within one expression
	MaxSteps       = 5000 // in all the programs
	MaxValue       = 1 << 24
	MaxUnit        = 10_000 // the greatest denominator
)

// Definition is a name and its expression.
type Definition struct {
	Name, Text string
	// Line and Column are where Text begins in a file, from 1, or 0 if it is from none.
	Line, Column int
}

// Error is a mistake in a definition.
type Error struct {
	Definition
	Offset int // into Text; negative for the name
	Cause  string
}

func (e *Error) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("line %d, column %d: %s", e.Line, max(e.Column+e.Offset, 1), e.Cause)
	}
	return fmt.Sprintf("formula %.40q, column %d: %s", e.Name, max(e.Offset, 0)+1, e.Cause)
}

// mistake returns an error at an offset into the expression.
func (d Definition) mistake(offset int, format string, args ...any) *Error {
	return &Error{Definition: d, Offset: offset, Cause: fmt.Sprintf(format, args...)}
}

// mistakeInName returns an error at the start of the line.
func (d Definition) mistakeInName(format string, args ...any) *Error {
	return d.mistake(-d.Column, format, args...)
}

// Split reads a file of "name = expression" lines with # comments.
func Split(text string) (list []Definition, err error) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		code, _, _ := strings.Cut(line, "#")
		if strings.TrimSpace(code) == "" {
			continue
		}
		name, expression, found := strings.Cut(code, "=")
		expression = strings.TrimLeftFunc(expression, unicode.IsSpace)
		d := Definition{
			Name:   strings.TrimSpace(name),
			Text:   strings.TrimSpace(expression),
			Line:   number,
			Column: len(code) - len(expression) + 1,
		}
		if !found {
			return nil, d.mistakeInName("write name = expression, all on one line")
		}
		list = append(list, d)
	}
	return list, nil
}

var (
	validName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	decimal   = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?$`)
)

// instead says what to write for the operators of other languages.
var instead = []struct{ wrong, right string }{
	{wrong: "**", right: "pow(a, b)"},
	{wrong: "^", right: "pow(a, b)"},
	{wrong: "~", right: "!"},
	{wrong: "&&", right: "&"},
	{wrong: "||", right: "|"},
	{wrong: "//", right: "/ to divide, or # to begin a comment"},
	{wrong: "/*", right: "# to begin a comment"},
	{wrong: "<-", right: "< -, with a space"},
	{wrong: "--", right: "- -, with a space"},
	{wrong: "++", right: "+"},
	{wrong: "===", right: "=="},
	{wrong: "and", right: "&, with brackets around each comparison"},
	{wrong: "or", right: "|, with brackets around each comparison"},
	{wrong: "not", right: "!"},
}

// parserWords rewords the parser's messages, which speak of a Go file.
var parserWords = strings.NewReplacer(
	"'EOF'", "the end of the line",
	"before newline", "or ')'",
	"newline", "the end of the line",
)

// parse reads an expression with Go's parser. A position in it is 1 + the offset into Text.
func (d Definition) parse() (ast.Expr, *Error) {
	if len(d.Text) > MaxText {
		return nil, d.mistake(MaxText,
			"the expression is longer than the limit of %d characters: split it with helpers", MaxText)
	}
	for i, r := range d.Text {
		if (r < ' ' || r > '~') && r != '\t' {
			return nil, d.mistake(i, "%q is not part of a formula: use plain ASCII, on one line", r)
		}
	}
	source, mistake := d.asGo()
	if mistake != nil {
		return nil, mistake
	}
	expr, err := parser.ParseExprFrom(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return nil, d.mistake(list[0].Pos.Offset, "%s", parserWords.Replace(list[0].Msg))
	}
	return expr, nil
}

// asGo returns the expression as Go's parser should see it, and refuses the operators of other languages.
func (d Definition) asGo() ([]byte, *Error) {
	source := []byte(d.Text)
	var tokens scanner.Scanner
	file := token.NewFileSet().AddFile("", 1, len(d.Text))
	tokens.Init(file, []byte(d.Text), nil, scanner.ScanComments)
	for {
		position, kind, word := tokens.Scan()
		if kind == token.EOF {
			return source, nil
		}
		offset := min(int(position)-1, len(source))
		for _, op := range instead {
			// A word has to match whole, since "order" is no "or". Signs may be several of Go's tokens.
			isSign := !validName.MatchString(op.wrong)
			if word == op.wrong || isSign && strings.HasPrefix(d.Text[offset:], op.wrong) {
				return nil, d.mistake(offset, "there is no %s: write %s", op.wrong, op.right)
			}
		}
		// Here a keyword such as "range" is a name like any other. Another first letter hides it from
		// the parser, and does no harm, since the compiler reads names from Text.
		if kind.IsKeyword() {
			source[offset] = 'K'
		}
	}
}
