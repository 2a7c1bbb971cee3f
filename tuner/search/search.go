// Package search is the tuner's core: one generation of a search under noise, for any Problem.
//
// An optimiser proposes genes. A Problem turns those into candidates, and gives samples of how well they do at
// an effort. Step races the candidates, tells the optimiser their ranking, lets a challenger meet the Champion,
// and adjusts the effort to the noise. Steering and Space keep the candidates within a user's ranges.
//
// The package knows no game, no clock and no limit. A search's path depends on its State and its Problem alone.
package search

import (
	"context"
	"encoding/json"

	"stackwright/ga"
)

// Problem is what is being tuned. C is a candidate, and S what is seen of one by playing it.
// Step calls the methods in the order in which they are listed.
type Problem[C any, S Sample] interface {
	// Plan returns how the generation is to be raced.
	Plan(context.Context, *Generation[C, S]) (Race[S], error)
	// Candidate returns what some genes stand for.
	Candidate(genes []float64) C
	// Sample plays a round, and returns a sample for each candidate. All must get the same seeds,
	// so that luck which they share does not decide their order.
	Sample(ctx context.Context, candidates []C, round Round) ([]S, error)
	// Validate picks a challenger, and scores it and the champion on seeds that no race uses.
	// It returns an empty Match if no validation is due.
	Validate(context.Context, *Generation[C, S]) (Match[C], error)
	// Assess says how noisy the race was, and what effort the next may have.
	Assess(*Generation[C, S]) Assessment
	// Prepare readies the problem for the next generation. It may widen the optimiser, or replace it.
	Prepare(*Generation[C, S]) error
}

// Sample is what has been seen of one candidate.
type Sample interface {
	// Merit is what candidates are ranked by. Higher is better.
	Merit() float64
}

// State is a search between two generations. Its JSON is all that the search needs to go on.
type State[C any] struct {
	Optimizer  json.RawMessage `json:"optimizer"`  // as ga.Save returns it
	Generation int             `json:"generation"` // completed
	// Effort is what each candidate gets in a round, in the problem's own unit.
	Effort   float64     `json:"effort"`
	Champion Champion[C] `json:"champion"`
}

// Generation is a step in progress. Its fields are filled from first to last.
type Generation[C any, S Sample] struct {
	Number    int // from 1
	Optimizer ga.Optimizer
	Effort    float64
	Champion  Champion[C]

	// Genes are the candidates, as the optimiser proposed them.
	Genes [][]float64
	// FirstRound is their ranking after the round that all played, and Ranking that after the whole race.
	FirstRound, Ranking []Entry[C, S]
	// Center is the optimiser's best guess, once it has been told the ranking.
	Center []float64
	// NeedsMoreEffort says that noise decided too much, and that the effort can rise no further.
	NeedsMoreEffort bool
}

// Step plays one generation. It returns the state after that, and all that happened in it.
// The state that it is given is left as it was, so a step can be abandoned at any moment.
func Step[C any, S Sample](ctx context.Context, p Problem[C, S], s State[C]) (State[C], *Generation[C, S], error) {
	optimizer, err := ga.Load(s.Optimizer)
	if err != nil {
		return s, nil, err
	}
	g := &Generation[C, S]{Number: s.Generation + 1, Optimizer: optimizer, Effort: s.Effort, Champion: s.Champion}
	if err := g.play(ctx, p); err != nil {
		return s, nil, err
	}
	saved, err := ga.Save(g.Optimizer)
	if err != nil {
		return s, nil, err
	}
	return State[C]{Optimizer: saved, Generation: g.Number, Effort: g.Effort, Champion: g.Champion}, g, nil
}

func (g *Generation[C, S]) play(ctx context.Context, p Problem[C, S]) error {
	race, err := p.Plan(ctx, g)
	if err != nil {
		return err
	}

	// Ask the optimiser for candidates.
	g.Genes = g.Optimizer.Ask()

	// Race them.
	merits, err := g.race(ctx, p, race)
	if err != nil {
		return err
	}

	// Tell the optimiser.
	g.Optimizer.Tell(merits)
	g.Center = g.Optimizer.Center()

	// Challenge the champion. A race's winner is partly lucky, so no champion is chosen on a race's seeds.
	match, err := p.Validate(ctx, g)
	if err != nil {
		return err
	}
	g.Champion.Decide(g.Number, match)

	// Adjust the effort, so that work is spent only where it changes the ranking.
	g.Effort, g.NeedsMoreEffort = p.Assess(g).Adjust(g.Effort)
	return p.Prepare(g)
}
