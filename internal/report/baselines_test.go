package report

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/testenv"
	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/weights"
)

func TestBaselinesAreSoundAndPaidForOnce(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	local := testenv.Must(sim.NewLocal(0, ""))(t)
	for height, sound := range map[int]bool{6: true, 22: false} {
		rules := board.Rules{Objective: board.Survival, Height: height, Randomizer: board.Bag}
		first, spent := Baselines(t.Context(), local, rules, 100_000), local.Pieces()
		if again := Baselines(t.Context(), local, rules, 100_000); !reflect.DeepEqual(first, again) || local.Pieces() != spent {
			t.Errorf("%v: measured again", rules)
		}
		run := Run{About: train.About{Game: train.OurGame(rules)}, Test: &weights.Score{Mean: 9}}
		if note := baselineChart([]Run{run}, first).Note; (first[3].Score != nil) != sound || strings.Contains(note, "bcts") == sound {
			t.Errorf("%v: %+v: %s", rules, first[3], note)
		}
	}
}

func TestTheStandardTableIsWholeAndRepeats(t *testing.T) {
	var table map[string][]Baseline
	if err := json.Unmarshal(standardTable, &table); err != nil || len(table) != 5 {
		t.Fatal(len(table), err)
	}
	local, rules := testenv.Must(sim.NewLocal(0, ""))(t), board.Rules{Objective: board.Survival, Height: 10, Randomizer: board.Uniform}
	for _, want := range table[rules.String()][:testenv.Size(1, 2)] {
		got := testenv.Must(ScoreBaseline(t.Context(), local, rules, want.Name, 3e7))(t).Score
		if got == nil || got.Stderr > got.Mean/10 || testenv.Beyond(got.Mean-want.Score.Mean, 4*math.Hypot(got.Stderr, want.Score.Stderr)) {
			t.Errorf("%s: %+v, but the table has %+v", want.Name, got, want.Score)
		}
	}
	for rules, baselines := range table {
		for i, baseline := range baselines {
			if baseline.Name != Published[i] || baseline.Score == nil {
				t.Errorf("%s: %+v", rules, baseline)
			}
		}
	}
}
