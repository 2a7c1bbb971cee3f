package board_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
)

// anywhere is a way to move for the tests: a piece can reach every place where it would rest.
var anywhere = board.RegisterMovement("anywhere", reachAnywhere)

func reachAnywhere(landings []board.Landing, _ board.Rules, b *board.Board, p board.Piece) []board.Landing {
	for _, at := range p.Placements() {
		for row := range b.Height {
			here := board.Landing{Placement: at, Row: row}
			below := board.Landing{Placement: at, Row: row - 1}
			if b.Fits(p, here) && !b.Fits(p, below) {
				landings = append(landings, here)
			}
		}
	}
	return landings
}

func filledCells(b board.Board) int { return strings.Count(strings.Join(b.Rows(), ""), "#") }

func TestEveryWayToMoveListsDistinctMovesThatRest(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for _, movement := range board.Movements() {
		for range 300 {
			b := oracle.RandomBoard(r, 4+r.IntN(21))
			piece := board.Piece(r.IntN(board.Pieces))
			rules := board.Rules{Height: b.Height, Movement: movement}
			var seen []board.Landing
			for _, m := range rules.Moves(board.State{Board: b}, piece) {
				at := board.Landing{Placement: m.Placement, Row: m.Row}
				below := board.Landing{Placement: m.Placement, Row: m.Row - 1}
				if !b.Fits(piece, at) || b.Fits(piece, below) || slices.Contains(seen, at) {
					t.Fatalf("moves %q: %v at %v on %q overlaps, floats or repeats", movement, piece, at, b.Rows())
				}
				if filledCells(m.After) != filledCells(b)+4-board.Width*m.Lines {
					t.Fatalf("moves %q: %v at %v on %q gives %q", movement, piece, at, b.Rows(), m.After.Rows())
				}
				seen = append(seen, at)
			}
		}
	}
}

func TestTheDefaultMovesAreTheDrops(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for range 1000 {
		b := oracle.RandomBoard(r, 4+r.IntN(21))
		piece := board.Piece(r.IntN(board.Pieces))
		var want []board.Move
		for _, at := range piece.Placements() {
			var m board.Move
			if b.Drop(piece, at, &m) {
				want = append(want, m)
			}
		}
		if got := (board.Rules{}).Moves(board.State{Board: b}, piece); !slices.Equal(got, want) {
			t.Fatalf("%v on %q has %d moves, want %d", piece, b.Rows(), len(got), len(want))
		}
	}
}

func TestARegisteredWayToMoveIsPlayed(t *testing.T) {
	rules := survival(4)
	state := rules.NewState(1)
	state.Board = parse(t, 4, ".#########", ".#########", "#########.", "##....####")
	if lost := rules.Give(state, board.I); !lost.Over() {
		t.Error("a straight drop got under the roof")
	}

	rules.Movement = anywhere
	state = rules.Give(state, board.I)
	m, ok := rules.MoveAt(state, board.I, board.Placement{Column: 2})
	if state.Over() || !ok || m.Row != 0 {
		t.Fatalf("the game is %+v, and the move %+v", state, m)
	}
	outcome := rules.Play(state, m)
	want := parse(t, 4, ".#########", ".#########", "#########.")
	if outcome.Earned != 1 || outcome.State.Board.Cols != want.Cols {
		t.Errorf("it earned %d, and left %q", outcome.Earned, outcome.State.Board.Rows())
	}
}

func TestRulesNameTheWayToMoveUnlessItIsTheDrop(t *testing.T) {
	rules := survival(10)
	if text := testenv.Must(json.Marshal(rules))(t); strings.Contains(string(text)+rules.String(), "moves") {
		t.Errorf("the drop shows in %s or %v", text, rules)
	}

	rules.Movement = anywhere
	var again board.Rules
	text := testenv.Must(json.Marshal(rules))(t)
	if err := json.Unmarshal(text, &again); err != nil || again != rules || again.Check() != nil {
		t.Errorf("%s reads back as %v: %v", text, again, err)
	}
	if !strings.HasSuffix(rules.String(), ", moves anywhere") {
		t.Error(rules)
	}

	rules.Movement = "sideways"
	judge := board.JudgeRules()
	judge.Movement = anywhere
	for refused, want := range map[board.Rules]string{rules: `not "sideways"`, judge: "has no moves anywhere"} {
		if err := refused.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %s", refused, err, want)
		}
	}
}
