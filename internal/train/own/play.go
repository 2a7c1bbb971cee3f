package own

import (
	"context"
	"math"
	"slices"

	"stackwright/internal/config"
	"stackwright/internal/train"
)

// Scoring says how a game's scores are read.
type Scoring struct {
	Minimize  bool             `json:"minimize,omitempty"`
	OnFailure config.OnFailure `json:"on_failure,omitempty"`
}

// turn makes a score a fitness, of which more is always better, and a fitness a score.
func (s Scoring) turn(x float64) float64 {
	if s.Minimize {
		return 0 - x // where -x would make 0 into -0
	}
	return x
}

// keepsGoing reports whether a failed game is ranked last, and stops nothing.
func (s Scoring) keepsGoing() bool { return s.OnFailure == config.WorstOnFailure }

// play returns each candidate's fitness on each seed, or NaN where the game failed.
func (s *Settings) play(
	ctx context.Context, m train.Machines, candidates [][]float64, seeds []uint32,
) ([][]float64, error) {
	var trials []train.Trial
	for _, values := range candidates {
		for _, seed := range seeds {
			trials = append(trials, train.Trial{Weights: values, Seed: seed})
		}
	}
	scores, err := s.playTrials(ctx, m, trials)
	if err != nil {
		return nil, err
	}
	return slices.Collect(slices.Chunk(scores, len(seeds))), nil
}

// playTrials returns each trial's fitness, or NaN where the game failed.
func (s *Settings) playTrials(ctx context.Context, m train.Machines, trials []train.Trial) ([]float64, error) {
	if m.Own == nil {
		return nil, ErrNoGame
	}
	if len(trials) == 0 {
		return nil, nil
	}
	outcomes, err := m.Own.Play(ctx, train.Batch{Params: s.Params, Trials: trials, KeepGoing: s.keepsGoing()})
	if err != nil {
		return nil, err
	}
	fitnesses := make([]float64, len(outcomes))
	for i, outcome := range outcomes {
		fitnesses[i] = s.turn(outcome.Score)
		if outcome.Failure != nil {
			fitnesses[i] = math.NaN()
		}
	}
	return fitnesses, nil
}
