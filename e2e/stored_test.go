//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"stackwright/internal/testenv"
	"stackwright/internal/words"
)

// Earlier releases wrote the files in testdata, and every later release must open them. Never regenerate them.

// storedGame is the user's game in which the stored runs of such a game were tuned.
const storedGame = ` -- sh -c 'while read line; do echo ${#line}; done'`

func decodeObject(s shell, text string) (object map[string]any) {
	s.Helper()
	if err := json.Unmarshal([]byte(text), &object); err != nil {
		s.Fatal(err)
	}
	return object
}

func TestStoredWeightsOpenWhole(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.copyTestdata()
	for _, format := range []string{"1", "2", "3", "3-formulas"} {
		name := "weights-format" + format + ".json"
		want := decodeObject(s, s.read(name))
		got := decodeObject(s, s.ok("evolve export --weights "+name+" 2>/dev/null"))
		want["format"] = got["format"] // which is always the newest
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s opens as %v", name, got)
		}
	}
	s.ok("play prove --weights weights-format1.json", "proved")
}

func TestStoredRunsOpenAndGoOn(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ dir, game string }{
		{dir: "run-format1-ga"},
		{dir: "run-format1-cmaes"},
		{dir: "run-format1-ce"},
		{dir: "run-format1-judge"},
		{dir: "run-format1-judge-unfinished"},
		{dir: "run-format2"}, // a survival with a search
		{dir: "run-format2-search-unfinished"},
		{dir: "run-format2-own-unfinished", game: storedGame},
		{dir: "sweep-format1/algo-ga_seed-1", game: storedGame},
	} {
		t.Run(c.dir, func(t *testing.T) {
			s := newShell(t)
			s.copyTestdata()
			s.checkOpens(c.dir, !strings.HasSuffix(c.dir, "unfinished"))
			s.checkGoesOn(c.dir, "evolve", c.game)
		})
	}
}

// A critic's checkpoint is too large to keep, so an earlier release writes one now. .ci/run builds that.
func TestAStoredCriticOpensAndGoesOn(t *testing.T) {
	const variable = "STACKWRIGHT_OLD_EVOLVE"
	oldEvolve := os.Getenv(variable)
	if oldEvolve == "" {
		testenv.Missing(t, "$"+variable+" to name the evolve of commit 8529eee")
	}
	t.Parallel()
	s := newShell(t)
	s.ok(words.Argument(oldEvolve) + " critic --from dt10 --height 4 --generations 1 --out critic")
	s.ok("sed -n 2p critic/checkpoint", "format 2")
	s.checkOpens("critic", true)
	s.checkGoesOn("critic", "evolve critic", "")
}

// checkOpens checks that a stored run shows the generation and the champion that its own files have.
func (s shell) checkOpens(dir string, finished bool) {
	s.Helper()
	best := decodeObject(s, s.read(dir+"/best.json"))
	status := s.json("evolve status " + dir)
	champion := status["champion"].(map[string]any)
	if status["finished"] != finished || status["generation"] != float64(s.generationsIn(dir)) {
		s.Error(status)
	}
	if !reflect.DeepEqual(champion["weights"], best["weights"]) {
		s.Errorf("its champion is %v, and its weight file has %v", champion["weights"], best["weights"])
	}
	if finished {
		s.ok("evolve report " + dir)
		s.ok("evolve resume "+dir, "nothing was changed")
	}
}

// checkGoesOn takes a stored run two generations further, and repeats it from its settings with a command.
func (s shell) checkGoesOn(dir, command, game string) {
	s.Helper()
	history := s.read(dir + "/history.csv")
	before := s.generationsIn(dir)
	testBudget := "20k"
	if game != "" {
		testBudget = "20"
	}
	resume := fmt.Sprintf("evolve resume %s --generations %d --test-budget %s%s", dir, before+2, testBudget, game)
	s.ok(resume, fmt.Sprint("from generation ", before), fmt.Sprint(before+2, " generations"))
	if !strings.HasPrefix(s.read(dir+"/history.csv"), history) || s.generationsIn(dir) != before+2 {
		s.Errorf("its history became:\n%s", s.read(dir+"/history.csv"))
	}
	s.ok("evolve resume "+dir, "nothing was changed") // now from a checkpoint of the newest format
	repeat := fmt.Sprintf("%s --config %s/settings.toml --generations 1 --test-budget %s", command, dir, testBudget)
	s.ok(repeat+" --out again"+game, " 1 generation,")
}

// generationsIn counts the rows of a run's history.
func (s shell) generationsIn(dir string) int {
	return strings.Count(s.read(dir+"/history.csv"), "\n") - 1
}

func TestAStoredSweepGoesOn(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.copyTestdata()
	s.ok("evolve status sweep-format1", "finished", "not running")
	s.ok("evolve export --weights sweep-format1/algo-ga_seed-1", `"own_game": true`)

	const sweep = "evolve sweep --params a,b --range a=0:1 --population 4 --generations 3 --vary algo=ga,ce --seeds 1"
	s.ok(sweep + " --out sweep-format1" + storedGame)
	s.ok("evolve status sweep-format1/algo-ce_seed-1", "finished, because")
	if rows := s.csv("sweep-format1/summary.csv"); len(rows) != 3 {
		t.Error(rows)
	}
}
