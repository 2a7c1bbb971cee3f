package bench

import (
	"context"
	"fmt"
	"time"

	"stackwright/board"
	"stackwright/features"
	"stackwright/sim"
	"stackwright/weights"
)

// workload is a shipped policy at some work.
type workload struct {
	name, about string
	policy      string
	// set names features that the policy gains, with so little weight that it plays much as before.
	set      string
	formulas features.Formulas // a user's own features, which it also gains
	rules    board.Rules
	plan     sim.Plan // for one worker
	// countsBoards says that the boards weighed are worth telling too.
	countsBoards bool
}

func workloads() []workload {
	survival := board.Rules{Objective: board.Survival, Height: 20, Randomizer: board.Uniform}
	capped := survival
	capped.MaxPieces = 250
	long := survival
	long.MaxPieces = 50_000
	withHold := capped
	withHold.Hold = true
	withPreview := survival
	withPreview.Preview = 1
	withPreview.MaxPieces = 50
	short := capped
	short.Height = 10
	movedBy := func(rules board.Rules, movement board.Movement) board.Rules {
		rules.Movement = movement
		return rules
	}

	versus := board.Rules{
		Objective: board.Attack, Height: 20, Randomizer: board.Bag, MaxPieces: 200,
		Movement: board.SRS, Preview: 5, Hold: true, Garbage: 0.3,
	}

	games := sim.Plan{Method: sim.Games, Parts: 1, Size: 1024}
	return []workload{
		{name: "dellacherie", about: "whole games", policy: "dellacherie", rules: capped, plan: games},
		{name: "dt", about: "whole games of dt20", policy: "dt20", rules: capped, plan: games},
		{name: "classic", about: "whole games of lee", policy: "lee", set: "classic", rules: capped, plan: games},
		{name: "standard", about: "whole games", policy: "dt20", set: "standard", rules: capped, plan: games},
		{name: "contest", about: "whole games", policy: "dt20", set: "contest", rules: capped, plan: games},
		{name: "rich", about: "whole games", policy: "dt20", set: "rich", rules: capped, plan: games},
		{
			name: "formulas", about: "dt20, with three formulas",
			policy: "dt20", formulas: threeFormulas(), rules: capped, plan: games,
		},
		{
			name: "splitting", about: "dt, with its tall stacks",
			policy: "dt20", rules: survival, plan: sim.Plan{Method: sim.Splitting, Parts: 6, Size: 100},
		},
		{
			name: "tree", about: "standard, on the judge's tree",
			policy: "dt20", set: "standard", rules: board.JudgeRules(), plan: sim.Plan{Method: sim.Orders, Parts: 8},
		},
		{name: "hold", about: "dellacherie, with hold", policy: "dellacherie", rules: withHold, plan: games},
		{
			name: "preview", about: "dellacherie, with preview 1 and beam 8",
			policy: "dellacherie", rules: withPreview, plan: games,
		},
		{
			name: "beam-all", about: "lee-original: preview 1, beam all",
			policy: "lee-original", rules: withPreview, plan: games,
		},
		{name: "critic", about: "critic10, on 10x10", policy: "critic10", rules: short, plan: games},
		{
			name: "one-game", about: "dellacherie, one long game",
			policy: "dellacherie", rules: long, plan: sim.Plan{Method: sim.Games, Parts: 1, Size: 1},
		},
		{name: "nes", about: "dt20, by nes moves", policy: "dt20", rules: movedBy(capped, board.NESMoves), plan: games},
		{name: "srs", about: "dt20, by srs moves", policy: "dt20", rules: movedBy(capped, board.SRS), plan: games},
		{
			name: "srs-20g", about: "dt20, by srs-20g moves",
			policy: "dt20", rules: movedBy(capped, board.SRS20G), plan: games,
		},
		{
			name: "nes-preview", about: "contest and eight formulas, by nes moves, with preview 1",
			policy: "dt20", set: "contest", formulas: wellFormulas(),
			rules: movedBy(withPreview, board.NESMoves), plan: games,
		},
		{
			name: "versus", about: "by srs moves, with preview 5, hold, garbage 0.3 and beam 8",
			policy: "versus", countsBoards: true,
			rules: versus, plan: sim.Plan{Method: sim.Games, Parts: 1, Size: 16},
		},
	}
}

func threeFormulas() features.Formulas {
	return features.Formulas{
		"my_burial":  features.ByName("burial").Formula().Text,
		"my_t_slots": features.ByName("t_slots").Formula().Text,
		"my_range":   "max(heights) - min(heights)",
	}
}

// wellFormulas are features for a player that keeps a well at the right wall.
func wellFormulas() features.Formulas {
	return features.Formulas{
		"my_well":        "max(min(heights[0:9]) - heights[9], 0)",
		"my_well_height": "heights[9]",
		"my_ready_rows":  "min(sum((per_row(empty) == 1) & empty[9] & !hole[9]), 4)",
		"my_ready":       "my_ready_rows == 4",
		"my_left_low":    "max(max(heights[1], heights[2]) - heights[0], 0)",
		"my_middle":      "sum(max(heights[3:7] - 6, 0))",
		"my_steps":       "sum(pow(diff(heights)[0:8], 2))",
		"my_burial":      features.ByName("burial").Formula().Text,
	}
}

func (w workload) player() (*weights.Player, error) {
	policy, err := weights.Shipped(w.policy)
	if err != nil {
		return nil, err
	}
	for _, set := range features.Sets() {
		for _, f := range set.Features {
			if set.Name == w.set && policy.Weights[f.Name] == 0 {
				// Moves are chosen in whole numbers, which must hold the weight of a feature's smallest step.
				policy.Weights[f.Name] = -1e-3 * float64(f.Unit())
			}
		}
	}
	policy.Formulas = w.formulas
	for name := range w.formulas {
		policy.Weights[name] = -1e-2
	}
	return policy.Player()
}

// rate plays the workload's plan on new seeds for at least that long, and at least once.
func (w workload) rate(ctx context.Context, local *sim.Local, atLeast time.Duration) (Rate, error) {
	player, err := w.player()
	if err != nil {
		return Rate{}, err
	}
	plan := w.plan
	plan.Parts *= local.Workers()
	if plan.Method == sim.Games { // whose size is that of all the parts together
		plan.Size *= int64(local.Workers())
	}
	var pieces int64
	boardsBefore := local.Boards()
	began := time.Now()
	for pieces == 0 || time.Since(began) < atLeast {
		scores, err := sim.Measure(ctx, local, w.rules, plan, player)
		if err != nil {
			return Rate{}, err
		}
		pieces += scores[0].Pieces
		plan.Seed++
	}
	seconds := time.Since(began).Seconds()
	rate := Rate{Case: w.name, Kernel: local.Kernel(), PiecesPerSecond: float64(pieces) / seconds, about: w.about}
	if w.countsBoards {
		rate.BoardsPerSecond = float64(local.Boards()-boardsBefore) / seconds
		rate.about += fmt.Sprintf(": %.1f M boards/s", rate.BoardsPerSecond/1e6)
	}
	return rate, nil
}
