package sim

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/sim/internal/kernel"
	"stackwright/weights"
)

// eventFormulas read every fact, and nothing of the boards but the lines.
var eventFormulas = features.Formulas{
	"my_attack": "attack",
	"my_spin":   "spin * (1 + lines)",
	"my_combo":  "combo + board_height * was_back_to_back",
	"my_played": "played_t + 2 * played_i - (played_o & (lines == 1))",
	"my_state":  "3 * back_to_back + held_t - held_i + 2 * held_z",
	"my_single": "lines == 1",
}

// mixedFormulas read facts together with the boards.
var mixedFormulas = features.Formulas{
	"my_attack": "attack",
	"my_spin":   "spin * max(heights) + combo * sum(piece)",
	"my_state":  "held_t * t_slots + back_to_back * heights[9] + held_i",
	"my_played": "played_l * landing_height + was_back_to_back * holes * lines",
}

// clearableBoard returns a few rows with gaps near each other under a rough top, which make for clears and spins.
// Some have so few cells left over that a clear can empty them.
func clearableBoard(r *rand.Rand, height int) board.Board {
	b := board.Board{Height: height}
	rows := 1 + r.IntN(min(height-3, 15))
	gap := r.IntN(board.Width - 3)
	for x := range b.Cols {
		b.Cols[x] = 1<<rows - 1
	}
	if rows <= 2 {
		clear(b.Cols[gap:][:4/rows])
		return b
	}
	b.Cols[gap+1] = 0
	b.Cols[gap] &^= uint32(r.IntN(8)) << (rows - 3)
	b.Cols[gap+2] &^= uint32(r.IntN(8)) << (rows - 3)
	return b
}

// attackers returns two players with small random weights, which leave ties. They like attack and spins.
func attackers(t *testing.T, r *rand.Rand, formulas features.Formulas, beam weights.Beam) []*weights.Player {
	sets := []string{"holes,lines,max_height", "dellacherie,contact,burial", "holes,best_row_cells,clear_2", "versus"}
	list := testenv.Must(features.Parse(sets[r.IntN(len(sets))]))(t)
	list = append(list, testenv.Must(formulas.Features())(t)...)
	timing := []weights.Timing{weights.After, weights.Before}[r.IntN(2)]
	players := make([]*weights.Player, 2)
	for i := range players {
		p := &weights.Player{Features: list, Formulas: formulas, SwitchHeight: 5, Timing: timing, Beam: beam}
		for _, f := range list {
			likes := map[string]int16{"holes": -3, "lines": 3, "my_attack": 4, "my_spin": 4}[f.Name]
			p.Low = append(p.Low, likes+1-int16(r.IntN(3)))
			p.High = append(p.High, likes+1-int16(r.IntN(3)))
		}
		players[i] = p
	}
	return players
}

// randomVersusRules returns rules that mostly merge.
func randomVersusRules(r *rand.Rand, movement board.Movement) board.Rules {
	return board.Rules{
		Objective:  []board.Objective{board.Attack, board.Survival}[r.IntN(2)],
		Height:     []int{7, 12, 20, 24}[r.IntN(4)],
		Randomizer: []board.Randomizer{board.Bag, board.Uniform}[r.IntN(2)],
		Preview:    r.IntN(4),
		Hold:       r.IntN(2) == 0,
		TopOut:     []board.TopOut{board.Fit, board.Spawn}[r.IntN(2)],
		Movement:   movement,
		Garbage:    []float64{0, 0, 0.3, 2}[r.IntN(4)],
	}
}

var formulasToTry = []features.Formulas{eventFormulas, mixedFormulas, nil}

// manyFeatures are so many that the plain search is slow, so the quick test gives them a narrow beam.
const manyFeatures = 30

func TestVersusTurnsAreThoseOfThePlainSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 8))
	for _, movement := range []board.Movement{board.StraightDrop, board.NESMoves, board.SRS, board.SRS20G} {
		var counts moveCounts
		for round := range testenv.Size(15, 400) {
			beam := []weights.Beam{1, 3, 9}[r.IntN(3)]
			players := attackers(t, r, formulasToTry[round%len(formulasToTry)], beam)
			for _, p := range players {
				if len(p.Features) > manyFeatures {
					p.Beam = testenv.Size(min(beam, 2), beam)
				}
			}
			checkTurns(t, r, randomVersusRules(r, movement), players, &counts)
		}
		t.Logf("%v: %+v", movement, counts)
		if min(counts.attacks, counts.holds, counts.overflows) == 0 || (counts.spins > 0) != movement.HasSpins() {
			t.Errorf("%v: a kind of move is missing: %+v", movement, counts)
		}
	}
}

func TestACriticsPlayerSeesItsStreak(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 8))
	rules := board.Rules{Objective: board.Survival, Height: 12, Randomizer: board.Bag}
	players := attackers(t, r, eventFormulas, 0)[:1]
	players[0].Critic = oracle.RandomCritic(r, rules.Height)
	var counts moveCounts
	for range 10 {
		checkTurns(t, r, rules, players, &counts)
	}
	if counts.attacks == 0 {
		t.Error("no move had an attack")
	}

	ranker := testenv.Must(NewRanker(players[0]))(t)
	for range 20 {
		state := randomPosition(r, rules)
		ranking := ranker.Rank(rules, state, nil)
		checkRanked(t, ranking, rules.LegalMoves(state))
		if ranking.Moves[0] != players[0].Search(rules, state)[0] {
			t.Fatalf("on %q, the best is not the critic's move", state.Board.Rows())
		}
	}
}

// randomPosition returns a game in which a piece has been dealt that has a move.
func randomPosition(r *rand.Rand, rules board.Rules) board.State {
	for {
		state := rules.NewState(board.Seed(r.Uint64()))
		state.Board = clearableBoard(r, rules.Height)
		if r.IntN(2) == 0 {
			state.Board = oracle.RandomBoard(r, rules.Height)
		}
		state.Streak = board.Streak{Combo: []int{0, 2, 30, 1000}[r.IntN(4)], BackToBack: r.IntN(2) == 0}
		state = rules.Deal(state)
		if !state.Over() {
			return state
		}
	}
}

// checkRanked fails unless the ranking has each of the moves once, and no other.
func checkRanked(t *testing.T, ranking Ranking, moves []board.Move) {
	t.Helper()
	isMissing := func(m board.Move) bool { return !slices.Contains(ranking.Moves, m) }
	if len(ranking.Moves) != len(moves) || slices.ContainsFunc(moves, isMissing) {
		t.Fatalf("%d moves are ranked, which are not the %d that are allowed", len(ranking.Moves), len(moves))
	}
}

func TestARankingBeginsWithTheMoveOfThePlainSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 8))
	for round := range testenv.Size(9, 200) {
		t.Setenv(kernelVariable, string(kernel.Available()[round%len(kernel.Available())]))
		beam := []weights.Beam{2, 20, 100}[round/3%3]
		player := attackers(t, r, formulasToTry[round%len(formulasToTry)], beam)[0]
		ranker := testenv.Must(NewRanker(player))(t)
		for i := range 6 {
			rules := randomVersusRules(r, []board.Movement{board.SRS, board.StraightDrop}[i%3/2])
			for _, rules.Preview = range []int{i, 1} { // the second keeps the kernel as it is
				state := randomPosition(r, rules)
				ranking := ranker.Rank(rules, state, nil)
				checkRanked(t, ranking, rules.LegalMoves(state))
				if want := player.Search(rules, state)[0]; ranking.Moves[0] != want {
					t.Fatalf("%v, beam %d, on %q: the best is %v at %+v, want %v at %+v",
						rules, beam, state.Board.Rows(),
						ranking.Moves[0].Piece, ranking.Moves[0].Landing(), want.Piece, want.Landing())
				}
				if ranking.Boards < int64(len(ranking.Moves)) || ranking.Depth < 1 || ranking.Depth > rules.Preview+1 {
					t.Errorf("%v: %d boards to a depth of %d", rules, ranking.Boards, ranking.Depth)
				}
			}
		}
	}
}

func TestTheFutureThatMostGuessIsSearchedAsAPreviewWouldBe(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 8))
	player := attackers(t, r, eventFormulas, weights.BeamAll)[0]
	ranker := testenv.Must(NewRanker(player))(t)
	changed := 0
	for round := range 30 {
		rules := board.Rules{Objective: board.Attack, Height: 20, Randomizer: board.Bag, Movement: board.SRS}
		rules.Hold = round%2 == 0
		rules.Preview = 1
		state := randomPosition(r, rules)
		want := player.Search(rules, state)[0]

		rules.Preview = 0
		likely, unlikely := Future{state.Supply.Next[0]}, Future{board.Piece(r.IntN(board.Pieces))}
		ranking := ranker.Rank(rules, state, nil, unlikely, likely, likely)
		checkRanked(t, ranking, rules.LegalMoves(state))
		if ranking.Moves[0] != want {
			t.Fatalf("on %q the best is at %+v, want %+v",
				state.Board.Rows(), ranking.Moves[0].Landing(), want.Landing())
		}
		if ranker.Rank(rules, state, nil).Moves[0] != want {
			changed++
		}
	}
	if changed < 5 {
		t.Errorf("the futures changed only %d moves", changed)
	}
}

func TestARankingKeepsToTheAllowedMoves(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 8))
	player := attackers(t, r, eventFormulas, weights.BeamAll)[0]
	ranker := testenv.Must(NewRanker(player))(t)
	rules := board.Rules{Objective: board.Survival, Height: 20, Randomizer: board.Bag, Movement: board.SRS, Hold: true}
	for round := range 20 {
		rules.Preview = round % 2
		state := randomPosition(r, rules)
		all := ranker.Rank(rules, state, nil).Moves
		if rules.Preview == 0 && !slices.IsSortedFunc(all, func(a, b board.Move) int {
			return player.Rate(&b) - player.Rate(&a)
		}) {
			t.Fatal("with no preview, the moves are not in the order of their ratings")
		}
		// Every sequence is kept, so a move's rank does not depend on which others are allowed.
		only := slices.DeleteFunc(all, func(board.Move) bool { return r.IntN(2) == 0 })
		if got := ranker.Rank(rules, state, only).Moves; !slices.Equal(got, only) {
			t.Fatalf("%d moves are ranked, which are not the %d allowed ones in the same order", len(got), len(only))
		}
		checkRanked(t, ranker.Rank(rules, state, []board.Move{}), nil)
	}
}

func TestSplittingAgreesWithWholeGamesUnderGarbage(t *testing.T) {
	local := testenv.Must(NewLocal(1, ""))(t)
	player := testenv.Must(testenv.Must(weights.Shipped("dt10"))(t).Player())(t)
	// On the low board most games end by garbage, in a turn whose lines are much of all that they earn.
	for height, garbage := range map[int]float64{5: 1, 12: 0.15} {
		rules := board.Rules{Objective: board.Survival, Height: height, Randomizer: board.Bag, Garbage: garbage}
		games := GamesPlan(rules, 1, int64(2e4*garbage))
		played := testenv.Must(measureOne(t.Context(), local, rules, games, player))(t)
		estimated := testenv.Must(measureOne(t.Context(), local, rules, ByHoles.Plan(rules, 2, 16, 1e6), player))(t)
		allowed := 4 * math.Hypot(played.Stderr, estimated.Stderr)
		if math.Abs(played.Mean-estimated.Mean) > allowed || allowed > 0.15*played.Mean {
			t.Errorf("%v: %v by splitting, and %v by games, within %v", rules, estimated.Mean, played.Mean, allowed)
		}
	}
}

func TestAFutureEndsBeforeItsValueCanOverflow(t *testing.T) {
	rules := board.Rules{Objective: board.Attack, Height: 20, Randomizer: board.Bag, Movement: board.SRS}
	rules.Preview = board.MaxPreview
	// Every move earns nearly a sixth of what 32 bits hold, so the seventh would overflow.
	wide := features.Formulas{"my_wide": "10000000 + lines"}
	list := testenv.Must(wide.Features())(t)
	player := &weights.Player{Features: list, Formulas: wide, Low: []int16{35}, Beam: 64}
	if longest := player.LongestSequence(); longest != 6 {
		t.Fatalf("the longest sequence has %d moves, want 6", longest)
	}
	ranker := testenv.Must(NewRanker(player))(t)
	r := rand.New(rand.NewPCG(7, 9))
	future := Future{board.I, board.O, board.T, board.L}
	for range 30 {
		state := randomPosition(r, rules)
		if depth := ranker.Rank(rules, state, nil, future).Depth; depth > 6 {
			t.Fatalf("on %q it looks at %d pieces", state.Board.Rows(), depth)
		}
	}
}

func TestAnEmptyFutureVotesForTheBestOfThePreview(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 10))
	ranker := testenv.Must(NewRanker(attackers(t, r, eventFormulas, 64)[0]))(t)
	rules := board.Rules{Objective: board.Attack, Height: 7, Randomizer: board.Bag, Movement: board.SRS}
	for range 200 {
		state := randomPosition(r, rules)
		plain := ranker.Rank(rules, state, nil).Moves
		voted := ranker.Rank(rules, state, nil, Future{board.O, board.O, board.O}, Future{}, Future{}).Moves
		if len(plain) > 0 && voted[0] != plain[0] {
			t.Fatalf("on %q the best is at %+v, want %+v", state.Board.Rows(), voted[0].Landing(), plain[0].Landing())
		}
	}
}

func TestNothingIsHeldWithoutHold(t *testing.T) {
	list := []*features.Feature{features.ByName("slot_double_held"), features.ByName("landing_height")}
	player := &weights.Player{Features: list, Low: []int16{1000, -1}}
	position := Position{Piece: board.O}
	position.Board = testenv.Must(board.Parse(20, []string{"##........", "#...######", "##.#######"}))(t)
	local := testenv.Must(NewLocal(1, ""))(t)
	want := local.Choose(player, []Position{position})[0]
	position.Held = board.T
	if got := local.Choose(player, []Position{position})[0]; got != want {
		t.Errorf("with a T that is not in play it chooses %+v, want %+v", got, want)
	}
}
