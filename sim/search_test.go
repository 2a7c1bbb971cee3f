package sim_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/sim"
	"stackwright/weights"
)

func withBeam(p *weights.Player, beam weights.Beam) *weights.Player {
	p.Beam = beam
	return p
}

// sameChoice checks the kernels and the plain chooser against the wanted move.
func sameChoice(t *testing.T, p *weights.Player, positions []sim.Position, wanted func(i int, c sim.Choice) bool) {
	t.Helper()
	choices, distinct := map[string][]sim.Choice{}, len(positions)
	positions = slices.Repeat(positions, 16) // so many go through the sieve
	for _, kernel := range sim.Kernels() {
		choices[kernel] = testenv.Must(sim.NewLocal(1, kernel))(t).Choose(p, positions)
	}
	for _, at := range positions[:distinct] {
		c := sim.Choice{Lost: true}
		if steps := p.Search(at.Rules(), at.State(at.Board, at.Piece)); steps != nil {
			c = sim.Choice{Placement: steps[0].Placement, Hold: steps[0].Hold}
		}
		choices["plain"] = append(choices["plain"], c)
	}
	for chooser, list := range choices {
		for i, c := range list {
			if at := positions[i]; !wanted(i%distinct, c) {
				t.Fatalf("%s, beam %v, measure %q: %+v for %v, %+v on %q",
					chooser, p.Beam, p.Timing, c, at.Piece, at.Outlook, at.Board.Rows())
			}
		}
	}
}

func TestReferenceSearchMoves(t *testing.T) {
	for group := range slices.Chunk(testenv.Cases(t, "search-moves.jsonl", 280), 40) { // each has one policy
		var positions []sim.Position
		for _, c := range group {
			piece, _ := board.ParsePiece(c.Piece)
			positions = append(positions, sim.Position{
				Board:   testenv.Must(board.Parse(c.Height, c.Board))(t),
				Piece:   piece,
				Outlook: testenv.Must(board.ParseOutlook(c.Next, c.Held))(t),
			})
		}
		beam := testenv.Must(weights.ParseBeam(fmt.Sprint(group[0].Beam)))(t)
		policy := weights.Policy{Weights: group[0].Weights, Beam: beam, Timing: weights.Timing(group[0].Measure)}
		sameChoice(t, testenv.Must(policy.Player())(t), positions, func(i int, c sim.Choice) bool {
			want, piece := group[i].Best, positions[i].Piece
			if c.Hold {
				piece = positions[i].Held
			}
			sameShape := slices.Equal(piece.Shape(c.Turn).Rows(), want.Shape)
			return !c.Lost && c.Hold == want.Hold && c.Column+1 == want.X && sameShape
		})
	}
}

func TestSearchMatchesTheOracle(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 14))
	var lost, held int
	piece := func() board.Piece { return board.Piece(r.IntN(board.Pieces)) }
	for round := range 24 {
		list := testenv.Must(features.Parse([]string{"dt,contest", "rich,spawn", "classic", "first-row"}[round%4]))(t)
		p := &weights.Player{Features: list, SwitchHeight: 4, Beam: weights.Beam(1 + r.IntN(3))}
		if round >= 12 {
			p.Timing = weights.Before
		}
		preview := round % 6
		hold := round%5 < 3
		height := 4 + r.IntN(4)
		if preview == 1 {
			p.Beam = []weights.Beam{weights.BeamAll, 20}[round/12]
			height = 4
		}
		models := [2]oracle.Search{}
		for i, vector := range []*[]int16{&p.Low, &p.High} {
			models[i] = oracle.Search{Weights: map[string]float64{}, Beam: p.Beam.Width()}
			models[i].Before = p.Timing == weights.Before
			for _, f := range list {
				w := int16(r.IntN(7) - 4) // few values, so that there are ties
				*vector = append(*vector, w)
				models[i].Weights[f.Name] = math.Ldexp(float64(w), f.Shift)
			}
		}
		var positions []sim.Position
		var want []sim.Choice
		for range 8 {
			at := sim.Position{Board: oracle.RandomBoard(r, height), Piece: piece()}
			at.Outlook = board.Outlook{Preview: preview, Hold: hold, Held: piece()}
			for i := range preview {
				at.Next[i] = piece()
			}
			c := sim.Choice{Lost: true}
			model := models[min(at.Board.Stack()/p.SwitchHeight, 1)]
			if first := model.Best(oracle.GridOf(at.Board), at.Piece, at.Outlook); first != nil {
				c = sim.Choice{Placement: first.At, Hold: first.Hold}
			}
			positions = append(positions, at)
			want = append(want, c)
			if c.Lost {
				lost++
			} else if c.Hold {
				held++
			}
		}
		sameChoice(t, p, positions, func(i int, c sim.Choice) bool { return c.Lost && want[i].Lost || c == want[i] })
	}
	if lost == 0 || held == 0 {
		t.Errorf("%d positions were lost, and %d used hold", lost, held)
	}
}

// variation is dt10 under other rules, with its mean from a separate model.
type variation struct {
	rules        board.Rules
	beam         weights.Beam
	mean, stderr float64
}

func variations() []variation {
	with := func(height, preview int, hold bool) board.Rules {
		rules := survival(height, board.Uniform)
		rules.Preview = preview
		rules.Hold = hold
		return rules
	}
	spawn := with(8, 0, false)
	spawn.TopOut = board.Spawn
	return []variation{
		{with(5, 0, false), 0, 29.4, 0.1},
		{with(5, 1, false), 4, 200, 3},
		{with(5, 1, false), 8, 220, 5},
		{with(5, 1, false), weights.BeamAll, 225, 6},
		{with(5, 0, true), 0, 313, 4},
		{with(4, 2, false), 8, 99, 2},
		{with(4, 1, true), 8, 418, 15},
		{survival(6, board.NES), 0, 144.7, 0.8},
		{survival(20, board.SZ), 0, 52.9, 0.2},
		{spawn, 0, 108, 1},
	}
}

func TestKnownMeansAndEstimatesUnderOtherRules(t *testing.T) {
	testenv.Slow(t)
	for _, v := range variations() {
		p, local := withBeam(shipped(t, "dt10"), v.beam), newLocal(t)
		games := int64(testenv.Size(3e6, 5e7) / (2.5 * v.mean) / float64(sim.MoveCost(v.rules, p)))
		plain := measure(t, local, v.rules, sim.GamesPlan(v.rules, 1, games), p)
		pieces := testenv.Size[int64](2e6, 3e7) / sim.MoveCost(v.rules, p)
		estimate := measure(t, local, v.rules, sim.ByHeight.Plan(v.rules, 2, testenv.Size(16, 64), pieces), p)
		known := (plain.Mean - v.mean) / math.Hypot(plain.Stderr, v.stderr)
		agreement := (estimate.Mean - plain.Mean) / math.Hypot(plain.Stderr, estimate.Stderr)
		t.Logf("%v, beam %v: games %.4g ± %.2g, %+.1f errors from the known %v",
			v.rules, v.beam.Value(), plain.Mean, plain.Stderr, known, v.mean)
		t.Logf("estimate %.4g ± %.2g, %+.1f errors from the games", estimate.Mean, estimate.Stderr, agreement)
		if testenv.Beyond(known, 3) || !agree(estimate, plain, 3) {
			t.Fail()
		}
	}
}

func TestPlayersThatSearchOtherwiseAreMeasuredTogether(t *testing.T) {
	rules := board.Rules{Objective: board.Score, Height: 12, Randomizer: board.Bag, MaxPieces: 200, Preview: 1}
	rules.Points = [4]int64{0, 0, 0, 1}
	players := []*weights.Player{shipped(t, "contest"), shipped(t, "lee-original"), withBeam(shipped(t, "lee"), 2)}
	plan := sim.GamesPlan(rules, 1, 6)
	scores := testenv.Must(sim.Measure(t.Context(), newLocal(t), rules, plan, players...))(t)
	for i, p := range players {
		alone := measure(t, testenv.Must(sim.NewLocal(3, "go"))(t), rules, plan, p)
		if !reflect.DeepEqual(alone, scores[i]) {
			t.Errorf("player %d: %+v, but alone %+v", i, scores[i], alone)
		}
	}
	var rows, tetrises float64
	for part := range uint64(6) {
		end, lines := playByTheRules(rules, players[0], board.Seed(1).Derive(part, 0))
		rows += float64(lines)
		tetrises += float64(end.Tally.Earned)
	}
	if want := 4 * tetrises / rows; scores[0].TetrisShare != want || want == 0 {
		t.Errorf("the share of tetrises is %v, want %v", scores[0].TetrisShare, want)
	}
}
