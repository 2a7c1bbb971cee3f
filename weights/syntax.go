package weights

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file reads "name = value" text into a tree. It takes what JSON, TOML,
// simple YAML and constants in source code have in common, and is lenient about
// quotes, commas and comments. No library reads all of those, or reports a key
// that is given twice.

// Limits that keep absurd files cheap to refuse.
const (
	maxDepth      = 32
	maxNodes      = 1 << 21
	maxStatements = 10_000
	maxColumns    = 10_000
)

// node is a word or quoted text, a list, or an object.
type node struct {
	line   int
	key    string // if its parent is an object
	text   string
	nested bool
	keyed  bool // an object, not a list
	items  []*node
}

type parser struct {
	rest       string
	line       int
	nodes      int
	statements int
}

func (p *parser) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %s", p.line, fmt.Sprintf(format, args...))
}

func (p *parser) take(n int) string {
	taken := p.rest[:n]
	p.rest, p.line = p.rest[n:], p.line+strings.Count(taken, "\n")
	return taken
}

// takeUntil takes the text before the first of the given characters.
func (p *parser) takeUntil(stops string) string {
	if i := strings.IndexAny(p.rest, stops); i >= 0 {
		return p.take(i)
	}
	return p.take(len(p.rest))
}

func (p *parser) at(chars string) bool {
	return p.rest != "" && strings.IndexByte(chars, p.rest[0]) >= 0
}

func (p *parser) skip(chars string) { p.take(len(p.rest) - len(strings.TrimLeft(p.rest, chars))) }

// withoutComments blanks out comments, but keeps the line ends and quoted text.
func withoutComments(text string) string {
	var out strings.Builder
	for p := (parser{rest: text}); p.rest != ""; {
		out.WriteString(p.takeUntil("\"'#/"))
		switch rest := p.rest; {
		case rest == "":
		case strings.HasPrefix(rest, "#define "):
			p.take(len("#define "))
		case rest[0] == '#' && !spreadsheetError.MatchString(rest), strings.HasPrefix(rest, "//"):
			p.takeUntil("\n")
		case strings.HasPrefix(rest, "/*"), strings.HasPrefix(rest, `"""`):
			end := map[byte]string{'/': "*/", '"': `"""`}[rest[0]]
			comment, after, _ := strings.Cut(rest[len(end):], end)
			out.WriteString(" " + strings.Repeat("\n", strings.Count(comment, "\n")))
			p.rest = after
		default:
			out.WriteString(p.take(max(1, quotedLength(rest))))
		}
	}
	return out.String()
}

var spreadsheetError = regexp.MustCompile(`^#(N/A|VALUE!|DIV/0!|REF!|NUM!|NAME\?)`)

// quotedLength returns the length of the quoted text that starts s, or 0.
func quotedLength(s string) int {
	for i := 1; i < min(len(s), 4096) && s[i] != '\n' && (s[0] == '"' || s[0] == '\''); i++ {
		if s[i] == s[0] {
			return i + 1
		}
		if s[i] == '\\' {
			i++
		}
	}
	return 0
}

func unquote(s string) string {
	if s = strings.TrimSpace(s); s == "" || quotedLength(s) != len(s) {
		return s
	}
	if text, ok := jsonString(s); ok {
		return text
	}
	if text, err := strconv.Unquote(s); err == nil {
		return text
	}
	return s[1 : len(s)-1]
}

// value reads a word, quoted text, or anything in brackets.
func (p *parser) value(depth int) (*node, error) {
	if p.nodes++; p.nodes > maxNodes {
		return nil, p.errorf("the file has more than %d values", maxNodes)
	}
	n := &node{line: p.line}
	switch length := quotedLength(p.rest); {
	case length > 0:
		n.text = unquote(p.take(length))
	case p.at("{[("):
		return n, p.bracketed(n, depth+1)
	default:
		word := p.takeUntil(",;:={}[]() \t\n")
		if word == "" {
			return nil, p.errorf("a value is missing before %.20q", p.rest)
		}
		if !p.at("(") {
			n.text = word
			break
		}
		// A call, such as np.float64(0.5) or array([1, 2], dtype=float), stands for its first argument.
		if err := p.bracketed(n, depth+1); err != nil {
			return nil, err
		}
		if len(n.items) > 0 && n.items[0].key == "" && (len(n.items) == 1 || n.items[1].key != "") {
			return n.items[0], nil
		}
	}
	return n, nil
}

func (p *parser) bracketed(n *node, depth int) error {
	if depth > maxDepth {
		return p.errorf("the file is nested more than %d deep", maxDepth)
	}
	open := p.take(1)
	closer := string(")]}"[strings.Index("([{", open)])
	n.nested = true
	for p.skip(",; \t\n"); !p.at(closer); p.skip(",; \t\n") {
		if p.rest == "" {
			return p.errorf("the file ends before the %s of line %d is closed", open, n.line)
		}
		item, err := p.value(depth)
		if err != nil {
			return err
		}
		if p.skip(" \t\n"); p.at(":=") && !item.nested {
			key := item.text
			p.skip(":=> \t\n")
			if item, err = p.value(depth); err != nil {
				return err
			}
			item.key, n.keyed = key, true
		}
		n.items = append(n.items, item)
	}
	p.take(1)
	return nil
}

var (
	section = regexp.MustCompile(`^\[([A-Za-z_][\w .-]*)\] *(?:\n|$)`)
	// A statement's left side: a key, or a declaration with a type before or after the name.
	leftSide = regexp.MustCompile(`^("[^"\n]*"|'[^'\n]*'|[^=:\n"']+)(?::[ \t]*[A-Za-z][\w\[\], .]*=|:=|[=:])`)
	keywords = strings.Fields("const constexpr var let val static final public private export inline pub " +
		"double float float32 float64 int char auto def")
)

// parseTree reads a whole file of brackets or of statements, without comments.
func parseTree(text string) (*node, error) {
	p := &parser{rest: text, line: 1}
	if p.skip(" \t\n"); p.at("{[(") && !section.MatchString(p.rest) {
		root, err := p.value(0)
		if p.skip("; \t\n"); err == nil && p.rest != "" {
			err = p.errorf("there is more after the end, %.20q: keep one set of weights in a file", p.rest)
		}
		return root, err
	}
	p = &parser{rest: text, line: 1}
	type scope struct {
		*node
		indent int // of its heading; -1 for a section
	}
	scopes := []scope{{&node{line: 1, nested: true, keyed: true}, -2}}
	for p.skip("\n"); p.rest != ""; p.skip("\n") {
		indent := len(p.rest) - len(strings.TrimLeft(p.rest, " \t"))
		if p.skip(" \t"); p.at("\n") {
			continue
		}
		if p.statements++; p.statements > maxStatements {
			return nil, p.errorf("the file has more than %d statements, far more than there are features", maxStatements)
		}
		n, bullet := &node{line: p.line, nested: true, keyed: true}, strings.HasPrefix(p.rest, "- ")
		if bullet {
			p.take(2)
			indent++
		}
		if m := section.FindStringSubmatch(p.rest); m != nil {
			p.take(len(m[0]))
			n.key, indent, scopes = m[1], -1, scopes[:1]
		} else {
			var err error
			if n, err = p.statement(bullet); err != nil {
				return nil, err
			}
		}
		if n == nil {
			continue
		}
		for indent <= scopes[len(scopes)-1].indent {
			scopes = scopes[:len(scopes)-1]
		}
		parent := scopes[len(scopes)-1]
		parent.items, parent.keyed = append(parent.items, n), parent.keyed && n.key != ""
		if n.keyed && n.items == nil {
			scopes = append(scopes, scope{n, indent})
		}
		if len(scopes) > maxDepth {
			return nil, p.errorf("the file is nested more than %d deep", maxDepth)
		}
	}
	return scopes[0].node, nil
}

// statement reads "key = value". A key with no value opens an object, and a
// line that states nothing gives nil.
func (p *parser) statement(bullet bool) (n *node, err error) {
	n = &node{line: p.line}
	m := leftSide.FindStringSubmatch(p.rest[:min(len(p.rest), 300)])
	if m == nil {
		line := strings.TrimSpace(p.takeUntil("\n"))
		name, number := splitLast(line)
		if _, err := parseNumber(number); bullet {
			n.text = unquote(line)
		} else if err == nil || isFeature(name) || isFeature(line) {
			n.key, n.text = name, number
		} else {
			return nil, nil
		}
		return n, nil
	}
	p.take(len(m[0]))
	p.skip(" \t")
	start := p.rest[:min(len(p.rest), 300)]
	start, _, _ = strings.Cut(start, "\n")
	// A type may stand before the brackets, as in map[string]float64{.
	if brace := strings.IndexByte(start, '{'); brace > 0 && !strings.ContainsAny(start[:brace], "\"',;(") && !strings.HasPrefix(start, "[{") {
		p.take(brace)
	}
	switch {
	case start == "":
		n.nested, n.keyed = true, true
	case p.at("{[(\"'") || call.MatchString(start):
		n, err = p.value(0)
	default:
		rest := p.rest[:min(len(p.rest), 300)]
		if next := nextStatement.FindStringIndex(rest); next != nil && !strings.Contains(rest[:next[0]], "\n") {
			n.text = p.take(next[0])
		} else {
			n.text = p.takeUntil(";\n")
		}
		n.text = strings.TrimRight(n.text, ", \t")
	}
	if err != nil {
		return nil, err
	}
	n.key = keyOf(m[1])
	p.skip(",; \t")
	return n, nil
}

var (
	call          = regexp.MustCompile(`^[A-Za-z][\w.]*\(`)
	nextStatement = regexp.MustCompile(`[,;]? *[,; ][A-Za-z_]\w* *[=:]`)
)

// keyOf returns the name in a statement's left side.
func keyOf(left string) string {
	if left = strings.TrimSpace(left); quotedLength(left) > 0 {
		return unquote(left)
	}
	left, _, _ = strings.Cut(left, "[")
	words := slices.DeleteFunc(strings.Fields(left), func(w string) bool { return slices.Contains(keywords, w) })
	left = strings.Join(words, " ")
	return left[strings.LastIndex(left, ".")+1:]
}

// splitLast cuts a line before its last word.
func splitLast(line string) (start, last string) {
	i := strings.LastIndexAny(line, " \t")
	if i < 0 {
		return line, ""
	}
	return strings.TrimSpace(line[:i]), line[i+1:]
}

var errNoWeights = errors.New("no weights found: expected names with numbers, such as {\"holes\": -4} or holes = -4")
