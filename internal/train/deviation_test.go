package train_test

import (
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/testenv"
	"stackwright/internal/train"
	"stackwright/weights"
)

func TestInVersusPlayWhatIsHeldVaries(t *testing.T) {
	list := testenv.Must(features.Formulas{"has_t": "held_t"}.Features())(t)
	bot := testenv.Must(testenv.Must(weights.Shipped("dt20"))(t).Player())(t)
	// The cap is under the turns, so a second game must follow the first.
	rules := board.Rules{Objective: board.Attack, Height: 20, Randomizer: board.Bag, Hold: true, MaxPieces: 20}
	deviation := train.Deviations(list, bot, rules, 60)[0]
	if deviation <= 0.1 || deviation > 0.5 { // which is the most for a flag
		t.Errorf("with hold it varies by %v", deviation)
	}
	rules.Hold = false
	if deviation := train.Deviations(list, bot, rules, 60)[0]; deviation != 0 {
		t.Errorf("without hold it varies by %v", deviation)
	}
}
