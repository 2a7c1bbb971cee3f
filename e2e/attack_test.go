//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"stackwright/internal/testenv"
	"stackwright/internal/words"
)

func TestExplainGivesTheReferencesAttack(t *testing.T) {
	t.Parallel()
	type move struct {
		Cells      [4][2]int `json:"cells"`
		Spin       string    `json:"spin"`
		Attack     int       `json:"attack"`
		Combo      int       `json:"combo"`
		BackToBack bool      `json:"back_to_back"`
	}
	path := testenv.Shared(t, "reference/attack-moves.jsonl")
	cases := slices.Collect(strings.Lines(string(testenv.Must(os.ReadFile(path))(t))))
	out := newShell(t).ok("play explain --weights lee --moves srs --json 2>/dev/null < " + words.Argument(path))
	answers := slices.Collect(strings.Lines(out))
	if len(answers) != len(cases) || len(cases) == 0 {
		t.Fatalf("%d answers to %d cases", len(answers), len(cases))
	}
	for i := range cases {
		var want struct{ Move move }
		var got struct{ Moves []move }
		if json.Unmarshal([]byte(cases[i]), &want) != nil || json.Unmarshal([]byte(answers[i]), &got) != nil {
			t.Fatalf("line %d is not JSON", i+1)
		}
		if !slices.Contains(got.Moves, want.Move) {
			t.Errorf("line %d: no %+v among %+v", i+1, want.Move, got.Moves)
		}
	}
}

func TestExplainNamesWhatIsWrongWithAStreak(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	explain := func(members string) string {
		s.write("in", `{"board": ["####......", "###...####", "####.#####"], "piece": "T", `+members+"}")
		return "play explain --weights dellacherie --moves srs < in"
	}
	s.ok(explain(`"combo": 2.0, "back_to_back": true`), "(a full spin), for attack 6")
	s.ok(explain(`"combo": null, "back_to_back": null`), "(a full spin), for attack 4")
	for members, cause := range map[string]string{
		`"combo": -1`:        "combo is -1: want how many moves",
		`"combo": 1.5`:       "combo is 1.5: want",
		`"combo": 1e30`:      "from 0 to 1000000",
		`"combo": "2"`:       `combo is "2": want`,
		`"back_to_back": 1`:  "back_to_back is 1: want true",
		`"backToBack": true`: `did you mean "back_to_back"?`,
		`"B2B": true`:        `did you mean "back_to_back"?`,
		`"combo_count": 2`:   `did you mean "combo"?`,
		`"garbage": 0.3`:     "a position has no rules",
	} {
		s.fails(explain(members), cause)
	}
}

func TestTheFlagBeamTakesThePlaceOfTheFiles(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const vector = `"weights": {"holes": -4, "landing_height": -1, "bumpiness": -1}`
	s.write("usual.json", `{"format": 3, "name": "a", `+vector+`}`)
	s.write("narrow.json", `{"format": 3, "name": "a", "beam": 1, `+vector+`}`)
	s.write("in", `{"board": ["##..#...#."], "piece": "S", "next": "ZOT"}`)
	const rules = " --height 5 --preview 2 --max-pieces 60 2>/dev/null"
	for _, command := range []string{
		"eval --games 20 --weights W" + rules,
		"ablate --games 20 --weights W" + rules,
		"compare W lee --games 20" + rules + " | sed -n '2s/.*json *//p'",
		"watch --weights W" + rules,
		"explain --weights W < in 2>/dev/null",
	} {
		with := func(weights string) string { return s.ok("play " + strings.Replace(command, "W", weights, 1)) }
		usual, narrow := with("usual.json"), with("narrow.json")
		if usual == narrow || with("usual.json --beam 1") != narrow || with("narrow.json --beam 8") != usual {
			t.Errorf("play %s does not go by --beam:\n%s%s", command, usual, narrow)
		}
	}
	s.fails("play eval --weights modern --beam 0", "1 to 5000")
	s.fails("play eval --weights modern --beam all --preview 3", "a beam such as 64")
	s.fails("play eval --weights lee --beam 3 -- true", "--beam is for our simulator")
}
