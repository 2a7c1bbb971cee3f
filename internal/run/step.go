package run

import (
	"context"
	"errors"
	"time"

	"stackwright/internal/train"
)

// This file plays one generation within the limits.

// Errors for a limit that leaves no room for a generation.
var (
	ErrTimeTooShort = errors.New("the time limit came before the first generation was over")
	errOverBudget   = errors.New("the budget was passed")
)

// step plays a generation, and keeps it unless it takes the final test's part of the time or of the budget.
func (s attempt) step(ctx context.Context) error {
	if s.Limits.Time > 0 {
		deadline := s.began.Add(s.Limits.tuningTime(s.Trainer.TestCost(), s.Rate))
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, deadline, ErrTimeTooShort)
		defer cancel()
	}
	play := s.stepInBudget
	switch {
	case s.Limits.Budget == 0:
		play = s.stepAndSave
	case s.Generation() == 0:
		play = s.firstStep
	}
	next, record, err := play(ctx, s.machines)
	if err != nil {
		return err
	}
	s.Trainer = next
	return s.addRecord(record)
}

// stepInBudget plays a generation. Nothing tells its cost beforehand, so it is stopped on passing the budget.
func (r *Run) stepInBudget(ctx context.Context, m train.Machines) (train.Trainer, train.Record, error) {
	most := r.Limits.tuningCeiling(r.Trainer.TestCost())
	ctx, stop := WithinPieces(ctx, m.Played, most-r.Trainer.Progress().Work, errOverBudget)
	defer stop()
	next, record, err := r.stepAndSave(ctx, m)
	if err != nil {
		return nil, record, err
	}
	// A stronger champion may need a dearer test.
	most = min(most, r.Limits.tuningCeiling(next.TestCost()))
	if next.Progress().Work > most {
		return nil, record, errOverBudget
	}
	return next, record, nil
}

// firstStep is stepInBudget for the first generation. If that does not fit, it finds a budget that would.
func (r *Run) firstStep(ctx context.Context, m train.Machines) (train.Trainer, train.Record, error) {
	limits := r.Limits
	test := r.Trainer.TestCost()
	knownCost := r.Trainer.Progress().LastCost // 0 unless the trainer can tell beforehand
	if knownCost > 0 && knownCost > limits.tuningBudget(test) {
		return nil, train.Record{}, &BudgetError{Least: limits.leastBudget(knownCost, test), Exact: true}
	}

	// A generation that is over in a moment is played out, since that tells its exact cost.
	const piecesInAMoment = 1_000_000
	most := max(limits.Budget, piecesInAMoment/r.Trainer.About().MoveCost)
	ctx, stop := WithinPieces(ctx, m.Played, most, errOverBudget)
	defer stop()
	next, record, err := r.stepAndSave(ctx, m)
	if errors.Is(err, errOverBudget) {
		forecast := max(r.Trainer.FirstCost(), limits.Budget)
		return nil, record, &BudgetError{Least: limits.sureBudget(forecast)}
	}
	if err != nil {
		return nil, record, err
	}
	cost := next.Progress().Work
	if cost > limits.tuningBudget(next.TestCost()) {
		return nil, record, &BudgetError{Least: limits.leastBudget(cost, next.TestCost()), Exact: true}
	}
	return next, record, nil
}

// WithinPieces returns a context that ends, with that cause, soon after the
// count of simulated pieces has grown by more than most.
func WithinPieces(
	parent context.Context, count func() int64, most int64, cause error,
) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	start := count()
	go func() {
		tick := time.Tick(5 * time.Millisecond)
		for count()-start <= most {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
		}
		cancel(cause)
	}()
	return ctx, func() { cancel(nil) }
}
