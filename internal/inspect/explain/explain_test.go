package explain

import (
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

func explainer(t *testing.T, name string, rules board.Rules) *Explainer {
	return testenv.Must(New(testenv.Must(weights.Shipped(name))(t), rules))(t)
}

func position(t *testing.T, text string) (read Position) {
	err := Positions(strings.NewReader(text), 20, func(p Position) error {
		read = p
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func TestTheBestMoveIsDrawnFirst(t *testing.T) {
	p := position(t, `{"board": ["####..####"], "piece": "O"}`)
	e := testenv.Must(explainer(t, "bcts", board.Rules{}).Explain(p))(t)
	if len(e.Moves) != 9 || e.Best.Step != (Step{Piece: "O", X: 5}) || e.Plan != nil {
		t.Fatalf("%d moves, the best is %+v, and the plan %v", len(e.Moves), e.Best.Step, e.Plan)
	}
	var out strings.Builder
	if err := e.Draw(&out, 1); err != nil {
		t.Fatal(err)
	}
	want := "O: top 1 of 9                   r=0 x=5\n" +
		"                           |....OO....|\n" +
		"                           |####OO####|\n"
	if !strings.HasPrefix(out.String(), want) {
		t.Errorf("it draws\n%s", &out)
	}
}

func TestAPositionWinsOverTheRulesUnlessItIsLimited(t *testing.T) {
	p := position(t, `{"board": [], "piece": "O", "next": "TI", "held": "I"}`)
	x := explainer(t, "bcts", board.Rules{Preview: 1})
	if e := testenv.Must(x.Explain(p))(t); len(e.Plan) != 3 || len(e.Moves) != 9+17 || x.ShowsLess(p) {
		t.Errorf("a plan of %d, and %d moves", len(e.Plan), len(e.Moves))
	}
	x.LimitPreview = true
	x.LimitHold = true
	if e := testenv.Must(x.Explain(p))(t); len(e.Plan) != 2 || len(e.Moves) != 9 {
		t.Errorf("when limited, a plan of %d, and %d moves", len(e.Plan), len(e.Moves))
	}
	if !x.ShowsLess(position(t, `{"board": [], "piece": "O"}`)) {
		t.Error("a missing preview goes unnoticed")
	}
}

func TestACriticPlaysTheLeastRiskOfItsShortlist(t *testing.T) {
	p := position(t, `{"height": 10, "board": ["##.#..####"], "piece": "T"}`)
	e := testenv.Must(explainer(t, "critic10", board.Rules{}).Explain(p))(t)
	if len(e.Shortlist) != 4 {
		t.Fatalf("a shortlist of %d", len(e.Shortlist))
	}
	for _, m := range e.Shortlist {
		if *m.Risk < *e.Best.Risk {
			t.Errorf("%v has less risk than %v", m.Step, e.Best.Step)
		}
	}
}

func TestTwoLandingsInOneColumnAreToldApart(t *testing.T) {
	p := position(t, `{"height": 8, "board": ["##........", "..........", ".........#"], "piece": "O"}`)
	e := testenv.Must(explainer(t, "bcts", board.Rules{Movement: board.SRS}).Explain(p))(t)
	tuck, drop := e.Moves[0], e.Moves[1]
	if tuck.Step != (Step{Piece: "O", X: 1, Y: 1}) || tuck.Cells != [4][2]int{{6, 0}, {6, 1}, {7, 0}, {7, 1}} ||
		tuck.Spin != "none" || drop.Step != (Step{Piece: "O", X: 1, Y: 4}) {
		t.Errorf("the first moves are %v at %v with the spin %q, and %v", tuck.Step, tuck.Cells, tuck.Spin, drop.Step)
	}
	var out strings.Builder
	if err := e.Draw(&out, len(e.Moves)); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"Keys of r=0 x=1 y=1: left left down left left drop\n", "Keys of r=0 x=1 y=4: left left left left drop\n",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("it lacks %q:\n%s", want, &out)
		}
	}
}

func TestAnEmptyHoldPlaysTheNextPiece(t *testing.T) {
	// Only an I fits, and it empties the board.
	const well = `"height": 4, "board": ["#########.", "#########.", "#########.", "#########."], "held": "-"`
	x := explainer(t, "bcts", board.Rules{Preview: 1, Hold: true})
	for pieces, want := range map[string]string{
		`"piece": "O", "next": "I"`:   "I held",
		`"piece": "I", "next": "O"`:   "I",
		`"piece": "I", "next": "I"`:   "I",
		`"piece": "I", "next": "OOO"`: "I O O",
		`"piece": "O", "next": "IOO"`: "I held O O",
		`"piece": "O"`:                "",
	} {
		e := testenv.Must(x.Explain(position(t, "{"+well+", "+pieces+"}")))(t)
		var plan []string
		for _, step := range e.Plan {
			plan = append(plan, step.Piece)
			if step.Hold {
				plan = append(plan, "held")
			}
		}
		if got := strings.Join(plan, " "); got != want || (e.Best == nil) != (want == "") {
			t.Errorf("%s: the plan is %q, want %q", pieces, got, want)
		}
	}

	p := position(t, "{"+well+`, "piece": "O", "next": "I"}`)
	if x.ShowsLess(p) {
		t.Error("an empty hold counts as none")
	}
	x = explainer(t, "bcts", board.Rules{Hold: true})
	x.LimitPreview = true
	if e := testenv.Must(x.Explain(p))(t); e.Best != nil {
		t.Errorf("with no preview it plays %v", e.Best.Step)
	}
}

func TestALostPositionHasNoBestMove(t *testing.T) {
	p := position(t, `{"height": 4, "board": [".#########", ".#########", ".#########"], "piece": "O"}`)
	e := testenv.Must(explainer(t, "bcts", board.Rules{TopOut: board.Spawn}).Explain(p))(t)
	if e.Best != nil || len(e.Moves) != 0 || !e.Blocked {
		t.Errorf("%+v", e)
	}
}

func TestVersusPlayGivesTheStreakWithoutSpins(t *testing.T) {
	p := position(t, `{"board": ["####..####"], "piece": "O", "combo": 5}`)
	best := testenv.Must(explainer(t, "bcts", board.Rules{Objective: board.Attack}).Explain(p))(t).Best
	if best.Attack == nil || *best.Attack != (Attack{Rows: 2, Combo: 6}) || best.Spin != "" {
		t.Errorf("%+v, with %+v", best, best.Attack)
	}
}
