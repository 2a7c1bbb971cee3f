package tune

import (
	"context"
	"math"
	"slices"

	"stackwright/board"
	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/tuner/search"
	"stackwright/weights"
)

const (
	// validationShare of the training pieces is spent on validation.
	validationShare = 0.1
	// A validation waits until the pieces since the last are validationGap of the run. So each is
	// more precise than the last, and the champion has still learnt from most of the run.
	validationGap = 0.2
	// longestWait is the most generations from one validation to the next.
	longestWait = 15
	// In the earlyGenerations a policy's validation costs at most earlyPieces.
	earlyGenerations, earlyPieces = 10, 30_000_000
	// pairedParts is how many parts whole games are divided into, so that a paired lead has a sound error.
	pairedParts = 64
)

// validateOn scores the challenger on a board of that height, when that is due.
// The champion plays the same seeds, unless the challenger has plainly kept up with it.
func (p *noisy) validateOn(ctx context.Context, g *generation, height int) (match, error) {
	p.stage.Credit += int64(validationShare * float64(p.pieces-p.piecesBefore))
	policies := []*weights.Policy{p.challenger(g)}
	if g.Champion.IsStart || g.Champion.Holder != nil && g.Champion.Generation == 0 {
		policies = append(policies, g.Champion.Holder)
	}
	if !p.validationIsDue(g, height, len(policies)) {
		return match{}, nil
	}

	samples, err := p.playValidation(ctx, g, height, policies)
	if err != nil {
		return match{}, err
	}
	if len(samples) == 1 && p.isInDoubt(g, samples[0]) {
		// Both play, since the challenger's figure was picked for being low. This time the seeds are others.
		policies = append(policies, g.Champion.Holder)
		samples, err = p.playValidation(ctx, g, height, policies)
		if err != nil {
			return match{}, err
		}
	}
	p.stage.Credit = 0

	if len(samples) == 1 {
		return match{Challenger: newValidation(policies[0], samples[0])}, nil
	}
	return p.newMatch(g, policies[0], samples[0], samples[1]), nil
}

// validationIsDue reports whether so many policies should be validated in this generation.
func (p *noisy) validationIsDue(g *generation, height, policies int) bool {
	// A search learns fastest at first, so even a run of a few generations must not end with an old champion.
	// This validates generations 1, 2, 3, 4, 6, 9, 13, 19 and 28, if nothing else does.
	last := g.Champion.Generation
	if g.Number-last >= min(last/2, longestWait) {
		return true
	}
	credit := float64(p.stage.Credit)
	if credit < validationShare*validationGap*float64(p.pieces) {
		return false
	}
	length := g.Champion.Cost
	rules, leastPlan := p.settings.planFor(validationDemand(height, 0, length))
	return int64(policies)*expectedCost(rules, leastPlan, length) <= p.stage.Credit
}

// isInDoubt reports whether a challenger seems clearly worse than the champion did, or any worse than the start.
func (p *noisy) isInDoubt(g *generation, challenger sample) bool {
	if g.Champion.Holder == nil {
		return false
	}
	champion := search.Figure{Mean: g.Champion.Fitness, Stderr: g.Champion.Stderr}
	return search.Lead(challenger.fitness(), champion).IsClearlyNegative() || p.stage.Start.isAbove(challenger)
}

// newMatch returns the match of a challenger and the champion, from their samples on the same seeds.
func (p *noisy) newMatch(g *generation, policy *weights.Policy, challenger, defender sample) match {
	m := match{
		Challenger: newValidation(policy, challenger),
		Defender:   newValidation(g.Champion.Holder, defender),
		Lead:       search.Lead(challenger.merit, defender.merit),
	}
	// Pairing sharpens a narrow lead. A wide one is plainer in the merits, which for lines are logarithms:
	// in a difference of lines, the error grows with the lead.
	const narrowLead = 0.5
	stderr, paired := sim.PairedError(challenger.score, defender.score)
	if paired && math.Abs(m.Lead.Mean) < narrowLead {
		m.Lead = search.Figure{Mean: challenger.fitness().Mean - defender.fitness().Mean, Stderr: stderr}
		m.Paired = true
	}

	switch {
	case g.Champion.IsStart:
		// Only the reported figure is pooled. The lead is from fresh games, so that successive leads are independent.
		p.stage.Start = p.stage.Start.with(defender)
		m.Defender.Fitness = p.stage.Start.fitness()
	case p.stage.Start.isAbove(challenger) && m.Lead.Mean < 0:
		// Losses that are each too small to be clear must not add up to a champion that is worse than the start.
		m.Challenger = nil
	}
	return m
}

// playValidation spends the credit on some policies.
func (p *noisy) playValidation(
	ctx context.Context, g *generation, height int, policies []*weights.Policy,
) ([]sample, error) {
	rules, plan := p.validationPlan(g, height, g.Champion.Cost, len(policies))
	samples, err := p.play(ctx, rules, plan, policies...)
	wasCutShort := func(s sample) bool { return s.score.Capped > 0 }
	if err != nil || !p.settings.Rules.Endless() || !slices.ContainsFunc(samples, wasCutShort) {
		return samples, err
	}
	// Whole games have proved too long, so the scores are estimated instead.
	rules, plan = p.validationPlan(g, height, math.Inf(1), len(policies))
	return p.play(ctx, rules, plan, policies...)
}

// validationPlan shares the credit among so many policies, whose games have about that length.
func (p *noisy) validationPlan(g *generation, height int, length float64, policies int) (board.Rules, sim.Plan) {
	pieces := float64(p.stage.Credit) / float64(policies)
	if g.Number == 1 && p.settings.Start == nil {
		// Nothing tells the length of a game yet, so no plan can be fitted to the credit. The least one finds out.
		pieces = 0
	}
	rules, plan := p.settings.planFor(validationDemand(height, pieces, length))
	plan.Seed = train.Validation.Seed(p.settings.Seed, uint64(g.Number), uint64(policies))
	if plan.Method != sim.Games {
		return rules, plan
	}

	// The challenger's games may be far longer than the champion's, by which the plan was made.
	affordable := plan.Size
	switch {
	case p.settings.Rules.Endless():
		leader := lengthOnBoard(gameLength(g.Ranking[0].Sample.score), p.stage.Height, height)
		affordable = int64(pieces / min(leader, plainCap))
	case g.Number <= earlyGenerations: // it may play to the cap, however soon the champion dies
		affordable = earlyPieces / p.settings.moveCost() / rules.Cap()
	}
	plan.Size = min(plan.Size, max(validationGames, affordable))
	plan.Parts = int(min(max(int64(plan.Parts), pairedParts), plan.Size))
	return rules, plan
}

// expectedCost returns the pieces that a plan takes for a policy whose games have about that length.
func expectedCost(rules board.Rules, plan sim.Plan, length float64) int64 {
	if plan.Method == sim.Splitting {
		return plan.Cost(rules)
	}
	return int64(length) * plan.Size
}

func newValidation(policy *weights.Policy, s sample) *validation {
	return &validation{
		Candidate: policy,
		Fitness:   s.fitness(),
		Merit:     s.merit,
		Low:       train.LowFitness(s.rules, s.score),
		Estimate:  s.score.Estimate,
		Cost:      gameLength(s.score),
	}
}
