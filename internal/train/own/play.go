package own

import (
	"context"
	"slices"

	"stackwright/internal/config"
	"stackwright/internal/train"
)

// Scoring says how a game's scores are read.
type Scoring struct {
	Minimize  bool             `json:"minimize,omitempty"`
	OnFailure config.OnFailure `json:"on_failure,omitempty"`
}

// play returns each candidate's score on each seed.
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

func (s *Settings) playTrials(ctx context.Context, m train.Machines, trials []train.Trial) ([]float64, error) {
	if m.Own == nil {
		return nil, ErrNoGame
	}
	return m.Own.Play(ctx, s.Params, trials)
}
