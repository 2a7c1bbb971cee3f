// Package bake turns a policy into one source file to submit to the judge.
package bake

//go:generate go run ./gen

import (
	"cmp"
	"embed"
	"fmt"
	"go/format"
	"path/filepath"
	"strconv"
	"strings"

	"stackwright/board"
	"stackwright/internal/bot/judge"
	"stackwright/internal/train/proof"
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

// fill returns a template with each {{name}} replaced, given pairs of a name and
// its text. Package text/template would keep the linker from dropping any unused
// method of the whole program, which makes it a fifth larger.
func fill(template string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		pairs[i] = "{{" + pairs[i] + "}}"
	}
	text, _ := parts.ReadFile(template) // an embedded file can always be read
	return strings.NewReplacer(pairs...).Replace(string(text))
}

// Bake returns the bot's source. A Go bot carries the weights and the evaluator;
// the others carry the proof's table of moves, so they need a proof.
func Bake(lang Language, p *weights.Policy, proof *proof.Proof, o judge.Orientations) ([]byte, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	if lang != Go && !proof.AlwaysWins {
		return nil, fmt.Errorf("a %s bot carries a proved table of moves, and this policy is %v. Bake it with --lang go", lang, proof)
	}
	common := []string{"name", commentSafe(p.Name), "proof", proof.String()}
	if lang == Go {
		vectors := []string{"nil", "nil"}
		for i, v := range p.Vectors() {
			vectors[i] = goVector(v)
		}
		return format.Source([]byte(fill("bot.go.tmpl", append(common, "bundle", fill("bundle.go.txt"), "low", vectors[0], "high", vectors[1],
			"measure", string(cmp.Or(p.Measure, weights.After)), "switch", strconv.Itoa(p.SwitchHeight), "orientations", strings.TrimPrefix(fmt.Sprintf("%#v", o), "judge."))...)))
	}
	rows := table(proof.Table, o)
	if lang == Cpp {
		for i := range rows {
			rows[i] = "{" + rows[i] + "},"
		}
	}
	source := fill(fmt.Sprintf("bot.%s.tmpl", lang), append(common, "table", strings.Join(rows, "\n"))...)
	if len(source) > sourceLimit {
		return nil, fmt.Errorf("the table of moves makes a file of %d KB, over the judge's 512 KB. Bake it with --lang go", len(source)/1000)
	}
	return []byte(source), nil
}

func goVector(v weights.Vector) string {
	text := "Vector{\n"
	for _, f := range v.Features() {
		text += fmt.Sprintf("%q: %v,\n", f.Name, v[f.Name])
	}
	return text + "}"
}

// commentSafe quotes a name as one line of ASCII that ends no comment and, for
// Python, declares no encoding.
func commentSafe(name string) string {
	return strings.NewReplacer("*/", `*\x2f`, "coding", `cod\x69ng`).Replace(strconv.QuoteToASCII(fmt.Sprintf("%.200s", name)))
}

// table returns a row of text for each node: for each piece 64 next + 16 r + x, or 0.
func table(nodes []proof.Node, o judge.Orientations) []string {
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
