package weights_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

// versusPlayer returns a player that weighs the board, the move's attack and the state after it, and its model.
func versusPlayer(beam weights.Beam) (*weights.Player, oracle.Search) {
	vector := weights.Vector{
		"holes": -5, "bumpiness": -1, "lines": -1, "attack": 4, "combo": 1, "spin": 2, "played_t": -2,
		"was_back_to_back": 1, "back_to_back": 3, "held_i": 2,
	}
	formulas := features.Formulas{}
	for name := range vector {
		if features.ByName(name) == nil {
			formulas[name] = name
		}
	}
	all, _ := formulas.All()
	player := &weights.Player{Beam: beam}
	for _, f := range all {
		if weight, ok := vector[f.Name]; ok {
			player.Features = append(player.Features, f)
			player.Low = append(player.Low, int16(weight))
		}
	}
	return player, oracle.Search{Weights: vector, Beam: beam.Width()}
}

func TestAMergingSearchMatchesTheModel(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	// Few kinds of piece make many sequences that end alike.
	piece := func() board.Piece { return []board.Piece{board.I, board.O, board.O, board.T}[r.IntN(4)] }
	for i, compared := 0, 0; compared < testenv.Size(12, 300); i++ {
		if i > 500*(compared+1) {
			t.Fatal("merging changes hardly any move")
		}
		player, model := versusPlayer(weights.Beam(2 + r.IntN(2)))
		model.Merge = true
		outlook := board.Outlook{
			Preview: 3, Next: [board.MaxPreview]board.Piece{piece(), piece(), piece()},
			Hold: compared%4 > 0, Held: piece(), Streak: oracle.RandomStreak(r),
		}
		b := oracle.RandomBoard(r, 6)
		b.Height = 9
		state := outlook.State(b, piece())
		rules := outlook.Apply(board.Rules{Objective: board.Attack, Height: b.Height})
		if compared%2 == 0 {
			rules.Movement = board.SRS
			model.Moves = "srs"
		}
		unmerged := rules
		unmerged.Objective = board.Survival
		if compared%3 == 0 { // garbage makes a search merge too, and it must not foresee any
			rules.Objective = board.Survival
			rules.Garbage = board.MaxGarbage
		}

		moves := player.Search(rules, state)
		if player.Search(unmerged, state)[0] == moves[0] { // the model is slow, so it gets only the telling positions
			continue
		}
		compared++
		got := oracle.First{Hold: moves[0].Hold, At: moves[0].Placement}
		if rules.Movement == board.SRS {
			got.Row = moves[0].Row
		}
		if want := model.Best(oracle.GridOf(b), state.Supply.Piece, outlook); got != *want {
			t.Fatalf("%+v under %v: %+v, want %+v", state, rules, got, want)
		}
	}
}

func TestStoredFormulasMayHaveTheNamesOfVersusPlay(t *testing.T) {
	const stored = `{"format": 3, "weights": {"attack": -4, "spin": -1, "combo": 1, "held_t": -2, "clear_rows": -1},
		"formulas": {"attack": "holes", "spin": "bumpiness + attack", "combo": "lines * 2",
		"back_to_back": "max_height", "held_t": "back_to_back", "played_i": "combo",
		"clear_rows": "row_transitions - played_i"}}`
	renamed := strings.NewReplacer("attack", "a", "spin", "b", "combo", "c", "held_t", "d", "clear_rows", "e",
		"back_to_back", "f", "played_i", "g").Replace(stored)
	rules := board.Rules{
		Objective: board.Survival, Height: 20, Randomizer: board.Bag, MaxPieces: 60, Preview: 1, Hold: true,
	}
	movesOf := func(file string) (moves []board.Move) {
		player := testenv.Must(testenv.Must(weights.Decode([]byte(file)))(t).Player())(t)
		state := rules.Deal(rules.NewState(1))
		for !state.Over() {
			move := player.Search(rules, state)[0]
			moves = append(moves, move)
			state = rules.Deal(rules.Play(state, move).State)
		}
		return moves
	}
	if moves := movesOf(stored); len(moves) != 60 || !slices.Equal(moves, movesOf(renamed)) {
		t.Errorf("its %d moves are not those of the same formulas under other names", len(moves))
	}
}

func TestAFileKeepsItsGarbage(t *testing.T) {
	const start = `{"format": 4, ` + holesOnly + `, "rules": {"objective": "attack", "garbage": `
	p := testenv.Must(weights.Decode([]byte(start + `0.3}}`)))(t)
	again := testenv.Must(weights.Decode(testenv.Must(p.Encode())(t)))(t)
	want := board.Rules{Objective: board.Attack, Height: 20, Randomizer: board.Bag, Garbage: 0.3}
	if *again.Rules != want {
		t.Errorf("%+v, want %+v", *again.Rules, want)
	}
	for rate, want := range map[string]string{"3": "0 to 2.5", "-1": "0 to 2.5", `"0.3"`: "number", "1e999": "finite"} {
		if _, err := weights.Decode([]byte(start + rate + "}}")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", rate, err, want)
		}
	}
}

func TestACriticRefusesVersusPlay(t *testing.T) {
	critic := oracle.RandomCritic(rand.New(rand.NewPCG(1, 1)), 8)
	for want, rules := range map[string]board.Rules{
		"with garbage":         {Objective: board.Survival, Height: 8, Garbage: 0.1},
		"the objective attack": {Objective: board.Attack, Height: 8},
	} {
		if err := critic.Check(rules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v", rules, err)
		}
	}
}
