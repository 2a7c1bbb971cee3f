//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

// Most of this file is the policy and the calls with which TestTheFourLibrariesAgree tries versus play.

// spinningPolicy returns rough weights for the versus features, with a short search.
// Its formulas read the numbers of a move that those features do not.
func spinningPolicy(moves board.Movement) *weights.Policy {
	return &weights.Policy{
		Rules: &board.Rules{
			Objective: board.Attack, Height: 20, Randomizer: board.Bag,
			Movement: moves, Preview: 2, Hold: true, Garbage: 0.3,
		},
		Beam: 3,
		Formulas: features.Formulas{
			"broken": "was_back_to_back * (lines > 0) * (attack < 2)",
			"others": "played_i + played_j + 2*played_l - played_o + played_s - 2*played_z" +
				" + held_j - held_l - 2*held_o + 2*held_s - held_z",
		},
		Weights: weights.Vector{
			"landing_height": -0.1, "attack": 1, "combo": 0.9, "plain_1": -1.8, "plain_2": -1.1, "plain_3": -0.6,
			"plain_4": 2.6, "spin_1": 0.4, "spin_2": 2.4, "spin_3": -0.4, "spin_mini": -0.2, "wasted_t": -1.6,
			"current_combo": 1.7, "back_to_back": 2.2, "held_t": 1.7, "held_i": 1.4, "slot_double": 3.5,
			"slot_double_held": 2.5, "slot_single": 4.9, "slot_unroofed": 2.8, "slot_begun": 0.4,
			"vs_height_squared": -0.02, "vs_over_10": -0.8, "vs_over_15": -2.3, "vs_aggregate_height": 0.1,
			"vs_row_transitions": -0.55, "vs_column_transitions": -0.6, "vs_holes": -1, "vs_rows_with_holes": -1.2,
			"vs_hole_depth": -0.07, "vs_tuck_holes": 0.9, "vs_top_gaps": -0.1, "vs_near_gaps": -0.02,
			"vs_garbage_gaps": -0.05, "vs_ready_rows": 0.2, "vs_any_ready": 0.7, "vs_well_inset": 0.7,
			"vs_well_floor": 0.1, "vs_bumpiness": -0.2, "vs_steps_squared": -0.05, "vs_level_steps": 0.3,
			"vs_wells_3": -0.7, "broken": -1, "others": 0.05,
		},
	}
}

// callsInGames returns calls at positions of a policy's own games: all where it clears rows, and a few others.
// Some have placements, which are all the legal moves, and some have an empty hold.
func callsInGames(t *testing.T, p *weights.Policy, count int) (calls []libraryCall) {
	rules := *p.Rules
	player := testenv.Must(p.Player())(t)
	state := rules.NewState(0)
	var spins, combos, backToBacks int
	for turn := 0; len(calls) < count; turn++ {
		state = rules.Deal(state)
		if state.Over() {
			state = rules.Deal(rules.NewState(board.Seed(turn)))
		}
		move := player.Search(rules, state)[0]
		if move.Lines > 0 || turn%4 == 0 {
			c := callInGame(rules, state, len(calls))
			c.expectPlainSearch(t, p, state.Board, 0)
			calls = append(calls, c)
		}
		if move.Lines > 0 {
			spins += int(move.Spin)
			combos += state.Streak.Combo
			if state.Streak.BackToBack && move.Streak.BackToBack {
				backToBacks++
			}
		}
		state = rules.Play(state, move).State
	}
	if spins == 0 || combos == 0 || backToBacks == 0 {
		t.Fatalf("the games have too little to try: %d for spins, %d for combos, %d back-to-back",
			spins, combos, backToBacks)
	}
	return calls
}

func callInGame(rules board.Rules, state board.State, number int) libraryCall {
	c := libraryCall{piece: state.Supply.Piece.String(), held: state.Supply.Held.String(), streak: state.Streak}
	c.rows = stacked(rules.Height, state.Board.Rows()...)
	for _, piece := range state.Supply.Next[:rules.Preview] {
		c.next += piece.String()
	}
	switch number % 3 {
	case 1:
		for _, m := range slices.Backward(rules.LegalMoves(state)) {
			c.placements = append(c.placements, m.Cells())
		}
	case 2:
		c.next = c.held + c.next
		c.held = board.EmptyHold
	}
	return c
}

// referenceAttacks returns a call for each of the reference's moves on a board that a library takes.
func referenceAttacks(t *testing.T) (calls []libraryCall) {
	data := testenv.Must(os.ReadFile(testenv.Shared(t, "reference/attack-moves.jsonl")))(t)
	for line := range bytes.Lines(data) {
		var known struct {
			Height     int
			Board      []string
			Piece      string
			Combo      int
			BackToBack bool `json:"back_to_back"`
			Move       struct {
				Cells         pieceCells
				Spin          string
				Attack, Combo int
				BackToBack    bool `json:"back_to_back"`
			}
		}
		if err := json.Unmarshal(line, &known); err != nil {
			t.Fatal(err)
		}
		rows := stacked(known.Height, known.Board...)
		stack := strings.Trim(strings.Join(rows, " "), ". ")
		if strings.Contains(stack, emptyRow) || rows[len(rows)-1] == emptyRow {
			continue // an empty row under a filled one is refused
		}
		c := libraryCall{rows: rows, piece: known.Piece, placements: []pieceCells{known.Move.Cells}}
		c.streak = board.Streak{Combo: known.Combo, BackToBack: known.BackToBack}
		want := known.Move
		c.check = func(moves []rankedMove) error {
			earned := fmt.Sprint(want.Attack, want.Combo, want.BackToBack)
			if len(moves) != 1 || moves[0].spin != want.Spin || moves[0].earned != earned {
				return fmt.Errorf("want %+v", want)
			}
			return nil
		}
		calls = append(calls, c)
	}
	if len(calls) < 150 {
		t.Fatalf("only %d of the reference's moves can be tried", len(calls))
	}
	return calls
}

func TestTheVersusExampleAttacks(t *testing.T) {
	t.Parallel()
	s := withExamples(t)
	s.write("w.json", string(testenv.Must(spinningPolicy(board.SRS).Encode())(t)))
	out := s.ok("play bake --library --weights w.json -o examples/bot.js && node examples/versus.js")
	var attack, pieces, spins int
	_, err := fmt.Sscanf(lastLine(out), "%d attack in %d pieces, with %d", &attack, &pieces, &spins)
	if err != nil || pieces != 200 || attack < 40 || spins < 5 {
		t.Errorf("%s: %v", out, err)
	}
}
