package weights_test

import (
	"fmt"

	"stackwright/board"
	"stackwright/weights"
)

func ExamplePlayer_Choose() {
	policy := weights.Policy{Weights: weights.Vector{"lines": 1, "holes": -4}}
	player, _ := policy.Player()
	b, _ := board.Parse(20, []string{"####..####"})
	move, _ := player.Choose(&b, board.O)
	fmt.Println(move.Column, move.Lines)
	// Output: 4 1
}
