package board_test

import (
	"testing"

	"stackwright/board"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

// BenchmarkListing lists the moves in the positions of a well-played game.
func BenchmarkListing(b *testing.B) {
	player := testenv.Must(testenv.Must(weights.Shipped("dt20"))(b).Player())(b)
	for _, movement := range movesByKeys {
		rules := survival(20)
		rules.Movement = movement
		var states []board.State
		for seed := board.Seed(1); len(states) < 4000; seed++ {
			for state := rules.Deal(rules.NewState(seed)); !state.Over() && len(states) < 4000; {
				states = append(states, state)
				state = rules.Deal(rules.Play(state, player.Search(rules, state)[0]).State)
			}
		}
		b.Run(movement.String(), func(b *testing.B) {
			list := rules.Lister()
			var found board.Reachable
			for i := 0; b.Loop(); i++ {
				state := &states[i%len(states)]
				list(&state.Board, state.Supply.Piece, &found)
			}
		})
	}
}
