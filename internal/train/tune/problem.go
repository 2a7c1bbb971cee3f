package tune

import (
	"context"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/tuner/search"
	"stackwright/weights"
)

// The search's types, for candidates that are policies.
type (
	generation = search.Generation[*weights.Policy, sample]
	entry      = search.Entry[*weights.Policy, sample]
	race       = search.Race[sample]
	match      = search.Match[*weights.Policy]
	validation = search.Validation[*weights.Policy]
)

// problem is our game as a search.Problem, for one generation. Each kind of rules has a schedule, which completes it:
// noisy for games on random pieces, climbing where those may never end, and exact where every game can be played.
// With --games it is fixed, whatever the rules.
type problem struct {
	settings *Settings
	encoding encoding
	machines train.Machines
	stage    Stage
	// The pieces in the run so far, and those before this generation.
	pieces, piecesBefore int64
}

func (s *State) newProblem(m train.Machines) *problem {
	return &problem{
		settings:     &s.Settings,
		encoding:     s.Settings.encoding(),
		machines:     m,
		stage:        s.Stage,
		pieces:       s.Pieces,
		piecesBefore: s.Pieces,
	}
}

// scheduled returns the problem with the schedule that suits its rules.
func (p *problem) scheduled() search.Problem[*weights.Policy, sample] {
	switch {
	case p.settings.Games > 0:
		return fixed{problem: p}
	case p.settings.Rules.Provable():
		return exact{problem: p}
	case p.settings.climbs():
		return climbing{noisy: &noisy{problem: p}}
	}
	return &noisy{problem: p}
}

// Step implements train.Trainer.
func (s *State) Step(ctx context.Context, m train.Machines) (train.Trainer, train.Record, error) {
	p := s.newProblem(m)
	searched, g, err := search.Step(ctx, p.scheduled(), s.Search)
	if err != nil {
		return s, train.Record{}, err
	}
	next := &State{
		Settings: s.Settings,
		Search:   searched,
		Stage:    p.stage,
		Pieces:   p.pieces,
		LastCost: p.pieces - s.Pieces,
		First:    s.First,
	}
	if s.Settings.Start == nil && g.Number == 1 {
		next.First = searched.Champion.Holder
	}
	return next, p.record(g), nil
}

// Candidate implements search.Problem.
func (p *problem) Candidate(genes []float64) *weights.Policy { return p.encoding.policy(genes) }

// trainingSeed returns the seed that all candidates share in a round.
func (p *problem) trainingSeed(round search.Round) board.Seed {
	return train.Training.Seed(p.settings.Seed, uint64(round.Generation), uint64(round.Number))
}

// play has each policy play a plan, and counts the pieces.
func (p *problem) play(
	ctx context.Context, rules board.Rules, plan sim.Plan, policies ...*weights.Policy,
) ([]sample, error) {
	players := make([]*weights.Player, len(policies))
	for i, policy := range policies {
		player, err := policy.Rounded().Player()
		if err != nil {
			return nil, err
		}
		players[i] = player
	}
	scores, err := sim.Measure(ctx, p.machines.Games, rules, plan, players...)
	if err != nil {
		return nil, err
	}
	samples := make([]sample, len(scores))
	for i, score := range scores {
		samples[i] = newSample(rules, score)
		p.pieces += score.Pieces
	}
	return samples, nil
}

// diversity returns how differently a generation's candidates play.
func (p *problem) diversity(g *generation) float64 {
	directions := make([][]float64, len(g.Genes))
	for i, genes := range g.Genes {
		directions[i] = p.encoding.direction(genes)
	}
	return search.Diversity(directions, p.encoding.direction(g.Center))
}

func (p *problem) record(g *generation) train.Record {
	fitnesses := make([]float64, len(g.Ranking))
	for i, e := range g.Ranking {
		fitnesses[i] = e.Sample.fitness().Mean
		// A race's merit is a fitness too, with the charges that its schedule ranks by.
		if objective.Of(p.settings.Rules.Objective).IsRace() {
			fitnesses[i] = e.Sample.Merit()
		}
	}
	best := g.Ranking[0].Sample

	r := train.NewRecord(g.Number, g.Champion)
	r.SetCandidates(fitnesses, p.diversity(g))
	r.Work = p.pieces
	r.Height = best.rules.Height // the stage may have moved on already
	r.Estimate = r.Estimate || best.score.Estimate
	r.Weights = p.settings.flatten(p.Candidate(g.Center))
	return r
}
