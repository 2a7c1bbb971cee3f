package weights_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

// alongTheFloor is a way to move for the tests: a piece can reach every place on the floor, even under a roof.
var alongTheFloor = board.RegisterMovement("floor", reachTheFloor)

func reachTheFloor(landings []board.Landing, _ board.Rules, b *board.Board, p board.Piece) []board.Landing {
	for _, at := range p.Placements() {
		if landing := (board.Landing{Placement: at}); b.Fits(p, landing) {
			landings = append(landings, landing)
		}
	}
	return landings
}

func TestTheSearchPlaysTheRulesWayToMove(t *testing.T) {
	policy := weights.Policy{Weights: weights.Vector{"lines": 1}}
	player := testenv.Must(policy.Player())(t)
	roofed := testenv.Must(board.Parse(8, []string{"#########.", "#########.", "#........#"}))(t)
	outlook := board.Outlook{Preview: 1, Next: [board.MaxPreview]board.Piece{board.I}}
	rules := outlook.Apply(board.Rules{Height: 8, Movement: alongTheFloor})

	// Only a first piece at one end of the gap leaves room for the second, which clears the row.
	moves := player.Search(rules, outlook.State(roofed, board.I))
	if len(moves) != 2 || moves[0].Column != 1 || moves[0].Row != 0 || moves[1].Column != 5 || moves[1].Lines != 1 {
		t.Errorf("the sequence is %+v", moves)
	}
	if moves := player.Search(rules, outlook.State(roofed, board.O)); moves != nil {
		t.Errorf("O fits nowhere on the floor, but plays %+v", moves)
	}

	player.Critic = oracle.RandomCritic(rand.New(rand.NewPCG(1, 1)), 8)
	err := player.Check(board.Rules{Height: 8, Movement: alongTheFloor})
	if err == nil || !strings.Contains(err.Error(), "cannot play with moves floor") {
		t.Errorf("a critic gives %v", err)
	}
}

func TestTheSearchLooksPastTheEndOfTheGame(t *testing.T) {
	player := testenv.Must(testenv.Must(weights.Shipped("bcts"))(t).Player())(t)
	rules := board.Rules{Objective: board.Survival, Height: 20, Randomizer: board.Bag, Preview: 3, MaxPieces: 1}
	if moves := player.Search(rules, rules.Deal(rules.NewState(1))); len(moves) != 4 {
		t.Errorf("it plans %d moves, want one for each known piece", len(moves))
	}
}
