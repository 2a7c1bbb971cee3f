package tune

import (
	"context"

	"stackwright/internal/train"
)

// Test implements train.Trainer.
func (s *State) Test(ctx context.Context, m train.Machines, pieces int64) (train.Result, error) {
	result, err := train.TestPolicy(ctx, m, s.Best(), s.Settings.Seed, pieces)
	result.ValidatedOn = s.Stage.ValidatedOn
	return result, err
}
