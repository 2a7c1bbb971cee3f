package own

import (
	"context"
	"fmt"

	"stackwright/internal/config"
	"stackwright/internal/train"
)

// RankingFailuresLast implements train.FailureRanker.
func (s *State) RankingFailuresLast() train.Trainer {
	changed := *s
	changed.Settings.OnFailure = config.WorstOnFailure
	return &changed
}

// failureCounter is a train.OwnGame that counts the failures of another.
type failureCounter struct {
	train.OwnGame
	played, failed int64
	first          *train.Failure
}

// countFailures has the machines count the games that fail from now on.
func countFailures(m *train.Machines) *failureCounter {
	counter := &failureCounter{OwnGame: m.Own}
	if m.Own != nil {
		m.Own = counter
	}
	return counter
}

// Play implements train.OwnGame.
func (c *failureCounter) Play(ctx context.Context, b train.Batch) ([]train.Outcome, error) {
	outcomes, err := c.OwnGame.Play(ctx, b)
	for _, outcome := range outcomes {
		c.played++
		if outcome.Failure == nil {
			continue
		}
		c.failed++
		if c.first == nil {
			c.first = outcome.Failure
		}
	}
	return outcomes, err
}

// failures returns the count so far.
func (c *failureCounter) failures() train.Failures {
	if c.first == nil {
		return train.Failures{}
	}
	return train.Failures{Games: c.failed, First: c.first.Cause.Error(), Request: c.first.Request}
}

// checkSomeScored returns an error if every game has failed. what says which games they were.
func (c *failureCounter) checkSomeScored(what string) error {
	if c.failed == 0 || c.failed < c.played {
		return nil
	}
	return fmt.Errorf("all %d %s failed. The first: %w", c.played, what, c.first)
}
