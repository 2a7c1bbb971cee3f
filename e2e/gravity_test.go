//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"stackwright/internal/testenv"
)

// These tests follow docs/real-games.md, in the examples' game with gravity.

// withExamples returns a shell that has a copy of the examples, with no bot among them.
func withExamples(t *testing.T) shell {
	testenv.Tool(t, "node")
	s := newShell(t)
	s.ok("cp -r " + filepath.Join(testenv.Root(), "examples") + " . && rm -f examples/bot.*")
	return s
}

func TestABotIsTunedInsideAGameWithGravity(t *testing.T) {
	t.Parallel()
	s := withExamples(t)
	s.fails("play eval --weights dt20 --games 2 -- node examples/game.js", "play bake --library --weights dt20")
	s.ok("play bake --library --weights dt20 -o examples/bot.js")
	s.ok("evolve --from dt20 --generations 1 --population 4 --workers 1 --out mine -- node examples/game.js")
	s.ok("play bake --library --weights mine -o examples/bot.js")

	// The game plays by the weights that it is sent: a bot that likes to land high clears nothing.
	points := func(weights string) int {
		return atoi(lastLine(s.ok(`echo '{"weights": ` + weights + `, "seed": 1}' | node examples/game.js`)))
	}
	if baked, reckless := points("{}"), points(`{"landing_height": 1000}`); baked < 2000 || reckless != 0 {
		t.Errorf("the baked weights earn %d points, and reckless ones %d", baked, reckless)
	}
}

func TestThePageShowsKeysThatLand(t *testing.T) {
	t.Parallel()
	s := withExamples(t)
	s.ok("play bake --library --weights dt20 -o examples/bot.js")
	s.ok("cp " + filepath.Join(testenv.Root(), "e2e", "testdata", "landings.js") + " examples")

	browser := testenv.Tool(t, "chromium") + " --headless --disable-gpu --disable-quic --no-first-run" +
		" --disable-background-networking --disable-component-update --disable-sync --user-data-dir=profile"
	if os.Geteuid() == 0 {
		browser += " --no-sandbox" // without which it does not start as root
	}
	page := s.ok(browser + ` --virtual-time-budget=10000 --dump-dom "file://$PWD/examples/page.html?seed=7"`)
	shown := func(id string) int {
		return atoi(regexp.MustCompile(`id="` + id + `">(\d+)<`).FindStringSubmatch(page)[1])
	}
	// Ten seconds are 60 keys, and a piece takes from one to seven.
	if shown("pieces") < 8 || shown("pieces") > 60 || shown("lines") == 0 {
		t.Errorf("the page shows %d pieces and %d lines", shown("pieces"), shown("lines"))
	}
	sameGame := fmt.Sprintf("\n%d pieces, %d lines\n", shown("pieces"), shown("lines"))
	s.ok("node examples/landings.js", sameGame, "500 pieces")
}
