package own

import (
	"context"

	"stackwright/internal/train"
)

// Parameters are a value for each name. A game is sent them in this order.
type Parameters struct {
	Names  []string
	Values []float64
}

// EvaluationSeeds returns seeds for scores that a user asks for.
// They lie in the lowest quarter of the range of seeds, of which no tuning has any part.
func EvaluationSeeds(seed uint64, count int) []uint32 {
	const bits = 29
	random := train.Evaluation.Seed(seed)
	list := make([]uint32, count)
	for i := range list {
		list[i] = uint32(random.Next() >> (64 - bits))
	}
	return list
}

// Evaluate returns the fitness of the parameters on each seed, or NaN where the game failed, and those failures.
func (s Scoring) Evaluate(
	ctx context.Context, game train.OwnGame, p Parameters, seeds []uint32,
) ([]float64, train.Failures, error) {
	m := train.Machines{Own: game}
	counter := countFailures(&m)
	settings := Settings{Params: p.Names, Scoring: s}
	fitnesses, err := settings.play(ctx, m, [][]float64{p.Values}, seeds)
	if err != nil {
		return nil, train.Failures{}, err
	}
	return fitnesses[0], counter.failures(), nil
}
