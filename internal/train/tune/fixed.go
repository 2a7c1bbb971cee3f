package tune

import (
	"context"

	"stackwright/board"
	"stackwright/sim"
	"stackwright/tuner/search"
	"stackwright/weights"
)

// fixed is the schedule of --games: every candidate plays that many whole games on the real board.
// Nothing is raced, estimated, widened or restarted. Only validation is as in the other schedules.
type fixed struct{ *problem }

// Plan has one round.
func (fixed) Plan(context.Context, *generation) (race, error) { return race{}, nil }

// Sample ignores the effort.
func (p fixed) Sample(ctx context.Context, candidates []*weights.Policy, round search.Round) ([]sample, error) {
	const mostParts = 16 // enough to share a candidate's games among machines
	games := p.settings.Games
	plan := sim.Plan{Method: sim.Games, Parts: min(games, mostParts), Size: int64(games), Seed: p.trainingSeed(round)}
	return p.play(ctx, p.settings.fixedRules(), plan, candidates...)
}

// fixedRules returns the rules of the training games. A good bot's
// endless game would outlast any run, so those have a cap unless the user gave one.
func (s *Settings) fixedRules() board.Rules {
	rules := s.Rules
	if rules.Endless() {
		rules.MaxPieces = plainCap
	}
	return rules
}

// Validate proves the challenger if the rules allow, and otherwise scores it.
func (p fixed) Validate(ctx context.Context, g *generation) (match, error) {
	if !p.settings.Rules.Provable() {
		validator := noisy{problem: p.problem}
		return validator.Validate(ctx, g)
	}
	median := g.Ranking[len(g.Ranking)/2].Sample // the leader of so few games is mostly lucky
	defender, err := p.provedChampion(ctx, g)
	if err != nil {
		return match{}, err
	}
	return p.challengeByProof(ctx, defender, p.challenger(g), median.fitness().Mean)
}

// Assess asks for no effort.
func (fixed) Assess(*generation) search.Assessment { return search.Assessment{} }

// Prepare has nothing to change.
func (fixed) Prepare(*generation) error { return nil }
