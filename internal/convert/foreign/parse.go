package foreign

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// This file tells what kind a file is, and turns JSON and YAML into trees.

// Limits that keep absurd files cheap to refuse.
const (
	maxDepth   = 100
	maxKeys    = 5000    // different ones in a file
	maxItems   = 1000    // in a set of weights, or in a row of a table
	sampleSize = 1 << 16 // bytes that are looked at to tell a file's kind
	maxValues  = 1 << 21
	maxSource  = 1 << 20 // bytes of anything but JSON or a table
)

var (
	errTooMany  = fmt.Errorf("the file has more than %d values", maxValues)
	errTooLarge = errors.New("the file is too large: the limit for anything but JSON or a table is 1 MB")
)

var (
	yamlMerge = regexp.MustCompile(`<<[ \t]*:`)
	// A list in YAML, which nothing else reads, has a dash before a number or before a record of several lines.
	yamlList = regexp.MustCompile(`(?m):\n *- +-?\d|^ *- \w+:.*\n +\w+:`)
	// A line of statements opens a list or a record, or gives a value to a name.
	opensBracket = regexp.MustCompile(`(?m)^[ \t]*([\[{]|\(.*,.*\))|^[^,;|\n]*[=:(][^,;|\n]*[\[{]|\w\(["']`)
	assignment   = regexp.MustCompile(`(?m)^[ \t]*[^,;|\t\n]*[\pL"'\]*][\d ]*[=:]`)
	// A line of a table has a number as one of its cells, and assigns nothing.
	tableRow = regexp.MustCompile(`(?m)^([^=:\n]*[,;|\t ])?"?[-+]?\.?\d[^=:\n]*$`)
)

// prefix returns the first n bytes of a text, or all of a shorter one.
func prefix(text string, n int) string { return text[:min(len(text), n)] }

// parse returns the tree of a text, whose kind the path's ending tells. If it is an excerpt, brackets need not match.
func (r *reader) parse(text, path string, isExcerpt bool) (*node, error) {
	if err := cmp.Or(checkSigns(text), checkDepth(text)); err != nil {
		return nil, err
	}
	if strings.IndexAny(strings.TrimSpace(text), "{[") == 0 && json.Valid([]byte(text)) {
		return parseJSON(text)
	}
	lexer := lexerFor(path)
	if lexer != nil && lexer.Config().Name == "YAML" || lexer == nil && yamlList.MatchString(prefix(text, maxItems)) {
		return parseYAML(text)
	}
	if lexer == nil && isTable(text, path) {
		return r.parseTable(withoutComments(plainText.Replace(text)))
	}
	code, err := lex(text, lexer)
	if err != nil {
		return nil, err
	}
	return r.parseCode(code, isExcerpt)
}

// isTable tells a table from statements, in a text that is in no programming language by its ending.
func isTable(text, path string) bool {
	sample := withoutComments(plainText.Replace(prefix(text, sampleSize)))
	assignments := len(assignment.FindAllString(sample, -1))
	rows := len(tableRow.FindAllString(sample, -1))
	if strings.EqualFold(filepath.Ext(path), ".csv") || strings.Contains(sample, "\n|") { // the last is Markdown's
		return rows > 0 || assignments == 0
	}
	return !opensBracket.MatchString(sample) && assignments <= rows
}

// HasFormatNumber reports whether a text is an object in braces with a number as its own member "format",
// which makes it a weight file of ours. The text may be cut short, or damaged in other ways.
func HasFormatNumber(text string) bool {
	if !strings.Contains(text, "format") { // which spares a large file the rest
		return false
	}
	code, _ := lex(prefix(text, maxSource), nil) // which is not too large
	if !strings.HasPrefix(strings.TrimSpace(code.source), "{") {
		return false
	}
	root, err := newReader(Options{}).parseCode(code, true)
	return err == nil && slices.ContainsFunc(root.items[0].matching(formatKey), (*node).isNumber)
}

// checkDepth refuses brackets that are nested too deep, before anything recurses into them.
func checkDepth(text string) error {
	depth := 0
	for _, c := range text {
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
		if depth > maxDepth {
			return fmt.Errorf("the file is nested more than %d deep", maxDepth)
		}
	}
	return nil
}

// parseJSON reads valid JSON. It goes by tokens, which keeps the order of keys, and any that is given twice.
func parseJSON(text string) (*node, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	open := group("") // the innermost that has yet to end
	key, line := "", 1
	for range maxValues {
		start := decoder.InputOffset()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) { // the only error, as the text is valid
			return open, nil
		}
		line += strings.Count(text[start:decoder.InputOffset()], "\n")
		switch {
		case strings.HasPrefix(strings.TrimLeft(text[decoder.InputOffset():], " \t\n"), ":"):
			key = fmt.Sprint(token)
			continue
		case token == json.Delim('}') || token == json.Delim(']'):
			open = open.parent
		case token == json.Delim('{') || token == json.Delim('['):
			inner := group(key)
			open.add(inner)
			open = inner
		default:
			open.add(leaf(key, fmt.Sprint(cmp.Or[any](token, "null")), line))
		}
		key = ""
	}
	return nil, errTooMany
}

func parseYAML(text string) (*node, error) {
	if len(text) > maxSource {
		return nil, errTooLarge
	}
	if yamlMerge.MatchString(text) {
		return nil, errors.New("YAML's merge keys (<<) are not followed: write the numbers out")
	}
	decoder := yaml.NewDecoder(strings.NewReader(plainText.Replace(text)))
	root := group("")
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, err
		}
		root.add(fromYAML("", &document))
	}
}

func fromYAML(key string, y *yaml.Node) *node {
	n := group(key)
	switch y.Kind {
	case yaml.ScalarNode:
		return codeLeaf(key, y.Value, y.Line)
	case yaml.AliasNode: // it is not followed, and its star keeps it from being a number
		return leaf(key, "*"+y.Value, y.Line)
	case yaml.MappingNode: // its content is a key, its value, the next key, and so on
		for pair := range slices.Chunk(y.Content, 2) {
			n.add(fromYAML(pair[0].Value, pair[1]))
		}
	default:
		n.add(mapped(y.Content, func(item *yaml.Node) *node { return fromYAML("", item) })...)
	}
	return n
}
