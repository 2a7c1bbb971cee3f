package train

import (
	"cmp"
	"context"
	"fmt"

	"stackwright/internal/train/proof"
	"stackwright/sim"
	"stackwright/weights"
)

// TestPolicy is the final test of a policy whose games have about that length,
// with about that many pieces. It proves the policy too, if the rules allow.
func TestPolicy(ctx context.Context, m Machines, p *weights.Policy, seed uint64, pieces int64, length float64) (Result, error) {
	const fewestGames, mostGames, mostParts = 2000, 100_000, 64
	const fewestThoroughParts, mostByHeight = 8, 1e13
	player, err := p.Player()
	if err != nil {
		return Result{}, err
	}
	rules, games := *p.Rules, int64(float64(pieces)/max(length, 1))
	plan := sim.GamesPlan(rules, FinalTest.Seed(seed), min(max(games, 16), mostGames)).WithTightError()
	if rules.Endless() && games < fewestGames {
		parts := min(max(4*mostParts/sim.MoveCost(rules, player), 2), mostParts) // each must warm up, however dear that is
		plan = sim.SplittingPlan(rules, FinalTest.Seed(seed), int(parts), pieces)
	}
	// An estimate by height is enough for most bots, and is what earlier runs were tested by.
	thorough := sim.BestLevels(player).Plan(rules, FinalTest.Seed(seed, 1), plan.Parts, pieces).Thoroughly(rules, fewestThoroughParts)
	if plan.Method == sim.Splitting && player.Critic != nil {
		plan = thorough
	}
	scores, err := sim.Measure(ctx, m.Games, rules, plan, player)
	if err == nil && !plan.Thorough && !rules.Searches() && scores[0].Estimate && (scores[0].Rough() || scores[0].Mean > mostByHeight) {
		spent := scores[0].Pieces
		if scores, err = sim.Measure(ctx, m.Games, rules, thorough, player); err == nil {
			scores[0].Pieces += spent
		}
	}
	if err == nil && rules.Searches() && scores[0].Rough() {
		scores[0], err = sim.FloorFromBelow(ctx, m.Games, rules, plan.Seed, scores[0], player)
	}
	if err != nil {
		return Result{}, fmt.Errorf("the final test: %w", err)
	}
	result := Result{Score: scores[0].Summary(rules), Pieces: scores[0].Pieces}
	if rules.Provable() {
		if result.Proof, err = proof.Prove(ctx, m.Local, player, rules.Height, proof.DefaultLimit); err == nil {
			result.Score = cmp.Or(result.Proof.Score(rules), result.Score)
		}
	}
	return result, err
}
