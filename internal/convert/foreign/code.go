package foreign

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// This file turns the tokens of source code, TOML or INI into a tree: names with values, brackets and blocks.

var (
	// heading is "[name]" or "[[name]]", which begins a section of a TOML or INI file.
	heading = regexp.MustCompile(`^\[\[?("?[\pL_][\w ."-]*)\]\]?$`)
	// blockName is the last word before any brackets, which names a class or a function.
	blockName = regexp.MustCompile(`^[^({]*?([\pL_][\pL\d_]*)\W*?(?:[({]|$)`)
	// declared is a type or a keyword before a name, or a type after it, as Go has.
	declared = regexp.MustCompile(`(?i)^.*\b(const|var|let|val|local|final|double|float|int|char|auto)[][]* +|^.*> |` +
		` +(float|int)\d*$`)
	isType = regexp.MustCompile(`(?i)^(float|double|number|int|str|bool|real|f\d\d)\d*$|[\[<]`)
	// member is a name with its owner, as in self.holes or w["holes"].
	member = regexp.MustCompile(`^(?:(.*)(?:\.|->|::)([^.\]]+)\]?|(.*)\[(.*)\])$`)
	// collects matches a function that only collects its arguments, a constructor, or no function at all.
	collects = regexp.MustCompile(`(^|[.: ])((?i:(as)?array|tensor|list|tuple|dict|c|of|from|freeze|put|set|add|` +
		`insert|\w*Of|asList|new|const|var|return)|[A-Z]\w*(<.*>)?)?$`)
	// These match from a number's last digit: a decimal comma, and the space in a list that NumPy has printed.
	commaInNumber = regexp.MustCompile(`^\d,\d`)
	spaceInList   = regexp.MustCompile(`^[\d.]\s+-?\d`)
)

// codeParser takes tokens from the front of a text.
type codeParser struct {
	lexed
	tokens     []token
	isUnclosed bool // the text ended inside brackets
	known      func(key string) bool
}

// parseCode returns the tree of a text. In an excerpt, brackets need not match.
func (r *reader) parseCode(code lexed, isExcerpt bool) (*node, error) {
	p := codeParser{lexed: code, tokens: code.tokenize(), known: r.known}
	if err := checkDepth(code.masked); err != nil {
		return nil, err
	}
	root := p.block(-1, "")
	if !isExcerpt && (p.isUnclosed || len(p.tokens) > 0) {
		return nil, errors.New("the file's brackets are not all opened and closed")
	}
	for len(p.tokens) > 0 { // past a bracket that was opened before the excerpt
		p.next()
		root.add(p.block(-1, "").items...)
	}
	return root, nil
}

func (p *codeParser) next() token {
	t := p.tokens[0]
	p.tokens = p.tokens[1:]
	return t
}

// block reads the statements that are indented further than a column, up to the end of the brackets that they are in.
func (p *codeParser) block(column int, bracket string) *node {
	root := group("")
	sections := map[string]*node{}
	owners := map[string]*node{"": root} // the group of each thing that names belong to, in this section
	for len(p.tokens) > 0 && !p.tokens[0].closes() && p.tokens[0].column > column {
		statement := p.statement(bracket)
		if len(statement) == 0 {
			continue
		}
		last := len(statement) - 1
		if match := heading.FindStringSubmatch(p.textOf(statement...)); match != nil && bracket == "" {
			dot := strings.LastIndex(match[1], ".") // [a.b] lies in the latest [a]
			sections[match[1]] = group(match[1][dot+1:])
			cmp.Or(sections[match[1][:max(dot, 0)]], root).add(sections[match[1]])
			owners = map[string]*node{"": sections[match[1]]}
		} else if last > 0 && statement[last].is(":") && len(p.tokens) > 0 && p.tokens[0].column > statement[0].column {
			inner := p.block(statement[0].column, bracket) // as Python and YAML write one
			owners[""].add(p.value("", statement[:last])...)
			owners[""].add(p.asBlock(inner, statement))
		} else {
			owner, key, value := p.split(statement)
			if owners[owner] == nil {
				owners[owner] = group(owner)
				owners[""].add(owners[owner])
			}
			owners[owner].add(p.value(key, value)...)
		}
	}
	return root
}

// asBlock makes a group the body of the class or the function that a statement begins.
func (p *codeParser) asBlock(body *node, statement []token) *node {
	if match := blockName.FindStringSubmatch(prefix(p.textOf(statement...), maxItems)); match != nil {
		body.key = match[1]
	}
	body.isBlock = true
	return body
}

// statement reads up to a comma, a semicolon or the end of a line. A pair of brackets becomes one token.
func (p *codeParser) statement(bracket string) []token {
	var statement []token
	for len(p.tokens) > 0 && !p.tokens[0].closes() && !p.ends(statement, bracket) {
		t := p.next()
		isDecimal := p.plain && bracket == "" && commaInNumber.MatchString(p.masked[max(t.start-1, 0):])
		if t.is(";") || t.is(",") && !isDecimal {
			break
		}
		if t.opens() {
			t.content = p.block(-1, t.text)
			t.end = len(p.source)
			p.isUnclosed = len(p.tokens) == 0
			if !p.isUnclosed {
				t.end = p.next().end
			}
		}
		statement = append(statement, t)
	}
	return statement
}

// ends reports whether the next token begins a new statement, though no comma or semicolon stands before it.
func (p *codeParser) ends(statement []token, bracket string) bool {
	if len(statement) == 0 {
		return false
	}
	last, next := statement[len(statement)-1], p.tokens[0]
	switch {
	case last.is("{") && next.is("{"), p.plain && bracket == "[" && spaceInList.MatchString(p.masked[last.end-1:]):
		return true
	case strings.Contains(p.masked[last.end:next.start], "\n"):
		isUnfinished := last.computes() || last.is("=", ":=", "=>") || last.is(":") && bracket != ""
		return !isUnfinished && !next.computes() && !next.is(".", "{")
	case last.is("{"):
		return squash(next.text) != "" && !next.computes()
	}
	// As b does in "a=1 b=2".
	return last.isDigits() && len(p.tokens) > 1 && p.tokens[1].is("=") && slices.ContainsFunc(statement, token.assigns)
}

// split returns the name that a statement gives a value to, if any, with what that name belongs to.
func (p *codeParser) split(statement []token) (owner, key string, value []token) {
	// The name ends at the first of these signs, and the value follows the last, as in "holes: float = -4".
	end := slices.IndexFunc(statement, func(t token) bool { return t.is(":") || t.assigns() })
	sign := max(end, slices.IndexFunc(statement, token.assigns))
	if end <= 0 || sign == len(statement)-1 && !p.plain || statement[0].is("%") {
		return "", "", statement
	}
	value = statement[sign+1:]
	if statement[sign].computes() { // in "holes *= 2" the weight is not 2
		value = statement[sign:]
	}
	if sign > end && p.plain && !isType.MatchString(p.textOf(statement[end+1:sign]...)) { // as in "best: holes = -4"
		return p.split(statement[end+1:])
	}
	name := declared.ReplaceAllString(p.textOf(statement[:end]...), "")
	if last := statement[end-1]; last.isString() {
		return "", unquote(p.textOf(last)), value
	} else if !p.plain && !strings.ContainsAny(name, `"'`) {
		name = name[strings.LastIndexAny(name, " \t\n")+1:]
	}
	match := member.FindStringSubmatch(name)
	switch {
	case match == nil || isNumber(p.textOf(value...)) && isNumber(match[4]):
		return "", name, value
	case match[2] != "" || quoted.MatchString(match[4]) || p.known(match[4]):
		return match[1] + match[3], unquote(match[2] + match[4]), value
	}
	return "", match[3], value // the subscript is the size of an array
}

// value returns the node of a value, after those of any brackets that are only parts of it.
func (p *codeParser) value(key string, tokens []token) []*node {
	if len(tokens) == 0 {
		return []*node{leaf(key, "", 0)}
	}
	text := p.textOf(tokens...)
	if len(tokens) == 1 && tokens[0].is("(") && isNumber(strings.Trim(text, "()")) && !strings.Contains(text, ",") {
		text = strings.Trim(text, "()") // in code, (4) is 4
	}
	whole := codeLeaf(key, unquote(text), tokens[0].line)
	if whole.isNumber() || len(tokens) == 1 && tokens[0].isString() {
		return []*node{whole}
	}
	if terms := termsOfSum(text, tokens[0].line); terms != nil {
		return []*node{group(key, terms...)}
	}
	whole.computed = !p.plain
	var nodes []*node
	last := len(tokens) - 1
	for i, t := range tokens {
		if t.is("{") && i == last && key == "" && !tokens[0].computes() {
			nodes = append(nodes, p.asBlock(t.content, tokens))
		} else if t.opens() {
			t.content.computed = i < last || p.mayCompute(tokens)
			isArgument := len(t.content.items) < 2 && !slices.ContainsFunc(t.content.items, (*node).holdsMore)
			if !t.content.computed || !isArgument && !p.known(key) { // unlike abs(-4), it may hold a set
				t.content.key = key
				nodes = append(nodes, t.content)
			}
		}
	}
	if !slices.Contains(nodes, tokens[last].content) || slices.ContainsFunc(tokens, token.isDigits) {
		nodes = append(nodes, whole) // to be refused, or named as left out
	}
	return nodes
}

// mayCompute reports whether a value that ends in brackets may change the numbers in them.
func (p *codeParser) mayCompute(tokens []token) bool {
	head, brackets := tokens[:len(tokens)-1], tokens[len(tokens)-1]
	switch {
	case slices.ContainsFunc(head, token.computes):
		return true
	case brackets.is("["): // w[1] picks from a list, but vec![1] is one
		return len(head) > 0 && head[len(head)-1].end == brackets.start && !head[len(head)-1].is("!", "&")
	case brackets.is("("): // any function may collect named arguments, as in make(holes=-4)
		return !collects.MatchString(p.textOf(head...)) && !slices.ContainsFunc(brackets.content.items, (*node).isNamed)
	}
	return false
}

// A term of a sum is a sign, and a name or a call that a number may multiply from either side.
const (
	factor  = `([-+]?[\d.]+(?:[eE][-+]?\d+)?)[fFdD]?`
	operand = `(?:[\pL_$][\w$]*(?:\.|->|::))*([\pL_$][\w$]*)(?:\([\w., ]*\)|\[["'](\w+)["']\])?`
)

var (
	term = regexp.MustCompile(`^[\s\\]*([-+]?)[\s\\]*(?:` + factor + ` *\* *)?` + operand + `(?: *\* *` + factor + `)?`)
	// noChange is a "return", or a cast of a name.
	noChange = regexp.MustCompile(`^return\b|\b` + floatType + `\(([\w.]+(?:\(\))?)\)|\(` + floatType + `\)| as f\d+`)
	oneSign  = strings.NewReplacer("--", "", "+-", "-", "-+", "-", "++", "")
)

// termsOfSum returns the weights in "-4.5 * holes + lines * 2", or nil if the text is anything else.
func termsOfSum(text string, line int) []*node {
	if len(text) > maxKeys || !strings.Contains(text, "*") {
		return nil
	}
	var terms []*node
	for text = noChange.ReplaceAllString(text, "$1"); text != ""; {
		match := term.FindStringSubmatch(text)
		if match == nil || match[1] == "" && terms != nil || match[2] != "" && match[5] != "" {
			return nil
		}
		weight := oneSign.Replace(match[1] + cmp.Or(match[2]+match[5], "1"))
		line += strings.Count(match[0], "\n")
		terms = append(terms, leaf(cmp.Or(match[4], match[3]), weight, line))
		text = text[len(match[0]):]
	}
	if len(terms) < 2 {
		return nil
	}
	return terms
}
