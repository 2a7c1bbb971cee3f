package critic

import (
	"context"
	"math"

	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/tuner/search"
	"stackwright/weights"
)

const (
	// A validation has validationParts, and at least one piece for every leastValidationShare of the run so far.
	validationParts, leastValidationShare = 8, 100
	// The first has fewer parts: a run needs a champion at once, however roughly it is scored.
	firstValidationParts = 4
	// The next is due when training has had this many times the last one's pieces.
	trainingPerValidation = 8
)

type (
	match      = search.Match[*weights.Critic]
	validation = search.Validation[*weights.Critic]
)

// validate scores the average model on validation seeds, if that is due. Validation is dear,
// so the champion is scored afresh only if its last figure gives it a chance.
func (g *generation) validate(ctx context.Context) (match, error) {
	rules := g.Settings.Rules
	champion := g.Champion
	isFirst := g.Generation == 1
	if !isFirst && float64(g.Pieces-g.ValidatedAt) < trainingPerValidation*champion.Cost {
		return match{}, nil
	}
	seed := train.Validation.Seed(g.Settings.Seed, uint64(g.Generation))
	plan := sim.ByRisk.Plan(rules, seed, validationParts, g.Pieces/leastValidationShare)
	if isFirst {
		plan.Parts = firstValidationParts
	}

	challenger, err := g.measure(ctx, plan, g.Model.quantise(g.Model.Average, rules.Height, g.workers))
	if err != nil {
		return match{}, err
	}
	m := match{Challenger: challenger}
	lastFigure := search.Figure{Mean: champion.Fitness, Stderr: champion.Stderr}
	if champion.Holder != nil && logLead(challenger.Fitness, lastFigure).IsClearlyNegative() {
		m.Defender, err = g.measure(ctx, plan, champion.Holder)
		if err != nil {
			return match{}, err
		}
		m.Lead = logLead(challenger.Fitness, m.Defender.Fitness)
	}
	g.ValidatedAt = g.Pieces
	return m, nil
}

// measure has a critic play a plan, and counts the pieces.
func (g *generation) measure(ctx context.Context, plan sim.Plan, c *weights.Critic) (*validation, error) {
	rules := g.Settings.Rules
	scores, err := sim.Measure(ctx, g.games, rules, plan, g.playerWith(c))
	if err != nil {
		return nil, err
	}
	score := scores[0]
	g.Pieces += score.Pieces
	lines := search.Figure{Mean: score.Mean, Stderr: score.Stderr}
	return &validation{
		Candidate: c,
		Fitness:   lines,
		Merit:     lines,
		Low:       train.LowFitness(rules, score),
		Estimate:  true,
		Cost:      float64(score.Pieces),
	}, nil
}

// logLead compares two scores as logarithms, since their noise grows with them.
func logLead(score, other search.Figure) search.Figure {
	logarithm := func(f search.Figure) search.Figure {
		const mostError = 0.3 // a very rough score gets no more benefit of the doubt than a rough one
		return search.Figure{Mean: math.Log(f.Mean), Stderr: min(f.Stderr/f.Mean, mostError)}
	}
	return search.Lead(logarithm(score), logarithm(other))
}
