package own

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"stackwright/internal/train"
)

// Local is a train.OwnGame on this machine.
type Local struct {
	Workers int
	Score   train.Scorer
	played  atomic.Int64
}

// Played returns how many games have been played.
func (l *Local) Played() int64 { return l.played.Load() }

// Play implements train.OwnGame.
func (l *Local) Play(ctx context.Context, b train.Batch) ([]train.Outcome, error) {
	outcomes := make([]train.Outcome, len(b.Trials))
	group, working := errgroup.WithContext(ctx)
	var taken atomic.Int64
	// Each worker takes the next trial that no other has.
	untaken := func(yield func(int) bool) {
		for working.Err() == nil {
			i := int(taken.Add(1)) - 1
			if i >= len(b.Trials) || !yield(i) {
				return
			}
		}
	}
	for range min(l.Workers, len(b.Trials)) {
		group.Go(func() error { return l.playSeries(working, b, untaken, outcomes) })
	}
	failure := group.Wait()
	if ctx.Err() != nil { // a game that failed then only failed because of that
		return nil, context.Cause(ctx)
	}
	if failure != nil {
		return nil, failure
	}
	return outcomes, nil
}
