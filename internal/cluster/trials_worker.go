package cluster

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"stackwright/internal/train"
	"stackwright/internal/train/own"
)

// trialExecutor plays the user's own game on a worker.
type trialExecutor struct {
	worker *worker
	score  train.Scorer
	games  atomic.Int64
}

func (e *trialExecutor) kind() gameKind { return ownGames }

func (e *trialExecutor) played() int64 { return e.games.Load() }

func (e *trialExecutor) accept(_ string, data json.RawMessage) (playable, error) {
	var task trials
	if err := decode(data, &task); err != nil {
		return nil, err
	}
	if err := task.check(); err != nil {
		return nil, err
	}
	return func(ctx context.Context, _ int) (outcome, error) { return e.play(ctx, task) }, nil
}

// play returns every game's score, which is null for a failure that the batch goes on after.
// Any other failure is the outcome of the whole task. The error is that of the context.
func (e *trialExecutor) play(ctx context.Context, task trials) (outcome, error) {
	counted := func(ctx context.Context, params []string, trial train.Trial) (float64, error) {
		defer e.games.Add(1)
		return e.score(ctx, params, trial)
	}
	thread := own.Local{Workers: 1, Score: counted}
	outcomes, err := thread.Play(ctx, train.Batch(task))
	if ctx.Err() != nil {
		return outcome{}, ctx.Err()
	}
	if err == nil {
		scores := make([]*float64, len(outcomes))
		for i, o := range outcomes {
			if o.Failure == nil {
				scores[i] = &o.Score
			}
		}
		return outcome{Results: encode(scores)}, nil
	}
	if e.worker.onlyRun == "" { // a coordinator shows its own threads' failure as it ends the run
		e.worker.note("%v", err)
	}
	return outcome{Failure: shortened(e.worker.censor(err.Error()))}, nil
}
