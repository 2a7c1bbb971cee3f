package tune

import (
	"cmp"
	"context"
	"slices"

	"stackwright/board"
	"stackwright/ga"
	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/weights"
)

// generation is a step in progress.
type generation struct {
	State
	train.Machines
	search   ga.Optimizer
	encoding encoding
}

// regime is how a generation scores its candidates and picks its champion:
// noisy for games on random pieces, climbing where those may never end, and exact where every game can be played.
type regime interface {
	// race scores the candidates, and returns them best first.
	race(ctx context.Context, candidates []*weights.Player) ([]runner, error)
	// validate may crown a new champion, given what training found and the pieces that it took.
	validate(ctx context.Context, center, leader *weights.Policy, merit float64, trained int64) error
	// prepare readies the search for the next generation.
	prepare(merit, diversity float64) error
}

// Step implements train.Trainer.
func (s *State) Step(ctx context.Context, m train.Machines) (train.Trainer, train.Record, error) {
	search, err := ga.Load(s.Optimizer)
	if err != nil {
		return s, train.Record{}, err
	}
	g := &generation{State: *s, Machines: m, search: search, encoding: s.Settings.encoding()}
	var r regime = &noisy{generation: g}
	switch {
	case s.Settings.Rules.Provable():
		r = exact{g}
	case s.Settings.climbs():
		r = climbing{&noisy{generation: g}}
	}
	record, err := g.play(ctx, r)
	if err == nil {
		g.Optimizer, err = ga.Save(g.search)
	}
	if err != nil {
		return s, train.Record{}, err
	}
	return new(g.State), record, nil
}

func (g *generation) play(ctx context.Context, r regime) (train.Record, error) {
	started := g.Pieces
	g.Generation++
	genomes := g.search.Ask()
	candidates := make([]*weights.Policy, len(genomes))
	for i, genome := range genomes {
		candidates[i] = g.encoding.policy(genome)
	}
	list, err := players(candidates...)
	if err != nil {
		return train.Record{}, err
	}
	field, err := r.race(ctx, list)
	if err != nil {
		return train.Record{}, err
	}
	merits := make([]float64, len(field))
	for _, entrant := range field {
		merits[entrant.index] = entrant.merit
	}
	g.search.Tell(merits)

	center := g.search.Center()
	record := g.describe(field, genomes, center)
	if err := r.validate(ctx, g.encoding.policy(center), candidates[field[0].index], field[0].merit, g.Pieces-started); err != nil {
		return train.Record{}, err
	}
	if c := g.Champion; c.Generation == g.Generation {
		record.Validation, record.ValidationStderr, record.Estimate = c.Fitness, c.Stderr, record.Estimate || c.Estimate
	}
	record.Pieces, g.LastCost = g.Pieces, g.Pieces-started
	return record, r.prepare(field[0].merit, record.Diversity)
}

func (g *generation) describe(field []runner, genomes [][]float64, center []float64) train.Record {
	fitness, directions := make([]float64, len(field)), make([][]float64, len(field))
	for i, r := range field {
		fitness[i], directions[i] = r.score.Fitness(g.Settings.Rules), g.encoding.direction(genomes[i])
	}
	r := train.Candidates(fitness, directions, g.encoding.direction(center))
	r.Generation, r.Height, r.Estimate, r.Weights = g.Generation, g.Stage.Height, field[0].score.Estimate, g.Settings.flatten(g.encoding.policy(center))
	return r
}

func (g *generation) measure(ctx context.Context, rules board.Rules, plan sim.Plan, list []*weights.Player) ([]sim.Score, error) {
	scores, err := sim.Measure(ctx, g.Games, rules, plan, list...)
	for _, s := range scores {
		g.Pieces += s.Pieces
	}
	return scores, err
}

// runner is a candidate in a race.
type runner struct {
	index        int
	score        sim.Score
	merit, noise float64
}

func newField(size int) []runner {
	field := make([]runner, size)
	for i := range field {
		field[i].index = i
	}
	return field
}

// heat has the first so many of the field play a round, on the same pieces, and sorts the field again.
func (g *generation) heat(ctx context.Context, rules board.Rules, plan sim.Plan, round, size int, field []runner, candidates []*weights.Player) error {
	entrants := make([]*weights.Player, size)
	for i := range entrants {
		entrants[i] = candidates[field[i].index]
	}
	plan.Seed = train.Training.Seed(g.Settings.Seed, uint64(g.Generation), uint64(round))
	scores, err := g.measure(ctx, rules, plan, entrants)
	if err != nil {
		return err
	}
	for i, score := range scores {
		r := &field[i]
		if round > 0 {
			score = r.score.Pool(score)
		}
		r.score = score
		r.merit, r.noise = merit(rules, score)
	}
	slices.SortStableFunc(field, func(a, b runner) int { return cmp.Compare(b.merit, a.merit) })
	return nil
}
