// Command gen bundles the readable core of the project into the one file that
// baked Go bots carry.
package main

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

var sources = []string{
	"board/piece.go", "board/board.go",
	"features/table.go", "features/standard.go", "features/stack.go", "features/surface.go", "features/contest.go", "features/firstrow.go",
	"weights/player.go", "internal/bot/judge/bot.go",
}

// qualifier matches the use of a bundled package, such as "board." in board.Move.
var qualifier = regexp.MustCompile(`\b(?:board|features|weights)\.([A-Z])`)

func main() {
	imports := map[string]bool{`"os"`: true} // for the bot's main
	var code bytes.Buffer
	for _, name := range sources {
		text, err := os.ReadFile("../../../" + name)
		if err != nil {
			log.Fatal(err)
		}
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, name, text, parser.ImportsOnly)
		if err != nil {
			log.Fatal(err)
		}
		for _, spec := range file.Imports {
			if !strings.HasPrefix(spec.Path.Value, `"stackwright/`) {
				imports[spec.Path.Value] = true
			}
		}
		var head ast.Node = file.Decls[len(file.Decls)-1]
		code.WriteString("\n// ---- " + name + "\n")
		code.Write(qualifier.ReplaceAll(text[files.Position(head.End()).Offset:], []byte("$1")))
	}
	bundle, err := format.Source([]byte("package main\n\nimport (\n" + strings.Join(slices.Sorted(maps.Keys(imports)), "\n") + "\n)\n" + code.String()))
	if err == nil {
		err = os.WriteFile("bundle.go.txt", bundle, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
