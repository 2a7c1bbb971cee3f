package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"stackwright/internal/train"
	"stackwright/weights"
)

// Phase is what a run is doing.
type Phase int

// The phases. A run ends in one of the last two; one that fails is Interrupted.
const (
	Tuning Phase = iota
	Testing
	Finished
	Interrupted
)

// Status is a run between two generations.
type Status struct {
	Phase Phase
	train.Progress
	// Planned is the work in the generation or the test that comes next. It is the most that it will be if
	// IsBound, and otherwise a forecast.
	Planned int64
	IsBound bool

	limits Limits
	began  time.Time
}

// Done returns the share of the run that is over now, after so much of the Planned work, or -1 if no limit tells.
// It may be called from any goroutine.
func (s Status) Done(work int64) float64 { return s.limits.done(s, work, time.Since(s.began)) }

// Listener hears of a run's progress: at its start, after each generation, and
// at its end. The run waits for it, and it may look at the run meanwhile.
type Listener func(Status)

// ErrUnchanged marks an error that came before anything was saved, such as new limits.
var ErrUnchanged = errors.New("the run is as it was")

// attempt is one stretch of work on a run: generations until a limit is reached, and then the final test.
type attempt struct {
	*Run
	machines  train.Machines
	listeners []Listener
	// began is when the run's time would have begun, had it never been stopped.
	began time.Time
}

// Tune goes on until a limit is reached, then tests the champion. If the context ends first,
// it saves the run as of its last whole generation and returns the context's cause.
// If a worker is caught with a wrong result, the run goes back to before that worker's first, and plays on without it.
func (r *Run) Tune(ctx context.Context, m train.Machines, listeners ...Listener) (train.Result, error) {
	l, err := r.readLedger()
	if err != nil {
		return train.Result{}, err
	}
	if m.Audit != nil {
		detach := m.Audit.Attach(l, l.Caught)
		defer detach()
	}
	for {
		if err := l.undoCaught(); err != nil {
			return train.Result{}, err
		}
		// A kill may have lost the generations in which a worker was first trusted.
		if err := l.forgetFrom(r.Generation() + 1); err != nil {
			return train.Result{}, err
		}
		result, err := r.tuneOnce(ctx, m, listeners...)
		if l.Unsettled { // a worker was caught, and that was the error: undo its work, and play on
			continue
		}
		if err != nil && ctx.Err() == nil && r.Generation() == 0 {
			l.remove() // nothing depends on any worker, and the folder may be discarded
		}
		return result, err
	}
}

// tuneOnce is Tune, but ends as soon as a worker is caught.
func (r *Run) tuneOnce(ctx context.Context, m train.Machines, listeners ...Listener) (train.Result, error) {
	s := attempt{Run: r, machines: m, listeners: listeners, began: time.Now().Add(-r.Elapsed)}
	if err := r.CheckGame(ctx, m); err != nil {
		return train.Result{}, fmt.Errorf("%w: %w", ErrUnchanged, cmp.Or(context.Cause(ctx), err))
	}
	if err := r.save(); err != nil { // a folder that cannot be written fails now, not after a generation
		return train.Result{}, err
	}

	reason, err := s.playGenerations(ctx)
	if saveErr := r.save(); saveErr != nil {
		return train.Result{}, saveErr
	}
	var result train.Result
	if err == nil {
		result, err = s.finalTest(ctx)
	}
	if err != nil {
		s.announce(Interrupted)
		return train.Result{}, cmp.Or(context.Cause(ctx), err)
	}
	return result, s.finish(reason, result)
}

// CheckGame refuses to go on in another game than the one that the run was tuned in.
func (r *Run) CheckGame(ctx context.Context, m train.Machines) error {
	if checker, ok := r.Trainer.(train.GameChecker); ok {
		return checker.CheckGame(ctx, m)
	}
	return nil
}

func (s attempt) announce(phase Phase) {
	status := Status{Phase: phase, Progress: s.Trainer.Progress(), limits: s.Limits, began: s.began}
	switch {
	case phase == Testing:
		status.Planned = s.testWork()
		status.IsBound = true
	case status.Generation == 0 && status.LastCost == 0:
		status.Planned = s.Trainer.FirstCost()
		status.IsBound = true
	default:
		status.Planned = status.LastCost
	}
	for _, listen := range s.listeners {
		listen(status)
	}
}

// playGenerations returns the limit that ended them.
func (s attempt) playGenerations(ctx context.Context) (Reason, error) {
	resumed := time.Now()
	workBefore := s.Trainer.Progress().Work
	for {
		s.announce(Tuning)
		if reason := s.reached(); reason != "" {
			return reason, nil
		}
		err := s.step(ctx)
		s.Elapsed = time.Since(s.began)
		switch {
		case errors.Is(err, errOverBudget):
			return ByBudget, nil
		case errors.Is(err, ErrTimeTooShort) && s.Generation() > 0:
			return ByTime, nil
		case err != nil:
			return "", err
		}
		work := s.Trainer.Progress().Work - workBefore
		s.Rate = float64(work) / max(time.Since(resumed), time.Microsecond).Seconds()
		if err := s.saveIfDue(); err != nil {
			return "", err
		}
	}
}

func (r *Run) reached() Reason { return r.Limits.reached(r.Trainer, r.Elapsed, r.Rate) }

// finalTest tests the champion with the work that the limits have left. If the time runs out, what is known by
// then stands. But a champion that was tested before keeps that score, unless the new test is worth more.
func (s attempt) finalTest(ctx context.Context) (train.Result, error) {
	s.announce(Testing)
	work := s.testWork()
	wasTested := s.Earlier != nil && s.Earlier.Generation == s.Generation()
	if wasTested && !s.isWorthRetesting(s.Limits, work) {
		return s.keepEarlierTest(), nil
	}

	result, err := s.testInTime(ctx, work)
	cutShort := errors.Is(err, errTestTimeUp)
	switch {
	case cutShort && wasTested:
		return s.keepEarlierTest(), nil
	case cutShort && result.Score != nil:
		// What was played in time is the result, and the size that a later test must exceed to replace it.
		work = max(result.Work, fewestTestGames)
	case err != nil:
		return train.Result{}, err
	}
	if audit := s.machines.Audit; audit != nil {
		if err := audit.Settle(ctx); err != nil {
			return train.Result{}, err
		}
	}
	s.TestWork = work
	s.TestCutShort = cutShort
	return result, nil
}

func (r *Run) keepEarlierTest() train.Result {
	r.KeptTest = true
	return train.Result{Score: r.Earlier.Policy.Score, Beside: r.Earlier.Beside}
}

var errTestTimeUp = errors.New("the time limit came")

func (s attempt) testInTime(ctx context.Context, work int64) (train.Result, error) {
	if s.Limits.Time > 0 {
		// A run that was held up, as by a laptop's sleep, still gets its test.
		end := max(s.Limits.endTime(), time.Since(s.began)+s.Limits.Time/10)
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, s.began.Add(end), errTestTimeUp)
		defer cancel()
	}
	return s.Trainer.Test(ctx, s.machines, work)
}

// finish saves the run as finished. The checkpoint comes last, so that a run that is killed here finishes again.
func (s attempt) finish(reason Reason, result train.Result) error {
	s.Stopped = reason
	s.Final = result.Score
	s.Beside = result.Beside
	if err := s.saveCopies(); err != nil {
		return err
	}
	weightsSaved := !s.unsaved[weights.RunFile]
	if weightsSaved {
		s.Earlier = nil
	}
	s.announce(Finished)
	if err := s.saveCheckpoint(); err != nil {
		return err
	}
	if !weightsSaved {
		return fmt.Errorf("the run is finished, but %s could not be written", s.Path(weights.RunFile))
	}
	return nil
}
