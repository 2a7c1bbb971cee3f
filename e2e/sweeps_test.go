//go:build unix

package e2e

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

const tinySweep = "evolve sweep --features classic --height 6 --seeds 1 "

// quickSweep returns a sweep of game.py, which has no costly final test or report.
func quickSweep(flags, game string) string {
	return "evolve sweep --params a,b --workers 1 " + flags + game
}

func TestASweepGoesOnWithALargerBudget(t *testing.T) {
	t.Parallel()
	s, game := newGameShell(t)
	sweep := func(flags string) string { return quickSweep("--seeds 2 --vary population=4,100 "+flags, game) }
	s.fails(sweep("--budget 120 --out got"), "Run 1 of 4", "too small", "limit raised")
	s.fails(sweep("--budget 100 --out got"), "may only raise")
	s.ok(sweep("--budget 700 --out got"))
	s.ok(sweep("--budget 700 --out want"))
	s.ok("cmp want/summary.csv got/summary.csv")
	s.sameRun("want/population-4_seed-1", "got/population-4_seed-1")

	// An extension that fails half way compares no run of the old budget with one of the new.
	s.fails(sweep("--budget 1200 --out got") + ` 'assert n < 900'`)
	s.ok("evolve status got", "population-100_seed-2 is left out: the sweep has yet to extend it")
	if strings.Contains(s.read("got/summary.csv"), "seed-2") {
		t.Error(s.read("got/summary.csv"))
	}

	s.fails(quickSweep("--seeds 1 --vary budget=200,1 --out varied", game), "too small")
	s.fails(quickSweep("--seeds 1 --vary budget=300 --out varied", game), "also has budget=200")
	s.ok(quickSweep("--seeds 1 --vary budget=200,300 --out varied", game))
}

func TestASweepGoesOnWithMoreTime(t *testing.T) {
	s, game := newGameShell(t)
	sweep := func(flags string) string {
		return quickSweep("--seeds 1 --generations 1 --vary population=4,6 --out study "+flags, game)
	}
	// The first run plays 40 games, and this game stalls in the second.
	s.fails(sweep("--time 2s")+` 'if n > 45: time.sleep(60)'`, "Run 1 of 2", "limit raised")
	s.ok(sweep("--time 1h"))
	if rows := s.csv("study/summary.csv"); len(rows) != 3 {
		t.Error(rows)
	}
}

func TestASweepsFolderIsKeptForThatSweep(t *testing.T) {
	t.Parallel()
	s, game := newGameShell(t)
	const first = "--generations 1 --population 4 --seeds 2 --seed 5 --vary algo=ga,ce --out study"
	// This is what a kill during the first write leaves, of a sweep and of a run.
	s.ok("mkdir study run && touch study/sweep.lock study/sweep.json.partial study/.X7.partial")
	s.ok("touch run/lock run/checkpoint.partial")
	s.ok("evolve --params a,b --generations 1 --out run" + game)
	s.ok(quickSweep(first, game))
	const look = "find study -type f | sort | xargs cksum"
	before := s.ok(look)
	for _, change := range [][3]string{
		{"algo=ga,ce", "algo=ga,cmaes", "also has algo=ce"},
		{"algo=ga,ce", "name=a,b", "other flags"},
		{"--seed 5", "--seed 9", "--seed 5"},
		{"--seeds 2", "--seeds 1", "--seeds 2"},
		{"--population 4", "--population 5", "population = 4"},
		{"--generations 1", "--generations 1 --budget 1M", "may only raise"},
	} {
		s.fails(quickSweep(strings.Replace(first, change[0], change[1], 1), game), change[2])
	}
	for _, name := range []string{
		"sweep.json",
		"SWEEP.JSON",
		"sweep.lock",
		"summary.csv",
		"table.csv",
		"curves.csv",
		"report.html",
		"algo-ga_seed-5",
	} {
		s.fails("evolve export -o study/"+name, "belongs to a sweep")
	}
	s.fails("evolve report run -o study/report.html", "belongs to a sweep")
	s.fails("evolve export -o run/sweep.json", "belongs to")
	if after := s.ok(look); after != before {
		t.Errorf("%s became %s", before, after)
	}
	more := strings.NewReplacer("--seeds 2", "--seeds 3", "ga,ce", "cmaes,ce,ga").Replace(first)
	s.ok(quickSweep(more, game)+" && evolve report study", "Run 9 of 9")
}

func TestASweepLeavesOutARunThatIsExtendedOrDamaged(t *testing.T) {
	t.Parallel()
	s, game := newGameShell(t)
	sweep := quickSweep("--generations 1 --population 4 --seeds 3 --vary algo=ga,ce --out study", game)
	s.ok(sweep + " && cp study/summary.csv whole.csv")
	s.ok("evolve resume study/algo-ga_seed-1 --generations 9" + game)
	s.ok("cd study/algo-ce_seed-2 && echo x > checkpoint && echo x > checkpoint.previous && " +
		"rm ../algo-ce_seed-3/checkpoint*")
	const look = "cksum study/algo-ga_seed-1/* study/algo-ce_seed-[23]/*"
	before := s.ok(look)
	for _, command := range []string{"evolve status study", "evolve report study && cat study/report.html", sweep} {
		s.ok(command, "algo-ga_seed-1 is left out",
			"--generations 9", "algo-ce_seed-2 is left out", "damaged", "algo-ce_seed-3 is left out")
	}
	status := s.json("evolve status study --json")
	if len(status["runs"].([]any)) != 4 || len(status["left_out"].([]any)) != 3 {
		t.Error(status)
	}
	if rows := s.csv("study/summary.csv"); len(rows) != 4 || s.ok(look) != before {
		t.Error("a run that is left out was compared or changed:", rows)
	}
	s.ok("mv study/algo-ga_seed-1 study/algo-ce_seed-[23] . && " + sweep + " && cmp study/summary.csv whole.csv")

	s.copyTestdata() // whose plan has no limits
	s.ok("evolve resume sweep-format1/algo-ce_seed-1 --generations 4" + game)
	if out := s.ok("evolve status sweep-format1", "algo-ce_seed-1 is left out"); strings.Count(out, "left out") != 1 {
		t.Error(out)
	}
}

func TestAStoredSweepGainsItsTablesButKeepsTheUsersFiles(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.copyTestdata()
	s.write("sweep-format1/table.csv", "mine\n")
	s.fails("evolve report sweep-format1", "table.csv was not written by the sweep")
	s.ok("grep -x mine sweep-format1/table.csv && rm sweep-format1/table.csv")
	s.ok("evolve report sweep-format1 -o other.html && test ! -e sweep-format1/curves.csv")
	s.ok("evolve report sweep-format1 && evolve report sweep-format1 --plots p && test -s p/generations.png")

	// With one seed, a setting's figures are its run's.
	history := s.csv("sweep-format1/algo-ga_seed-1/history.csv")
	curves := s.csv("sweep-format1/curves.csv")
	if got := strings.Join(curves[1][:8], " "); got != "algo=ga ga 1 1 "+history[1][1]+" "+history[1][3]+"  " {
		t.Errorf("%q is not from %q", curves[:2], history[:2])
	}
	if table := s.csv("sweep-format1/table.csv"); len(table) != 2 { // the run of ce is not finished
		t.Error(table)
	}
}

func TestAStoredSweepKeepsTheDefaultsThatItBeganWith(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.copyTestdata()
	// A sweep over the population alone, of which the stored run of ga is the first setting's.
	s.ok("mkdir old && cp -r sweep-format1/algo-ga_seed-1 old/population-4_seed-1")
	s.write("old/sweep.json", `{"format": 1, "vary": [{"flag": "population", "values": ["4", "5"]}], `+
		`"first_seed": 1, "seeds": 1}`)
	const sweep = "evolve sweep --params a,b --range a=0:1 --generations 3 --vary population=4,5 --out old --seeds "
	s.ok(sweep + "1" + storedGame)
	s.ok(sweep + "2" + storedGame)
	s.ok("cat old/population-5_seed-2/settings.toml", "algo = 'ga'")
}

// makeFloor turns a run's final score into a floor from a shorter board. A real one takes many seconds to play.
func (s shell) makeFloor(dir string, height int) {
	_, body, _ := strings.Cut(s.read(dir+"/checkpoint"), "\n")
	floor := fmt.Sprintf(`"final":{"floor":true,"estimate":true,"height":%d,`, height)
	body = strings.Replace(body, `"final":{`, floor, 1)
	s.write(dir+"/checkpoint", fmt.Sprintf("%x\n%s", sha256.Sum256([]byte(body)), body))
}

func TestASweepRanksNoFloor(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const sweep = "evolve sweep" + tinyGame + "--population 4 --generations 1 --seeds 1 --vary algo=ga,ce" +
		" --out study" + smallTest
	s.ok(sweep, "the best median")
	s.makeFloor("study/algo-ga_seed-1", 5)
	s.ok(sweep, "undecided: only a floor", "undecided: no other setting")
	s.makeFloor("study/algo-ce_seed-1", 4)
	if out := s.ok(sweep); strings.Count(out, "undecided: only a floor") != 2 || strings.Contains(out, "best median") {
		t.Error(out)
	}
	s.ok("evolve report study --plots p --plot-format svg && test ! -e p/finals.svg && cat p/curves.svg",
		"algo=ce (undecided")
	s.ok("cat study/report.html", "rank nothing", "undecided: only a floor")
}
