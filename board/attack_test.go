package board_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
)

// referenceStreak is a streak as the reference data writes it.
type referenceStreak struct {
	Combo      int
	BackToBack bool `json:"back_to_back"`
}

func TestReferenceAttack(t *testing.T) {
	data := testenv.Must(os.ReadFile(testenv.Shared(t, "reference/attack-moves.jsonl")))(t)
	lines := slices.Collect(bytes.Lines(data))
	if len(lines) != 240 {
		t.Fatalf("there are %d moves", len(lines))
	}
	rules := board.Rules{Objective: board.Attack, Movement: board.SRS}
	for i, line := range lines {
		var c struct {
			Height int
			Board  []string
			Piece  string
			referenceStreak
			Move struct {
				oracle.Rest
				Lines, Attack int
				referenceStreak
			}
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		piece, _ := board.ParsePiece(c.Piece)
		state := board.Outlook{Streak: board.Streak(c.referenceStreak)}.State(parse(t, c.Height, c.Board...), piece)
		moves := rules.LegalMoves(state)
		at := slices.IndexFunc(moves, func(m board.Move) bool { return restOf(m) == c.Move.Rest })
		if at < 0 {
			t.Fatalf("line %d: no move ends at %v", i+1, c.Move.Rest)
		}
		outcome := rules.Play(state, moves[at])
		model := oracle.ModelOf(rules, state, &moves[at])
		want := earnings{c.Move.Lines, c.Move.Attack, board.Streak(c.Move.referenceStreak)}
		if got := (earnings{moves[at].Lines, int(outcome.Earned), outcome.State.Streak}); got != want {
			t.Errorf("line %d: %+v, want %+v", i+1, got, want)
		}
		if got := modelEarnings(model); got != want {
			t.Errorf("line %d: the model has %+v, want %+v", i+1, got, want)
		}
	}
}

type earnings struct {
	lines, attack int
	streak        board.Streak
}

func modelEarnings(m *oracle.Move) earnings { return earnings{m.Lines(), m.Attack(), m.StreakAfter()} }

func TestAttackOfRandomMoves(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	seen := map[int]bool{}
	for range testenv.Size(10_000, 500_000) {
		m, model := oracle.RandomMove(r)
		got := earnings{m.Lines, m.Attack, m.Streak}
		if got != modelEarnings(model) || m.Held != model.Held || m.WasBackToBack != model.StreakBefore.BackToBack {
			t.Fatalf("%v at %v on %q after %+v: %+v, holding %07b; want %+v and %07b", m.Piece, m.Landing(),
				m.Before.Rows(), model.StreakBefore, got, m.Held, modelEarnings(model), model.Held)
		}
		seen[m.Attack] = true
	}
	if len(seen) < 11 {
		t.Errorf("the moves earn only %v", seen)
	}
}

func TestNoMoveEarnsMoreThanMaxAttack(t *testing.T) {
	most := 0
	for _, spin := range []board.Spin{board.NoSpin, board.MiniSpin, board.FullSpin} {
		for lines := range 5 {
			attack, _ := board.Streak{Combo: 1000, BackToBack: true}.After(lines, spin, false)
			most = max(most, attack)
		}
	}
	if most != board.MaxAttack {
		t.Errorf("the most is %d", most)
	}
}

// modelGame is a whole game by the cell-grid model. It is told each move, and the holes that rise after it.
type modelGame struct {
	grid   oracle.Grid
	streak board.Streak
	tally  objective.Tally
	lost   bool
}

func (g *modelGame) play(rules board.Rules, rest oracle.Rest, holes []int) {
	m := g.grid.Lock(rest)
	m.StreakBefore = g.streak
	g.grid = m.After
	g.streak = m.StreakAfter()
	g.tally.Pieces++
	if rules.Objective == board.Attack {
		g.tally.Earned += int64(m.Attack())
	} else {
		g.tally.Earned += int64(m.Lines())
	}
	for _, hole := range holes {
		var pushedOff bool
		g.grid, pushedOff = g.grid.Raise(hole)
		g.lost = g.lost || pushedOff
	}
}

// lowMove returns a move that clears the most rows, or else lies lowest, so that a game clears some before it ends.
func lowMove(r *rand.Rand, moves []board.Move) board.Move {
	r.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	worth := func(m board.Move) int { return 10*m.Lines - 2*m.Row - m.Shape.Height }
	return slices.MaxFunc(moves, func(a, b board.Move) int { return worth(a) - worth(b) })
}

func TestWholeGamesUnderGarbageMatchTheModel(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var overflows, earnedWhileLosing, capped int
	for game := range testenv.Size(800, 30_000) {
		rules := board.Rules{
			Objective:  []board.Objective{board.Attack, board.Survival}[r.IntN(2)],
			Height:     4 + r.IntN(21),
			Randomizer: board.Bag,
			MaxPieces:  1 + r.Int64N(60),
			Preview:    r.IntN(3),
			Hold:       r.IntN(2) == 0,
			Movement:   []board.Movement{board.StraightDrop, board.SRS, board.SRS20G, board.NESMoves}[r.IntN(4)],
			Garbage:    []float64{0, 0.1, 0.3, 1, board.MaxGarbage}[r.IntN(5)],
		}
		state := rules.Deal(rules.NewState(board.Seed(game)))
		model := modelGame{grid: make(oracle.Grid, rules.Height)}
		for !state.Over() {
			m := lowMove(r, rules.LegalMoves(state))
			outcome := rules.Play(state, m)
			state = outcome.State
			model.play(rules, restOf(m), outcome.Garbage.Holes[:outcome.Garbage.Rows])
			if state.Board.Cols != model.grid.Board().Cols || state.Streak != model.streak ||
				state.Tally != model.tally || (state.Ending == objective.Lost) != model.lost {
				t.Fatalf("game %d under %v: %+v, want %+v", game, rules, state, model)
			}
			if model.lost {
				overflows++
				earnedWhileLosing += int(outcome.Earned)
			}
			state = rules.Deal(state)
		}
		if state.Ending == objective.Capped {
			capped++
		}
		if least, most := rules.FigureBounds(); float64(rules.Figure(state)) > most || least != 0 {
			t.Fatalf("game %d under %v earns %d, beyond %v to %v", game, rules, rules.Figure(state), least, most)
		}
	}
	if overflows < 100 || earnedWhileLosing == 0 || capped < 100 {
		t.Errorf("%d games overflowed, and earned %d by that move; %d were capped", overflows, earnedWhileLosing, capped)
	}
}
