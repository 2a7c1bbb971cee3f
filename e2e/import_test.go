//go:build unix

package e2e

import (
	"regexp"
	"strings"
	"testing"
)

func TestImport(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("bot.py", "SEED = 3\nW = {'hoels': 4, 'well_depth': 1, 'agg_height': 2, 'combo': 9, 'tall': 0.5}\n")
	s.write("mine.txt", "tallest = max(heights)\n")
	s.fails("evolve import bot.py -o w.json --skip combo", `did you mean "holes"`, "open_well_cells", `"tall"`,
		"evolve import bot.py -o w.json --skip combo --skip hoels --skip well_depth --skip tall")
	const mended = "evolve import bot.py -o w.json --skip combo --rename hoels=holes --rename well_depth=open_well_cells --rename tall=tallest --formulas mine.txt"
	s.ok(mended+" 2>&1", "hoels -> holes = 4", "filled cell anywhere above", "left out, as no weights: SEED, combo", "--skip combo --negate\n")
	if out := s.ok(mended + " --negate --measure before 2>&1"); strings.Contains(out, "negate") {
		t.Error(out)
	}
	s.ok("cat w.json", `"holes": -4`, `"tallest": -0.5`, `"measure": "before"`, `"max(heights)"`)
	s.ok("play eval --weights w.json --height 6 --games 10")

	s.fails("evolve import bot.py -o bot.py", "being read")
	s.fails("evolve import w.json --skip nothing", `no key "nothing"`)
	s.write("genes.txt", "[-0.5, 7, -0.3]")
	s.ok("evolve import genes.txt --features holes,_,bumpiness", `"bumpiness": -0.3`)
	s.ok("evolve --from genes.txt --features holes,_,bumpiness --generations 1 --out run && cat run/settings.toml", "features = ['holes', 'bumpiness']")
	s.ok(`printf '{"height": 20.0, "board": [], "piece": "O"}\r' | iconv -t UTF-16 | play explain --json`, `"best"`)
}

// advisedCommand is a whole command on a line of its own.
var advisedCommand = regexp.MustCompile(`(?m)^  (evolve import .*)$`)

func TestAdvisedCommandsWork(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, text, command, want string }{
		{"my bot.py", `W = {"holes": -4, "it's, odd": 1}`, "evolve import 'my bot.py' --beam all", `"beam": "all"`},
		{"w.toml", "[a]\nholes = -4\n[b]\nholes = -2\n", "play eval --weights w.toml", `"holes": -4`},
		{"w.txt", "[-4, 1]\n[-2, 3]\n", "evolve import w.txt --features holes,lines", `"holes": -4`},
		{"w.json", `{"format": 1, "weights": {"Pits": -4}}`, "play eval --weights w.json", `"holes": -4`},
		{"w.json", `{"tall": -1, "holes": -4, "luck": 2}`, "evolve import w.json --formulas f.txt", `"tall": -1`},
		{"w.json", `{"heightWeight": -1, "linesWeight": 1, "holesWeight": 2, "bumpinessWeight": -1}`,
			"evolve import w.json", `"holes": 2`},
		{"w.json", `{"holes": 4, "max_height": 1, "bumpiness": 1, "lines": 2}`, "evolve import w.json", `"lines": 2`},
		{"w.json", `{"holes": 4, "max_height": 1, "bumpiness": 1, "lines": -2}`, "evolve import w.json", `"lines": 2`},
		{"w.json", `{"holes": -4, "max_height": -1, "bumpiness": -1}`, "evolve import w.json --negate", `"holes": -4`},
	} {
		s := newShell(t)
		s.write(c.file, c.text)
		s.write("f.txt", "tall = max(heights)\n")
		said := s.ok(c.command + " 2>&1 || true")
		advised := advisedCommand.FindStringSubmatch(said)
		if advised == nil {
			t.Errorf("%s advises nothing: %s", c.command, said)
			continue
		}
		s.ok(advised[1]+" && cat imported.json", c.want)
	}
}

func TestFromReadsATableOfTrials(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("trials.csv", `,number,value,datetime_start,duration,params_a,params_b,memory,state
0,0,5.5,2024-01-02 10:00:00.5,0 days 00:00:01,0.25,-1.5,3,COMPLETE
1,1,9.5,2024-01-02 10:00:01.5,0 days 00:00:01,0.75,-2.5,3,COMPLETE
2,2,99,2024-01-02 10:00:02.5,0 days 00:00:01,0.5,-3.5,3,PRUNED
3,3,,2024-01-02 10:00:03.5,0 days 00:00:01,0.1,-4.5,3,FAIL
`)
	const run = "evolve --from trials.csv --population 4 --generations 1 "
	const game = " -- sh -c 'while read line; do echo 1; done' && cat */settings.toml && rm -r run"
	s.ok(run+"--out run --params a,b"+game, "with value 9.5", "0.75", "-2.5", "memory")
	s.ok(run+"--out run --params a,b --minimize"+game, "with value 5.5", "0.25", "-1.5")
	s.fails(run+"--out run --params a,c"+game, `"b" is not among`, `"memory" is not among`)
}
