//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stackwright/internal/testenv"
	"stackwright/internal/words"
)

// layers lists folders in the order that data flows. A package imports only from its own and earlier ones.
var layers = []string{
	"internal/words", "internal/suggest", "internal/textfile", "internal/atomicfile", "internal/subprocess", "internal/progress",
	"board", "features", "weights", "sim", "ga", "tuner/search",
	"internal/convert", "internal/proof", "internal/config", "internal/train", "internal/cluster",
	"internal/run", "internal/report", "tuner",
	"internal/judge", "internal/bake", "internal/inspect", "internal/versus", "internal/study", "internal/cli", "cmd",
	"internal/testenv", "internal/oracle", "internal/tools", "e2e",
}

func TestImportsFollowTheFlow(t *testing.T) {
	t.Parallel()
	layerOf := func(path string) int {
		return slices.IndexFunc(layers, func(l string) bool { return strings.HasPrefix(path+"/", "stackwright/"+l+"/") })
	}
	listing := newShell(t).ok("go list -C " + words.Argument(testenv.Root()) + ` -f '{{.ImportPath}} {{join .Imports " "}}' ./...`)
	for line := range strings.Lines(listing) {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			if own := layerOf(paths[0]); own < 0 || layerOf(imported) > own {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
}

func TestTheManualsModuleBuilds(t *testing.T) {
	t.Parallel()
	s, manual := newShell(t), string(testenv.Must(os.ReadFile(filepath.Join(testenv.Root(), "docs", "development.md")))(t))
	_, lines, _ := strings.Cut(manual, "require stackwright")
	lines, _, _ = strings.Cut(lines, "```")
	s.write("go.mod", "module mine\ngo 1.26.0\nrequire stackwright"+strings.Replace(lines, "../stackwright", testenv.Root(), 1))
	s.write("main.go", "package main\nimport \"stackwright/sim\"\nfunc main() { println(sim.Kernels()[0]) }")
	s.ok("cp "+words.Argument(filepath.Join(testenv.Root(), "go.sum"))+" . && go run -mod=mod .", "go\n")
}
