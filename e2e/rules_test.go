//go:build unix

package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"stackwright/internal/testenv"
	"stackwright/internal/words"
	"stackwright/weights"
)

func TestRulesTravelWithTheWeights(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const modern = "score, 10x20, bag, 1000 pieces, points 100,300,500,800, preview 1, hold"
	const altered = "10x8, bag, 1000 pieces, points 100,300,500,800, hold;"
	s.write("bare.json", `{"holes": -1, "landing_height": -1}`)
	for line, want := range map[string]string{
		"eval --weights survivor10 --games 2":                     "survival, 10x10, uniform;",
		"eval --weights modern --games 2":                         modern,
		"eval --weights modern --games 2 --preview 0 --height 8":  altered,
		"eval --weights modern --objective judge":                 "judge, 10x20, bag;",
		"eval --weights lee --games 2":                            "survival, 10x20, uniform;",
		"eval --weights dt10 --games 2":                           "survival, 10x10, uniform;",
		"eval --weights lee --games 2 --own-rules=false":          "survival, 10x20, bag;",
		"eval --weights bare.json --games 2":                      "survival, 10x20, bag;",
		"compare modern lee --games 2":                            modern + "; the same seeds",
		"compare dt10 lee --games 2":                              "lee was made for survival, 10x20, uniform",
		"compare bare.json judge":                                 "judge beats bare.json",
		"ablate --weights dt10 --games 2":                         "survival, 10x10, uniform;",
		"watch --weights judge":                                   "won",
		"bake --library --weights modern --lang js":               modern,
		"bake --library --weights dt10 --height 12 --lang python": "survival, 10x12, uniform",
	} {
		s.ok("play "+line, want)
	}
	s.fails("play bake --library --weights critic10 --height 12", "a height of 10")
	s.fails("play bake --height 12", "--library")

	s.ok(`echo '{"board": [], "piece": "T"}' | play explain --weights critic10`, "risk")
	s.ok(`echo '{"board": [], "piece": "T"}' | play explain --weights modern`, `lacks "next"`)
	const tower = `echo '{"height": 4, "board": ["....#.....", "....#.....", "....#.....", "....#....."], ` +
		`"piece": "T"}' | play explain`
	s.write("spawn.json", `{"format": 3, "weights": {"holes": -1},
		"rules": {"objective": "survival", "height": 4, "randomizer": "bag", "top_out": "spawn"}}`)
	if s.json(tower + " --weights spawn.json")["blocked"] != true ||
		s.json(tower + " --weights spawn.json --top-out fit")["blocked"] != nil {
		t.Error("explain does not go by the top-out")
	}
}

func TestARunTakesOverFromItsStart(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const short = " --generations 1 --test-budget 50k --out "
	s.ok("evolve --objective survival --height 6 --randomizer nes --features classic --fix holes=-4 " +
		"--range lines=0:2" + short + "base")
	settingsOf := func(dir string) string {
		text, _, _ := strings.Cut(s.read(dir+"/settings.toml"), "\n[start]")
		return text
	}
	s.ok("evolve --from base" + short + "next")
	s.ok("cp -r base archived && rm archived/checkpoint* && evolve --from archived" + short + "again")
	if want := settingsOf("base"); settingsOf("next") != want || settingsOf("again") != want {
		t.Errorf("%s became\n%s", want, settingsOf("next"))
	}
	s.ok("evolve --from base --height 5 --range holes=-5:-3"+short+"flags && cat flags/settings.toml",
		"10x5, nes", "range = ['holes=-5:-3', 'lines=0:2']")
	out := s.ok("evolve --from base/best.json"+short+"file && cat file/settings.toml", "10x6, nes")
	if strings.Contains(out, "fix") {
		t.Error(out)
	}
	s.ok("evolve --from base --own-rules=false --population 4"+short+"judge", "for judge, 10x20, bag")

	s.ok("evolve critic --from base --name mine"+short+"critic", "survival, 10x6, nes")
	s.fails("evolve --config critic/settings.toml", "evolve critic --config critic/settings.toml")
	s.fails("evolve sweep --out sweep --config critic/settings.toml", "evolve critic --config")
	s.fails("evolve critic --config base/settings.toml", "evolve --config base/settings.toml")
	s.fails("evolve critic --from modern", "--own-rules=false --objective survival --height 20 --randomizer bag")
}

func TestAnOwnGameTakesItsParametersFromItsStart(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const game = ` --population 4 --generations 1 -- sh -c 'while read line; do echo "$line" > asked; ` +
		`echo ${#line}; done'`
	s.ok("evolve --params contest"+game, "--from contest")
	s.ok("evolve --from contest"+game+" && cat asked", `"clear_4": `, `"high_clear_4": `)
	s.write("plain.json", `{"greed": 2, "height": -1.5, "author": "me", "fitness": 9}`)
	s.ok("evolve --from plain.json"+game+" && cat asked", "2 parameters", `{"greed": `, `"height": `)
	s.write("plain.py", "GREED = 2\nFEAR = -1.5\n")
	s.ok("evolve --from plain.py"+game+" && cat asked", `{"FEAR": `)

	s.ok("evolve --params z,a,m --fix a=3 --range m=1:2 --out base" + game)
	s.ok("evolve --from base --out next"+game+" && cat next/settings.toml", "['z', 'a', 'm']", "a=3", "m=1:2")
}

func TestEachShippedPolicyHasOneFigure(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	records := s.ok("cat " + words.Argument(filepath.Join(testenv.Root(), "docs", "records.md")))
	figurePattern := regexp.MustCompile(`(?m)^\S.*?: (.*?) (lines|points|pieces|attack) `)
	figures := figurePattern.FindAllStringSubmatch(s.ok("play weights"), -1)
	if len(figures) != len(weights.ShippedNames()) {
		t.Fatal(figures)
	}
	for _, figure := range figures {
		if !strings.Contains(records, "**"+figure[1]+"**") {
			t.Errorf("docs/records.md lacks %q", figure[0])
		}
	}
}

func TestMovesByKeysTravelWithARun(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const (
		nes   = "moves nes, row-frames 3, key-frames 5"
		short = " --population 8 --games 2 --test-budget 2k --out "
		tune  = "evolve --objective score --max-pieces 30 --features classic --moves nes --row-frames 3"
	)
	s.ok(tune + " --generations 2" + short + "whole")
	s.ok(tune + " --generations 1" + short + "parts && evolve resume parts --generations 2 --test-budget 2k")
	s.sameRun("whole", "parts")
	s.fails("evolve resume parts --key-frames 4", "--key-frames")
	s.ok("cat whole/settings.toml", "moves = 'nes'", "row_frames = 3", "key_frames = 5")
	s.ok("evolve --from whole --moves srs --generations 1"+short+"next && play eval --weights next --games 2",
		"moves srs;")

	s.ok("evolve export --weights whole -o w.py && play eval --weights w.py --games 2", nes)
	s.ok("evolve export --weights whole -o w.csv", "--moves nes --row-frames 3 --key-frames 5")
	s.ok("play compare whole lee --games 2", nes)
	s.ok("play watch --weights whole --gif game.gif", "pieces")
	s.ok(`echo '{"board": [], "piece": "O"}' | play explain --weights whole --json`,
		`"cells":[[18,4],[18,5],[19,4],[19,5]],"keys":["drop"],"shape"`)

	for _, line := range []string{
		"play prove --weights whole",
		"play bake --weights whole -o bot.py",
		"play eval --weights critic10 --moves nes",
		"evolve critic --from whole --out critic",
		"evolve --moves nes --out judge",
		"play eval --weights lee --row-frames 3",
	} {
		s.fails(line, "moves nes")
	}
}

func TestWorkersPlayTheMovesAndTheirFrames(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	n := startServer(s, "", "-js -sd .")
	n.worker()
	const run = "evolve --objective score --max-pieces 30 --features classic --moves nes --row-frames 1 " +
		"--key-frames 4 --population 8 --games 2 --test-budget 2k --generations 2"
	s.ok(run + " --out local")
	s.ok(run + n.flag() + " --workers 0 --out remote")
	s.sameRun("local", "remote")
}
