package tune

import (
	"context"

	"stackwright/internal/train"
)

// Test implements train.Trainer.
func (s *State) Test(ctx context.Context, m train.Machines, pieces int64) (train.Result, error) {
	test := train.PolicyTest{
		Machines:  m,
		Seed:      s.Settings.Seed,
		Champion:  s.Best(),
		Start:     s.First,
		StartRole: train.FirstChampion,
		Pieces:    pieces,
		Least:     s.TestCost().Least,
	}
	if s.Settings.Start != nil {
		began, err := Start(s.Settings) // whose champion is the start as it was played: fixed, and within its ranges
		if err != nil {
			return train.Result{}, err
		}
		test.Start = began.Search.Champion.Holder
		test.StartRole = train.GivenStart
	}
	result, err := test.Run(ctx)
	result.ValidatedOn = s.Stage.ValidatedOn
	return result, err
}
