package tune

import (
	"cmp"
	"context"
	"math"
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
	search ga.Optimizer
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
	g := &generation{State: *s, Machines: m, search: search}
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
	set, started := &g.Settings, g.Pieces
	g.Generation++
	genomes := g.search.Ask()
	candidates := make([]*weights.Policy, len(genomes))
	for i, genome := range genomes {
		candidates[i] = set.policy(genome)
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
	record := g.describe(field, set.policy(center))
	for _, genome := range genomes {
		record.Diversity += math.Pow(distance(genome, center), 2) / float64(len(genomes))
	}
	record.Diversity = math.Sqrt(record.Diversity)
	if err := r.validate(ctx, set.policy(center), candidates[field[0].index], field[0].merit, g.Pieces-started); err != nil {
		return train.Record{}, err
	}
	if c := g.Champion; c.Generation == g.Generation {
		record.Validation, record.ValidationStderr, record.Estimate = c.Fitness, c.Stderr, record.Estimate || c.Estimate
	}
	record.Pieces, g.LastCost = g.Pieces, g.Pieces-started
	return record, r.prepare(field[0].merit, record.Diversity)
}

func (g *generation) describe(field []runner, center *weights.Policy) train.Record {
	fitness := make([]float64, len(field))
	for i, r := range field {
		fitness[i] = r.score.Fitness(g.Settings.Rules)
	}
	slices.Sort(fitness)
	n := len(fitness)
	r := train.Record{
		Generation: g.Generation, Height: g.Stage.Height, Estimate: field[0].score.Estimate,
		Best: fitness[n-1], Upper: fitness[3*n/4], Median: fitness[n/2], Lower: fitness[n/4],
		Validation: math.NaN(), ValidationStderr: math.NaN(),
	}
	for _, v := range center.Vectors() {
		for _, name := range g.Settings.Features {
			r.Weights = append(r.Weights, v[name])
		}
	}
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
