package sim_test

import (
	"testing"

	"stackwright/board"
	"stackwright/internal/testenv"
	"stackwright/sim"
	"stackwright/weights"
)

func TestMergingTranspositionsChangesOnlyTheCost(t *testing.T) {
	local := testenv.Must(sim.NewLocal(1, ""))(t)
	player := testenv.Must(testenv.Must(weights.Shipped("judge"))(t).Player())(t)
	scoreWithin := func(pieces int64) sim.Score {
		rules := board.JudgeRules()
		rules.MaxPieces = pieces
		plan := sim.Plan{Method: sim.Orders, Parts: 1}
		return testenv.Must(sim.Measure(t.Context(), local, rules, plan, player))(t)[0]
	}
	merged, whole := scoreWithin(board.Pieces), scoreWithin(board.Pieces+1)
	if merged.Mean != whole.Mean || merged.Games != sim.BagOrders || merged.Longest != whole.Longest {
		t.Errorf("%+v, but without merging %+v", merged, whole)
	}
	if merged.Pieces > whole.Pieces*3/4 {
		t.Errorf("%d pieces, and %d without merging", merged.Pieces, whole.Pieces)
	}
}
