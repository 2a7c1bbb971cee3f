package foreign

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
)

// This file tells comments and strings from the rest of a text, and cuts that into tokens.

// lexed is a text with spaces in place of its comments.
type lexed struct {
	source string
	masked string // the same, with a quote in place of every byte of a string
	plain  bool   // it is in no programming language, so names may have spaces, and numbers a decimal comma
}

// lexerFor returns the lexer for a file's ending, or nil if that names no programming language.
func lexerFor(path string) chroma.Lexer {
	if filepath.Ext(path) == "" {
		return nil
	}
	lexer := lexers.Match("file" + strings.ToLower(filepath.Ext(path)))
	notLanguages := []string{"plaintext", "markdown", "reStructuredText", "CSV", "JSON", "INI", "properties"}
	if lexer == nil || slices.Contains(notLanguages, lexer.Config().Name) {
		return nil
	}
	return lexer
}

const plainString = `"(?:[^"\\\n]|\\.)*"|\B'(?:[^'\\\n]|\\.)*'`

var (
	cDefine = regexp.MustCompile(`(?m)^[ \t]*#define[ \t]+([^\s(]+)[ \t]+([^\s/])`)
	// plainMarkup is a comment of an INI file, a fence of Markdown, or the bullet before a name.
	plainMarkup = regexp.MustCompile("(?m)^[ \t]*(?:(?:;|%|--|```).*|[-*] +([\\pL*`]))")
	// plainComment's group is what only looks like one: a string, a spreadsheet's "#", and Python's "8 // 2".
	plainComment = regexp.MustCompile(`(?s:""".*?"""|/\*.*?\*/)|` +
		`(` + plainString + `|#(?:N/A|[A-Z/0]+[!?]| *[,;|\t])|\d *// *[-\d.]+ *(?m:$))|(?:#|//).*`)
	anyString = regexp.MustCompile(plainString)
	quoted    = regexp.MustCompile(`^(?:` + plainString + `)$`)

	errTooSlow = errors.New("the file takes too long to read as source code")
)

func blank(comment string) string { return " " + strings.Repeat("\n", strings.Count(comment, "\n")) }
func mask(text string) string     { return strings.Repeat(`"`, len(text)) }

// withoutComments takes out the comments that people put in a file of numbers, which has no lexer.
func withoutComments(text string) string {
	if !strings.ContainsAny(text, "#/") && !strings.Contains(text, `"""`) { // which spares a large table the search
		return text
	}
	return plainComment.ReplaceAllStringFunc(cDefine.ReplaceAllString(text, "$1 = $2"), func(match string) string {
		return cmp.Or(plainComment.FindStringSubmatch(match)[1], blank(match))
	})
}

// lex finds the comments and the strings of a text, with the lexer of its language if it has one.
func lex(text string, lexer chroma.Lexer) (code lexed, err error) {
	if len(text) > maxSource {
		return lexed{}, errTooLarge
	}
	if lexer == nil {
		text = withoutComments(plainMarkup.ReplaceAllString(plainText.Replace(text), "$1"))
		return lexed{source: text, masked: anyString.ReplaceAllStringFunc(text, mask), plain: true}, nil
	}
	defer func() {
		if recover() != nil { // a lexer panics when one of its patterns runs out of time
			err = errTooSlow
		}
	}()
	tokens, err := lexer.Tokenise(nil, cDefine.ReplaceAllString(text, "$1 = $2")) // which it takes for a comment
	if err != nil {
		return lexed{}, err
	}
	var source, masked strings.Builder
	deadline := time.Now().Add(10 * time.Second)
	for t := range tokens {
		if time.Now().After(deadline) {
			return lexed{}, errTooSlow
		}
		if t.Type.InCategory(chroma.Comment) || t.Type == chroma.StringDoc {
			t = chroma.Token{Type: chroma.Text, Value: blank(t.Value)}
		}
		source.WriteString(t.Value)
		if t.Type.InSubCategory(chroma.String) {
			t.Value = mask(t.Value)
		}
		masked.WriteString(t.Value)
	}
	return lexed{source: source.String(), masked: masked.String()}, nil
}

// token is a word, a string, a sign, or a pair of brackets.
type token struct {
	text         string // as it is masked; of brackets, the opening one
	start, end   int    // in the source
	line, column int
	content      *node // of brackets
}

func (t token) is(texts ...string) bool { return slices.Contains(texts, t.text) }
func (t token) opens() bool             { return t.is("(", "[", "{") }
func (t token) closes() bool            { return t.is(")", "]", "}") }
func (t token) assigns() bool           { return t.is("=", ":=", "=>", "+=", "-=", "*=", "/=") }
func (t token) computes() bool          { return strings.ContainsAny(t.text, `+-*/%?\`) || t.is("else") }
func (t token) isString() bool          { return t.text[0] == '"' }
func (t token) isDigits() bool          { return t.text[0] >= '0' && t.text[0] <= '9' }

var tokenPattern = regexp.MustCompile(`"+|[\pL\d_$#@]+|=>|::|[-+*/%<>=!:]=|\S`)

// tokenize cuts the text anew, as lexers differ in where they cut signs and numbers.
func (c lexed) tokenize() []token {
	var tokens []token
	t := token{line: 1}
	for _, span := range tokenPattern.FindAllStringIndex(c.masked, -1) {
		passed := c.source[t.start:span[0]]
		t.line += strings.Count(passed, "\n")
		t.column += len(passed)
		if lineEnd := strings.LastIndex(passed, "\n"); lineEnd >= 0 {
			t.column = len(passed) - lineEnd - 1
		}
		t.start, t.end = span[0], span[1]
		t.text = c.masked[t.start:t.end]
		tokens = append(tokens, t)
	}
	return tokens
}

// textOf returns the source of some tokens.
func (c lexed) textOf(tokens ...token) string {
	if len(tokens) == 0 {
		return ""
	}
	return c.source[tokens[0].start:tokens[len(tokens)-1].end]
}

// unquote returns what a string literal stands for. Other text only loses the spaces around it.
func unquote(text string) string {
	text = strings.TrimSpace(text)
	if !quoted.MatchString(text) {
		return text
	}
	// JSON's escapes are tried first, as they have JavaScript's surrogate pairs. Go's cover C's and Python's.
	var decoded string
	if json.Unmarshal([]byte(text), &decoded) == nil {
		return decoded
	}
	decoded, _ = strconv.Unquote(text) // failing that, only the quotes are taken off
	return cmp.Or(decoded, text[1:len(text)-1])
}
