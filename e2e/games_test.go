//go:build unix

package e2e

import (
	"fmt"
	"testing"

	"stackwright/internal/testenv"
)

const searchRun = "evolve --objective score --max-pieces 30 --population 8 --preview 2 --hold --beam 3 " +
	"--measure before --top-out spawn --randomizer nes --test-budget 5k"

func TestOtherRulesWorkWithEveryOptimiser(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := newShell(t)
	for _, algo := range []string{"ga", "cmaes", "ce"} {
		s.ok(searchRun+" --generations 3 --workers 1 --algo "+algo+" --out want-"+algo, "of lines by tetrises")
		s.ok(searchRun + " --generations 1 --algo " + algo + " --out " + algo + " && " +
			"evolve resume " + algo + " --generations 3 --hold --beam 3 --test-budget 5k")
		s.sameRun("want-"+algo, algo)
	}
	s.fails("evolve resume ga --generations 9 --preview 1 --hold=false --beam 8", "--preview", "--hold", "--beam")
	s.ok("cat ga/best.json", `"format": 4`, `"beam": 3`,
		`"measure": "before"`, `"top_out": "spawn"`, "spawn_cells", "tetris_share")
	s.ok("cat ga/report.html", "preview 2, hold, top-out spawn")
	s.ok("evolve --objective score --max-pieces 9 --generations 1 --population 4 --from ga --out next "+
		"--test-budget 5k && cat next/best.json", `"beam": 3`, `"before"`)
	s.ok("play compare ga ce lee-original --objective score --preview 1 --hold --max-pieces 20 --games 4",
		"preview 1, hold")
	v := s.json("play eval --weights modern --own-rules --games 10")
	if v["mean"].(float64) < 75_000 || v["tetris_share"].(float64) < 0.9 {
		t.Error(v)
	}
	s.ok("play watch --weights ga --own-rules --height 4 --gif game.gif", "held", "next")
}

func TestADeathBeyondAnyEstimate(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.ok("evolve --objective survival --preview 1 --hold --beam 2 --randomizer uniform --from dt10 --features dt "+
		"--population 4 --generations 2 --test-budget 400k",
		"It was tuned on", "rows, the tallest board", "a floor, estimated on")
}

func TestExplainSearches(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const position = `echo '{"height": 6, "board": ["#########.", "#########.", "#########."], "piece": "S", %s}' | ` +
		`play explain --weights dt10`
	for _, key := range []string{"held", "hold"} {
		v := s.json(fmt.Sprintf(position, `"next": "oT", "`+key+`": "I"`))
		best := v["best"].(map[string]any)
		if best["hold"] != true || best["x"] != 10.0 || len(v["plan"].([]any)) != 3 {
			t.Error(v["best"], v["plan"])
		}
	}
	if best := s.json(fmt.Sprintf(position, `"next": "", "held": ""`))["best"].(map[string]any); best["hold"] != false {
		t.Error(best)
	}
	s.ok(fmt.Sprintf(position, `"next": "O", "held": "I"`), "(held) r=1 x=10", ", then ")
	for keys, want := range map[string]string{
		`"next": "OX"`:             "'X'",
		`"next": "OOOOOO"`:         "at most 5",
		`"held": "Q"`:              `"Q"`,
		`"held": "I", "hold": "T"`: "different",
	} {
		s.fails(fmt.Sprintf(position, keys), "line 1", want)
	}
	s.fails(fmt.Sprintf(position, `"next": "OTI"`)+" --weights lee-original", "beam all with preview 3")
}

func TestBadRules(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("beam.json", `{"format": 3, "weights": {"holes": -1}, "beam": 0}`)
	for line, want := range map[string]string{
		"play eval --preview 6":                             "0 to 5",
		"play eval --weights beam.json":                     "beam must be",
		"play eval --weights lee-original --preview 3":      "beam all with preview 3",
		"play watch --weights lee-original --preview 4":     "beam all with preview 4",
		"play eval --top-out never":                         "fit or spawn",
		"evolve --objective score --beam 0":                 "beam must be",
		"evolve --objective score --beam all --preview 5":   "beam all with preview 5",
		"evolve --measure during":                           "after or before",
		"evolve --preview 1 --hold":                         "no preview 1 or hold",
		"evolve --top-out spawn":                            "no top-out spawn",
		"play eval --objective judge --randomizer nes":      "no randomizer nes",
		"evolve export --weights lee-original --format csv": "cannot express",
	} {
		s.fails(line, want)
	}
}
