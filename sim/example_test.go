package sim_test

import (
	"context"
	"fmt"

	"stackwright/board"
	"stackwright/sim"
	"stackwright/weights"
)

func ExampleMeasure() {
	policy, _ := weights.Shipped("bcts")
	player, _ := policy.Player()
	local, _ := sim.NewLocal(0, "")
	rules := board.Rules{Objective: board.Survival, Height: 6, Randomizer: board.Uniform}
	scores, _ := sim.Measure(context.Background(), local, rules, sim.GamesPlan(rules, 1, 1000), player)
	fmt.Println(scores[0].Summary(rules).Describe(rules))
	// Output: 83.03 ± 2.5 lines a game (1,000 games)
}
