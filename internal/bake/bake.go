// Package bake turns a policy into one source file to submit to the judge.
package bake

//go:generate go run ./gen

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"path/filepath"
	"strconv"
	"strings"
	"text/template"

	"stackwright/board"
	"stackwright/internal/judge"
	"stackwright/weights"
)

// Language is one that a bot can be baked in.
type Language string

// The languages.
const (
	Go     Language = "go"
	Cpp    Language = "cpp"
	Python Language = "python"
)

// sourceLimit is the judge's limit on a file, in bytes.
const sourceLimit = 512_000

// ChooseLanguage returns the named language, or for "" the one that the file's
// ending implies, or failing that Go.
func ChooseLanguage(name, path string) (Language, error) {
	known := map[string]Language{"go": Go, "cpp": Cpp, "c++": Cpp, "cc": Cpp, "cxx": Cpp, "python": Python, "py": Python}
	ending := strings.TrimPrefix(strings.ToLower(filepath.Ext(path)), ".")
	named, implied := known[strings.ToLower(name)], known[ending]
	switch {
	case name != "" && named == "":
		return "", fmt.Errorf("unknown language %.40q: use go, cpp or python", name)
	case named != "" && implied != "" && named != implied:
		return "", fmt.Errorf("--lang is %s, but the file's ending says %s", named, implied)
	case named != "":
		return named, nil
	case implied != "":
		return implied, nil
	case ending != "" && ending != "txt":
		return "", fmt.Errorf("the ending .%s is none of .go, .cpp and .py: say which language with --lang", ending)
	}
	return Go, nil
}

//go:embed bundle.go.txt bot.*.tmpl
var parts embed.FS

var templates = template.Must(template.ParseFS(parts, "*.tmpl"))

// Bake returns the bot's source. A Go bot carries the weights and the evaluator;
// the others carry the proof's table of moves, so they need a proof.
func Bake(lang Language, p *weights.Policy, proof *judge.Proof, o judge.Orientations) ([]byte, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	if lang != Go && !proof.AlwaysWins {
		return nil, fmt.Errorf("a %s bot carries a proved table of moves, and this policy is %v. Bake it with --lang go", lang, proof)
	}
	bundle, err := parts.ReadFile("bundle.go.txt")
	if err != nil {
		return nil, err
	}
	data := map[string]any{"Policy": p, "Proof": proof, "Orientations": o, "Bundle": string(bundle), "Name": commentSafe(p.Name)}
	if lang != Go {
		data["Table"] = table(proof.Table, o)
	}
	var out bytes.Buffer
	if err := templates.ExecuteTemplate(&out, fmt.Sprintf("bot.%s.tmpl", lang), data); err != nil {
		return nil, err
	}
	if lang == Go {
		return format.Source(out.Bytes())
	}
	if out.Len() > sourceLimit {
		return nil, fmt.Errorf("the table of moves makes a file of %d KB, over the judge's 512 KB. Bake it with --lang go", out.Len()/1000)
	}
	return out.Bytes(), nil
}

// commentSafe quotes a name as one line of ASCII that ends no comment and, for
// Python, declares no encoding.
func commentSafe(name string) string {
	return strings.NewReplacer("*/", `*\x2f`, "coding", `cod\x69ng`).Replace(strconv.QuoteToASCII(fmt.Sprintf("%.200s", name)))
}

// table returns a row of text for each node: for each piece 64 next + 16 r + x, or 0.
func table(nodes []judge.Node, o judge.Orientations) []string {
	rows := make([]string, len(nodes))
	for i, node := range nodes {
		cells := make([]string, len(node))
		for p, edge := range node {
			cells[p] = "0"
			if edge.Possible {
				r, x := o.Answer(board.Piece(p), board.Placement{Turn: int(edge.Turn), Column: int(edge.Column)})
				cells[p] = strconv.Itoa(64*int(edge.Next) + 16*r + x)
			}
		}
		rows[i] = strings.Join(cells, ",")
	}
	return rows
}
