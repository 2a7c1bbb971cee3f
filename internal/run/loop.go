package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"stackwright/board"
	"stackwright/internal/files"
	"stackwright/internal/judge"
	"stackwright/internal/tune"
	"stackwright/sim"
	"stackwright/weights"
)

// Phase is what a run is doing.
type Phase int

// The phases. A run ends in one of the last two, unless it fails.
const (
	Tuning Phase = iota
	Testing
	Finished
	Interrupted
)

// Status is a run between two generations.
type Status struct {
	Phase      Phase
	Generation int
	Champion   tune.Champion
	// Done returns the share of the run that is over now, or -1 if no limit tells.
	Done func() float64
}

// Listener hears of a run's progress: at its start, after each generation, and
// at its end. The run waits for it, and it may look at the run meanwhile.
type Listener func(Status)

// Result is the final test of a run's champion.
type Result struct {
	Score  *weights.Score // on the test seeds
	Pieces int64
	Proof  *judge.Proof // under the judge's objective, with a bag
}

// Errors for a limit that leaves no room for the first generation.
var (
	ErrTimeTooShort = errors.New("the time limit came before the first generation was over")
	errOverBudget   = errors.New("the budget was passed")
)

// BudgetError refuses a budget that the first generation would pass.
type BudgetError struct {
	Least int64 // the budget that would do
	Exact bool  // if not, Least is only as far as the cost was followed
}

func (e *BudgetError) Error() string {
	if e.Exact {
		return fmt.Sprintf("the budget is too small for the first generation: the least that would do is --budget %d", e.Least)
	}
	return fmt.Sprintf("the budget is too small for the first generation, which takes over %d pieces: lower --max-pieces or --population, or raise --budget", e.Least)
}

// Tune goes on until a limit is reached, then tests the champion. If the context
// ends first, it saves the run as of its last whole generation and returns the
// context's cause.
func (r *Run) Tune(ctx context.Context, m tune.Machines, listeners ...Listener) (Result, error) {
	if err := r.save(); err != nil { // a folder that cannot be written fails now, not after a generation
		return Result{}, err
	}
	began := time.Now().Add(-r.Elapsed)
	announce := func(phase Phase) {
		state, limits := r.State, r.Limits
		status := Status{phase, state.Generation, state.Champion, func() float64 { return limits.done(&state, time.Since(began)) }}
		for _, listen := range listeners {
			listen(status)
		}
	}
	reason, err := r.generations(ctx, m, began, announce)
	if saveErr := r.save(); saveErr != nil {
		return Result{}, saveErr
	}
	var result Result
	if err == nil {
		announce(Testing)
		result, err = r.test(ctx, m)
	}
	if err != nil && ctx.Err() != nil {
		announce(Interrupted)
		return Result{}, context.Cause(ctx)
	} else if err != nil {
		return Result{}, err
	}
	// The checkpoint comes last, so that a run that is killed here finishes again.
	r.Stopped, r.Final = reason, result.Score
	if err := r.saveCopies(); err != nil {
		return Result{}, err
	}
	announce(Finished)
	if err := r.saveCheckpoint(); err != nil || !r.unsaved[weights.RunFile] {
		return result, err
	}
	return result, fmt.Errorf("the run is finished, but %s could not be written", r.Path(weights.RunFile))
}

func (r *Run) generations(ctx context.Context, m tune.Machines, began time.Time, announce func(Phase)) (Reason, error) {
	if r.Limits.Time > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, began.Add(r.Limits.Time), ErrTimeTooShort)
		defer cancel()
	}
	// Apart, so that waiting for a copy that is open elsewhere delays no checkpoint.
	checkpoints, copies := Throttle{Share: 0.005, Least: 200 * time.Millisecond}, Throttle{Share: 0.003, Least: 200 * time.Millisecond}
	for {
		announce(Tuning)
		if reason := r.Limits.reached(&r.State, r.Elapsed); reason != "" {
			return reason, nil
		}
		err := r.step(ctx, m)
		r.Elapsed = time.Since(began)
		switch {
		case errors.Is(err, errOverBudget):
			return ByBudget, nil
		case errors.Is(err, ErrTimeTooShort) && r.State.Generation > 0:
			return ByTime, nil
		case err != nil:
			return "", err
		}
		if checkpoints.IfDue(func() { err = r.saveCheckpoint() }); errors.Is(err, files.ErrBusy) {
			r.noteSave(checkpointFile, err)
		} else if err != nil {
			return "", err
		}
		if copies.IfDue(func() { err = r.saveCopies() }); err != nil && !errors.Is(err, files.ErrBusy) {
			return "", err
		}
	}
}

// step plays a generation, and keeps it unless it passes the budget. Nothing
// tells its cost beforehand, so it is stopped on reaching the budget.
func (r *Run) step(ctx context.Context, m tune.Machines) error {
	// A first generation is followed further, to tell the user what would do.
	const followed = 200_000_000
	budget, first := r.Limits.Budget, r.State.Generation == 0
	allowed := budget - r.State.Pieces
	if first {
		allowed = max(allowed, followed)
	}
	if budget > 0 {
		var stop context.CancelFunc
		ctx, stop = WithinPieces(ctx, m.Played, allowed, errOverBudget)
		defer stop()
	}
	next, record, err := tune.Step(ctx, m, r.State)
	over := err == nil && budget > 0 && next.Pieces > budget
	switch {
	case first && over:
		return &BudgetError{next.Pieces, true}
	case first && errors.Is(err, errOverBudget):
		return &BudgetError{allowed, false}
	case over:
		return errOverBudget
	case err == nil:
		r.State, r.history = next, r.history.with(record)
	}
	return err
}

// test scores the champion on seeds that nothing else uses, and proves it if it can.
func (r *Run) test(ctx context.Context, m tune.Machines) (Result, error) {
	score, err := tune.Test(ctx, m.Games, &r.State)
	if err != nil {
		return Result{}, fmt.Errorf("the final test: %w", err)
	}
	rules := r.State.Settings.Rules
	result := Result{Score: score.Summary(rules), Pieces: score.Pieces}
	if rules.Objective == board.Judge && rules.Randomizer == board.Bag {
		err = result.prove(ctx, m.Local, r.State.Best())
	}
	return result, err
}

// prove proves a policy if it can, and then gives it its exact score.
func (r *Result) prove(ctx context.Context, local *sim.Local, p *weights.Policy) error {
	player, err := p.Player()
	if err != nil {
		return err
	}
	r.Proof, err = judge.Prove(ctx, local, player, p.Rules.Height, judge.DefaultLimit)
	if err == nil && r.Proof.AlwaysWins && int64(r.Proof.Worst()) <= p.Rules.Cap() {
		mean, _ := r.Proof.Mean().Float64()
		r.Score = &weights.Score{Mean: mean, Worst: r.Proof.Worst(), Proved: true}
	}
	return err
}
