package tune

import (
	"cmp"
	"context"
	"math"
	"slices"

	"stackwright/board"
	"stackwright/ga"
	"stackwright/sim"
	"stackwright/weights"
)

// Record is a generation's row of the history.
type Record struct {
	Generation int
	Pieces     int64 // so far
	Height     int   // of the training board
	// Training fitness: the best, and the quartiles. The best is partly luck.
	Best, Upper, Median, Lower float64
	// The champion's fitness on validation seeds and the real board; NaN in a
	// generation without a validation.
	Validation, ValidationStderr float64
	Estimate                     bool      // some of these figures come from splitting
	Diversity                    float64   // root mean square distance of the candidates from their centre
	Weights                      []float64 // of the search's centre, one vector after the other
}

// Machines are where a run's games are played.
type Machines struct {
	Games sim.Simulator
	Local *sim.Local // for proofs
	// Played counts the pieces that both have simulated so far. It may lag, but never runs ahead.
	Played func() int64
}

// generation is a step in progress.
type generation struct {
	State
	Machines
	search ga.Optimizer
	widen  float64 // the factor by which the schedule would spread the next candidates, or 0
}

// Step plays one generation and returns the state after it.
func Step(ctx context.Context, m Machines, before State) (State, Record, error) {
	search, err := ga.Load(before.Optimizer)
	if err != nil {
		return before, Record{}, err
	}
	g := &generation{State: before, Machines: m, search: search}
	record, err := g.play(ctx)
	if err == nil {
		g.Optimizer, err = ga.Save(g.search)
	}
	if err != nil {
		return before, Record{}, err
	}
	return g.State, record, nil
}

func (g *generation) play(ctx context.Context) (Record, error) {
	set, started := &g.Settings, g.Pieces
	g.Generation++
	genomes := g.search.Ask()
	candidates := make([]*weights.Policy, len(genomes))
	for i, genome := range genomes {
		candidates[i] = set.policy(genome)
	}
	field, err := g.race(ctx, candidates)
	if err != nil {
		return Record{}, err
	}
	merits := make([]float64, len(field))
	for _, r := range field {
		merits[r.index] = r.merit
	}
	g.search.Tell(merits)

	// Under noise the centre is the best guess; without, the best candidate is.
	center := g.search.Center()
	challenger := set.policy(center)
	record := g.describe(field, challenger)
	for _, genome := range genomes {
		record.Diversity += math.Pow(distance(genome, center), 2) / float64(len(genomes))
	}
	record.Diversity = math.Sqrt(record.Diversity)
	if set.exact() {
		err = g.validateByProof(ctx, candidates[field[0].index], field[0].merit)
	} else {
		err = g.validate(ctx, challenger, g.Pieces-started)
	}
	if err != nil {
		return Record{}, err
	}
	if c := g.Champion; c.Generation == g.Generation {
		record.Validation, record.ValidationStderr, record.Estimate = c.Fitness, c.Stderr, record.Estimate || c.Estimate
	}
	record.Pieces, g.LastCost = g.Pieces, g.Pieces-started
	if set.exact() {
		return record, g.restartIfStuck(field[0].merit)
	}
	if g.growIfDue(); g.widen > 0 && record.Diversity < narrow {
		g.search.Widen(g.widen)
	}
	return record, nil
}

func (g *generation) describe(field []runner, center *weights.Policy) Record {
	fitness := make([]float64, len(field))
	for i, r := range field {
		fitness[i] = Fitness(g.Settings.Rules, r.score)
	}
	slices.Sort(fitness)
	n := len(fitness)
	r := Record{
		Generation: g.Generation, Height: g.Stage.Height, Estimate: field[0].score.Estimate,
		Best: fitness[n-1], Upper: fitness[3*n/4], Median: fitness[n/2], Lower: fitness[n/4],
		Validation: math.NaN(), ValidationStderr: math.NaN(),
	}
	for _, v := range []weights.Vector{center.Weights, center.High} {
		for _, name := range g.Settings.Features[:len(v)] {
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

// race scores the candidates and returns them best first. All play one round on
// the same pieces; the leaders, whose order decides the most, play another.
func (g *generation) race(ctx context.Context, candidates []*weights.Policy) ([]runner, error) {
	list, err := players(candidates...)
	if err != nil {
		return nil, err
	}
	field := make([]runner, len(list))
	for i := range field {
		field[i].index = i
	}
	rules, plan := g.trainingPlan()
	rounds := []int{len(field), len(field) * 2 / 5}
	if g.Settings.exact() {
		rounds = rounds[:1]
	}
	for round, size := range rounds {
		entrants := make([]*weights.Player, size)
		for i := range entrants {
			entrants[i] = list[field[i].index]
		}
		plan.Seed = training.Seed(g.Settings.Seed, uint64(g.Generation), uint64(round))
		scores, err := g.measure(ctx, rules, plan, entrants)
		if err != nil {
			return nil, err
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
		if round == 0 {
			g.adjustEffort(field)
		}
	}
	return field, nil
}
