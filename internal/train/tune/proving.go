package tune

import (
	"context"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/internal/proof"
	"stackwright/sim"
	"stackwright/tuner/search"
	"stackwright/weights"
)

// This file validates under provable rules. It plays every continuation,
// since seeded ones would miss a rare long game or a rare loss.

// challengeByProof returns the match of a challenger, which had that fitness in training, and a defender or nil.
func (p *problem) challengeByProof(
	ctx context.Context, defender *validation, policy *weights.Policy, trained float64,
) (match, error) {
	challenger, err := p.prove(ctx, policy, trained)
	if err != nil {
		return match{}, err
	}
	m := match{Challenger: challenger, Defender: defender, Exact: true}
	if defender != nil {
		m.Lead = search.Lead(challenger.Fitness, defender.Fitness)
	}
	return m, nil
}

// provedChampion returns the champion's validation, or nil if there is no champion. A proof is never repeated.
func (p *problem) provedChampion(ctx context.Context, g *generation) (*validation, error) {
	champion := g.Champion
	switch {
	case champion.Holder == nil:
		return nil, nil
	case champion.Generation == 0: // a warm start, which has no training fitness: assume two bags
		return p.prove(ctx, champion.Holder, -2*board.Pieces)
	}
	return exactValidation(champion.Holder, champion.Fitness), nil
}

// prove validates a policy. One without a proof has its training fitness, less the charge for a loss.
func (p *problem) prove(ctx context.Context, policy *weights.Policy, trained float64) (*validation, error) {
	const limit = 30_000 // positions; a good bot needs a tenth of that
	rules := p.settings.Rules
	player, err := policy.Rounded().Player()
	if err != nil {
		return nil, err
	}
	result, err := proof.Prove(ctx, p.machines.Local, player, rules.Height, limit)
	if err != nil {
		return nil, err
	}
	p.pieces += int64(result.Positions)

	score := result.Score(rules)
	if score == nil {
		return exactValidation(policy, trained-objective.LossCharge), nil
	}
	return exactValidation(policy, sim.Score{Mean: score.Mean, Longest: int64(score.Worst)}.Fitness(rules)), nil
}

func exactValidation(policy *weights.Policy, fitness float64) *validation {
	v := search.ExactValidation(policy, fitness)
	v.Cost = board.Pieces
	return v
}
