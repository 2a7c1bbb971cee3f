package sim_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/testenv"
	"stackwright/sim"
	"stackwright/weights"
)

func shipped(t testing.TB, name string) *weights.Player {
	return testenv.Must(testenv.Must(weights.Shipped(name))(t).Player())(t)
}

func newLocal(t testing.TB) *sim.Local { return testenv.Must(sim.NewLocal(0, ""))(t) }

func survival(height int, r board.Randomizer) board.Rules {
	return board.Rules{Objective: board.Survival, Height: height, Randomizer: r}
}

func measure(t testing.TB, s sim.Simulator, rules board.Rules, plan sim.Plan, p *weights.Player) sim.Score {
	return testenv.Must(sim.Measure(t.Context(), s, rules, plan, p))(t)[0]
}

func TestReferenceMoves(t *testing.T) {
	cases, player := testenv.Cases(t, "bcts-moves.jsonl", 500), shipped(t, "bcts")
	var positions []sim.Position
	for _, c := range cases {
		p, _ := board.ParsePiece(c.Piece)
		field := testenv.Must(board.Parse(c.Height, c.Board))(t)
		positions = append(positions, sim.Position{Board: field, Piece: p})
	}
	for _, kernel := range sim.Kernels() {
		for i, choice := range testenv.Must(sim.NewLocal(1, kernel))(t).Choose(player, positions) {
			p := &positions[i]
			plain, _ := player.Choose(&p.Board, p.Piece)
			if choice.Placement != plain.Placement || choice.Column+1 != cases[i].X ||
				!slices.Equal(plain.Shape.Rows(), cases[i].Shape) {
				t.Errorf("%s, line %d: %v, and the plain chooser %v", kernel, i+1, choice, plain.Placement)
			}
		}
	}
}

// playOut is a game as the readable core plays it.
func playOut(p *weights.Player, rules board.Rules, next func() board.Piece) (figure, pieces int64) {
	b := board.Board{Height: rules.Height}
	for pieces < rules.Cap() {
		pieces++
		m, ok := p.Choose(&b, next())
		b = m.After
		switch {
		case rules.Objective == board.Judge && (!ok || m.Lines > 0):
			return pieces, pieces
		case !ok:
			return figure, pieces
		case rules.Objective == board.Score && m.Lines > 0:
			figure += rules.Points[m.Lines-1]
		default:
			figure += int64(m.Lines)
		}
	}
	return figure, pieces
}

func TestGamesMatchTheReadableCore(t *testing.T) {
	p := shipped(t, "lee")
	points := [4]int64{1, 10, 100, 1000}
	for _, rules := range []board.Rules{
		survival(7, board.Uniform),
		{Objective: board.Judge, Height: 5, Randomizer: board.Uniform},
		{Objective: board.Score, Height: 16, Randomizer: board.Bag, MaxPieces: 60, Points: points},
	} {
		const games = 150
		var want sim.GameTotals
		for game := range uint64(games) {
			supply := board.NewSupply(rules.Randomizer, board.Seed(9).Derive(game))
			figure, pieces := playOut(p, rules, supply.Deal)
			want.Sum += uint64(figure)
			want.Squares[1] += uint64(figure * figure)
			want.Pieces += pieces
		}
		got := testenv.Must(newLocal(t).Run(t.Context(), &sim.Batch{
			Method: sim.Games, Rules: rules, Features: features.Names(p.Features),
			Players: []sim.Vectors{{Low: p.Low}}, Tasks: []sim.Task{{Seed: 9, Job: sim.GamesJob{Games: games}}},
		}))(t)[0].(sim.GamesResult)
		if got.Sum != want.Sum || got.Squares != want.Squares || got.Pieces != want.Pieces || got.Games != games {
			t.Errorf("%v: %+v, want %+v", rules, got, want)
		}
	}
}

func TestOrdersMatchPlayingEachOrder(t *testing.T) {
	p, rules := shipped(t, "dellacherie"), board.JudgeRules()
	rules.MaxPieces = board.Pieces
	var total int64
	var walk func(order []board.Piece)
	walk = func(order []board.Piece) {
		if len(order) == board.Pieces {
			dealt := 0
			_, pieces := playOut(p, rules, func() board.Piece {
				dealt++
				return order[dealt-1]
			})
			total += pieces
		}
		for next := range board.Piece(board.Pieces) {
			if !slices.Contains(order, next) {
				walk(append(order, next))
			}
		}
	}
	walk(nil)
	got := measure(t, newLocal(t), rules, sim.GamesPlan(rules, 1, 1), p)
	if got.Games != 5040 || got.Mean != float64(total)/5040 {
		t.Errorf("%+v, want a mean of %d/5040", got, total)
	}
}

func versusRules(pieces int64) board.Rules {
	return board.Rules{
		Objective: board.Attack, Height: 12, Randomizer: board.Bag, MaxPieces: pieces,
		Movement: board.SRS, Preview: 2, Hold: true, Garbage: 0.3,
	}
}

func TestResultsDependOnTheJobAlone(t *testing.T) {
	players := []*weights.Player{shipped(t, "lee"), shipped(t, "dt10"), shipped(t, "eltetris")}
	for _, c := range []struct {
		rules board.Rules
		plan  sim.Plan
	}{
		{survival(6, board.Uniform), sim.Plan{Method: sim.Games, Parts: 3, Size: 100}},
		{board.JudgeRules(), sim.Plan{Method: sim.Orders, Parts: 1}},
		{survival(14, board.Bag), sim.Plan{Method: sim.Splitting, Parts: 2, Size: 50}},
		{versusRules(20), sim.Plan{Method: sim.Games, Parts: 2, Size: 3}},
	} {
		var want []sim.Score
		for _, p := range players { // each alone
			want = append(want, measure(t, newLocal(t), c.rules, c.plan, p))
		}
		for _, kernel := range sim.Kernels() {
			for _, workers := range []int{1, 2, 7} {
				local := testenv.Must(sim.NewLocal(workers, kernel))(t)
				got := testenv.Must(sim.Measure(t.Context(), local, c.rules, c.plan, players...))(t)
				if !reflect.DeepEqual(got, want) {
					t.Errorf("%s on %s with %d workers: %+v, want %+v", c.plan.Method, kernel, workers, got, want)
				}
			}
		}
	}
}

// If this fails, stored policies may play differently, or stored runs resume differently.
func TestSignature(t *testing.T) {
	for _, kernel := range sim.Kernels() {
		local := testenv.Must(sim.NewLocal(1, kernel))(t)
		if got := testenv.Must(local.Signature(t.Context(), 1_000_000))(t); got != "e41e16c3fdd9600d" {
			t.Errorf("%s has the signature %s", kernel, got)
		}
	}
}

func TestPublishedMeans(t *testing.T) {
	testenv.Slow(t)
	local, rules := newLocal(t), survival(10, board.Uniform)
	if local.Kernel() == "go" {
		t.Skip("too slow without a vector kernel, which plays the same moves")
	}
	for name, want := range map[string]float64{"dellacherie": 2350, "bcts": 3860, "dt10": 5060, "dt20": 4540} {
		got := measure(t, local, rules, sim.GamesPlan(rules, 1, testenv.Size[int64](1500, 4000)), shipped(t, name))
		if testenv.Beyond(got.Mean/want-1, 0.08) {
			t.Errorf("%s averages %.0f lines, want %.0f", name, got.Mean, want)
		}
	}
}

func TestAPlayerThatCannotBeBatchedIsRefused(t *testing.T) {
	rules, holes := survival(7, board.Uniform), features.ByName("holes")
	for want, bad := range map[string]*weights.Player{
		"does not fit":     {Features: []*features.Feature{holes}},
		"repeated":         {Features: []*features.Feature{holes, holes}, Low: []int16{1, 1}},
		"neither built in": {Features: []*features.Feature{{Name: "holes"}}, Low: []int16{1}},
	} {
		_, err := sim.Measure(t.Context(), newLocal(t), rules, sim.GamesPlan(rules, 1, 1), bad)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
}

func TestCapsAndCancelling(t *testing.T) {
	rules, p := survival(20, board.Bag), shipped(t, "bcts")
	rules.MaxPieces = 500
	if got := measure(t, newLocal(t), rules, sim.GamesPlan(rules, 1, 5), p); got.Capped != 5 || got.Pieces != 2500 {
		t.Errorf("%+v", got)
	}
	rules.MaxPieces = board.PieceLimit
	for _, plan := range []sim.Plan{sim.GamesPlan(rules, 1, 3), {Method: sim.Splitting, Parts: 1, Size: 1 << 30}} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if _, err := sim.Measure(ctx, newLocal(t), rules, plan, p); !errors.Is(err, context.DeadlineExceeded) {
			t.Error(err)
		}
		cancel()
	}
}

func TestNoAllocationPerPiece(t *testing.T) {
	local, rules, p := newLocal(t), survival(20, board.Bag), shipped(t, "bcts")
	rules.MaxPieces = 2000
	for _, plan := range []sim.Plan{sim.GamesPlan(rules, 1, 20), {Method: sim.Splitting, Parts: 2, Size: 100}} {
		if n := testing.AllocsPerRun(2, func() { measure(t, local, rules, plan, p) }); n > 200 {
			t.Errorf("%s allocates %v times for some 40,000 pieces", plan.Method, n)
		}
	}

	rules = versusRules(100)
	if n := testing.AllocsPerRun(2, func() { measure(t, local, rules, sim.GamesPlan(rules, 1, 20), p) }); n > 200 {
		t.Errorf("versus play allocates %v times for some 2,000 pieces", n)
	}
}

func TestMalformedBatches(t *testing.T) {
	for name, spoil := range map[string]func(*sim.Batch){
		"method":  func(b *sim.Batch) { b.Method = sim.Orders },
		"height":  func(b *sim.Batch) { b.Rules.Height = 25 },
		"feature": func(b *sim.Batch) { b.Features[0] = "luck" },
		"formula": func(b *sim.Batch) { b.Formulas = features.Formulas{"holes": strings.Repeat("1+", 9999)} },
		"weights": func(b *sim.Batch) { b.Players[0].Low = nil },
		"player":  func(b *sim.Batch) { b.Tasks[0].Player = 1 },
		"size":    func(b *sim.Batch) { b.Tasks[0].Job = sim.GamesJob{} },
		"job":     func(b *sim.Batch) { b.Tasks[0].Job = sim.OrdersJob{} },
		"name":    func(b *sim.Batch) { b.Method = "guessing" },
	} {
		b := &sim.Batch{
			Method: sim.Games, Rules: survival(5, board.Bag), Features: []string{"holes"},
			Players: []sim.Vectors{{Low: []int16{-1}}}, Tasks: []sim.Task{{Job: sim.GamesJob{Games: 1}}},
		}
		testenv.Must(newLocal(t).Run(t.Context(), b))(t)
		spoil(b)
		if _, err := newLocal(t).Run(t.Context(), b); err == nil {
			t.Errorf("a bad %s was run", name)
		}
	}
}
