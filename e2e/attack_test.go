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

// attackRun is small, but has all the rules of versus play, and the tuner's usual schedule.
const attackRun = "evolve --objective attack --moves srs --preview 1 --hold --beam 2 --garbage 0.3 --max-pieces 40 " +
	"--population 8 --test-budget 2k"

func TestAttackAndGarbageTravelWithARun(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const rules = "attack, 10x20, bag, 40 pieces, preview 1, hold, moves srs, garbage 0.3"
	s.ok(attackRun+" --generations 3 --workers 1 --out whole", rules, "attack a game")
	s.ok(attackRun + " --generations 1 --workers 3 --out parts")
	s.fails("evolve resume parts --garbage 0.2", "--garbage")
	s.ok("evolve resume parts --generations 3 --test-budget 2k --garbage 0.30")
	s.sameRun("whole", "parts")
	s.ok("evolve --config whole/settings.toml --workers 3 --out again")
	s.sameRun("whole", "again")
	s.ok("cat whole/settings.toml whole/best.json", "garbage = 0.3", `"garbage": 0.3`, `"attack": `)
	s.ok("cat whole/report.html", rules)

	s.ok("evolve export --weights whole -o w.py && play eval --weights w.py --games 2", rules+";")
	s.ok("evolve export --weights whole --format c", "double garbage")
	s.ok("play eval --weights whole --games 2 --garbage 0", "moves srs;")
	s.ok("play eval --weights whole --games 2 --moves drop", "spins need --moves srs")
	s.ok("play watch --weights whole --gif game.gif", "rows of garbage", "# # #")
	s.ok("evolve sweep --out sweep --vary garbage=0,0.5 --seeds 1 --objective attack --features classic "+
		"--max-pieces 20 --population 4 --generations 1 --test-budget 1k", "garbage=0.5", "spins need --moves srs")

	for line, cause := range map[string]string{
		"evolve --garbage 0.3":                          "the judge objective's game has no garbage",
		"evolve --objective attack --garbage -1":        "0 to 2.5 rows",
		"evolve --objective attack --points 1,2,3,4":    "--points needs --objective score",
		"evolve critic --from dt10 --garbage 0.1":       "leave out --garbage",
		"evolve critic --from whole":                    "--own-rules=false --objective survival",
		"evolve --params a,b --garbage 0.3 -- true":     "--garbage",
		"play eval --weights critic10 --garbage 0.1":    "a critic cannot",
		"play eval --weights lee --garbage 0.1 -- true": "--garbage is for our simulator",
		"play eval --weights whole --estimate":          "--objective survival",
	} {
		s.fails(line, cause)
	}
}
