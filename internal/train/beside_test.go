package train

import (
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/testenv"
	"stackwright/sim"
	"stackwright/weights"
)

// runTest tests one shipped policy as the champion of a run from another, and checks its count of pieces.
func runTest(t *testing.T, rules board.Rules, champion, start string, pieces, least int64) Result {
	local := testenv.Must(sim.NewLocal(1, ""))(t)
	test := PolicyTest{
		Machines:  Machines{Games: local, Local: local},
		Champion:  testenv.Must(weights.Shipped(champion))(t),
		Start:     testenv.Must(weights.Shipped(start))(t),
		StartRole: GivenStart,
		Pieces:    pieces,
		Least:     least,
	}
	test.Champion.Rules = &rules
	for name := range test.Start.Weights { // a search scales its start
		test.Start.Weights[name] *= 0.37
	}
	result := testenv.Must(test.Run(t.Context()))(t)
	if result.Work > pieces || !rules.Provable() && result.Work != local.Pieces() {
		t.Errorf("%v: it counts %d pieces of %d, and played %d", rules, result.Work, pieces, local.Pieces())
	}
	return result
}

func TestAChampionIsSetBesideItsStartAndTheBestShippedPolicy(t *testing.T) {
	short := board.Rules{Objective: board.Survival, Height: 5, Randomizer: board.Uniform}
	ten := board.Rules{Objective: board.Survival, Height: 10, Randomizer: board.Uniform}
	points := board.Rules{Objective: board.Score, Height: 20, Randomizer: board.Bag, Points: board.DefaultPoints()}
	for _, c := range []struct {
		rules                  board.Rules
		champion, start, best  string
		besideStart, besideOur Verdict
	}{
		{short, "dt10", "lee", "survivor10", Better, Worse},
		{short, "lee", "dt10", "survivor10", Worse, Worse},
		{ten, "lee", "dt10", "critic10", Worse, Worse},
		{points, "contest", "contest", "contest", Same, Same},
		{points, "contest", "dt20", "contest", Better, Same},
		{board.JudgeRules(), "judge", "lee", "judge", Better, Same},
		{board.JudgeRules(), "lee", "judge", "judge", Worse, Worse},
	} {
		beside := runTest(t, c.rules, c.champion, c.start, 300_000, 0).Beside
		start, best := beside.Start, beside.Shipped
		if start.Verdict != c.besideStart || best.Verdict != c.besideOur || best.Name != c.best {
			t.Errorf("%s from %s, %v: %+v, %+v", c.champion, c.start, c.rules, start, best)
		}
		if start.Recorded != (c.rules == ten) {
			t.Errorf("%s, %v: recorded is %v", c.start, c.rules, start.Recorded)
		}
	}
}

func TestATightTestGoesToTheChampionFirst(t *testing.T) {
	rules := board.Rules{Objective: board.Score, Height: 19, Randomizer: board.Bag, Points: board.DefaultPoints()}
	for _, pieces := range []int64{150, 2000, 24_000} {
		result := runTest(t, rules, "dt20", "lee", pieces, 24_000)
		if pieces == 24_000 && (result.Score.Floor || result.Score.Games < 16) {
			t.Errorf("the champion has %+v", result.Score)
		}
		for _, c := range result.Beside.All() {
			if c.Score.Floor && c.Verdict != Unknown && c.Verdict != Worse {
				t.Errorf("%d pieces: %+v", pieces, c)
			}
		}
	}
}

func TestAVerdictIsPutInPlainWords(t *testing.T) {
	recorded := func(s weights.Score) tested { return tested{Result: Result{Score: &s}, recorded: true} }
	lines := board.Rules{Objective: board.Survival, Height: 20, Randomizer: board.Uniform}
	proved := weights.Score{Mean: 4.4, Worst: 7, Proved: true}
	for _, c := range []struct {
		rules           board.Rules
		champion, other weights.Score
		want            string
	}{
		{lines, weights.Score{Mean: 90, Stderr: 3}, weights.Score{Mean: 190, Stderr: 4},
			"worse, by 100 (95% interval: 90.2 to 109.8)"},
		{lines, weights.Score{Mean: 90, Stderr: 3}, weights.Score{Mean: 95, Stderr: 4}, "level with it"},
		{lines, weights.Score{Mean: 1e6, Floor: true}, weights.Score{Mean: 500, Stderr: 5}, "better, by far"},
		{lines, weights.Score{Mean: 500, Floor: true}, weights.Score{Mean: 1e6, Stderr: 5}, "too rough"},
		{lines, weights.Score{Mean: 500, Stderr: 5}, weights.Score{Floor: true}, "not measured"},
		{board.JudgeRules(), proved, proved, "just the same"},
		{board.JudgeRules(), weights.Score{Mean: 4.39, Worst: 9, Proved: true}, proved, "worse, by its losses or its worst"},
	} {
		text := compare(c.rules, BestShipped, recorded(c.champion), recorded(c.other)).Describe(OurGame(c.rules))
		if !strings.Contains(text, c.want) {
			t.Errorf("no %q in %q", c.want, text)
		}
	}
}
