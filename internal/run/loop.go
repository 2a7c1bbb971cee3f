package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"stackwright/board"
	"stackwright/internal/judge"
	"stackwright/internal/tune"
	"stackwright/sim"
	"stackwright/weights"
)

// Status is a run after a generation.
type Status struct {
	Generation int
	Testing    bool // tuning is over
	Champion   tune.Champion
	// Done returns the share of the run that is over now, or -1 if no limit tells.
	Done func() float64
}

// Result is how a run ended.
type Result struct {
	Reason     Reason
	Best       *weights.Policy // with its score on the test seeds
	TestPieces int64
	Proof      *judge.Proof // under the judge's rules
}

// pace spaces out a chore so that it takes at most a share of the time.
type pace struct {
	share float64
	least time.Duration // between two
	next  time.Time
}

func (p *pace) ifDue(chore func() error) error {
	began := time.Now()
	if began.Before(p.next) {
		return nil
	}
	err := chore()
	p.next = time.Now().Add(max(p.least, time.Duration(float64(time.Since(began))/p.share)))
	return err
}

var errTimeUp = errors.New("the time limit was reached")

// Tune goes on until a limit is reached, then tests the champion. If the context
// ends first, it saves the run as of its last whole generation and returns the
// context's cause. onStatus is called at the start and after each generation.
func (r *Run) Tune(ctx context.Context, m tune.Machines, onStatus func(Status)) (Result, error) {
	if err := r.save(); err != nil { // a folder that cannot be written fails now, not after a generation
		return Result{}, err
	}
	page := &reporter{run: r, local: m.Local}
	reason, err := r.generations(ctx, m, page, onStatus)
	if saveErr := r.save(); saveErr != nil {
		return Result{}, saveErr
	}
	if err == nil && r.State.Generation == 0 {
		err = errors.New("the time limit came before the first generation was over: resume with more time")
	}
	var result Result
	if err == nil {
		result, err = r.finish(ctx, m, reason, page)
	}
	if err != nil && ctx.Err() != nil {
		return Result{}, errors.Join(context.Cause(ctx), page.write(ctx, nil))
	}
	return result, err
}

func (r *Run) generations(ctx context.Context, m tune.Machines, page *reporter, onStatus func(Status)) (Reason, error) {
	began := time.Now().Add(-r.Elapsed)
	if r.Limits.Time > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, began.Add(r.Limits.Time), errTimeUp)
		defer cancel()
	}
	saves := pace{share: 0.008, least: 200 * time.Millisecond}
	reports := pace{share: 0.004, least: 5 * time.Second, next: time.Now().Add(2 * time.Second)}
	for {
		state, limits := r.State, r.Limits
		reason := limits.reached(&state, r.Elapsed)
		onStatus(Status{state.Generation, reason != "", state.Champion, func() float64 { return limits.done(&state, time.Since(began)) }})
		if reason != "" {
			return reason, nil
		}
		next, record, err := tune.Step(ctx, m, state)
		if r.Elapsed = time.Since(began); errors.Is(err, errTimeUp) {
			continue // to meet that limit
		} else if err != nil {
			return "", err
		}
		r.State, r.history = next, r.history.with(record)
		if err := saves.ifDue(r.save); err != nil {
			return "", err
		}
		if err := reports.ifDue(func() error { return page.write(ctx, nil) }); err != nil {
			return "", err
		}
	}
}

// finish tests the champion, and marks the run as finished once every file is written.
func (r *Run) finish(ctx context.Context, m tune.Machines, reason Reason, page *reporter) (Result, error) {
	score, err := tune.Test(ctx, m.Games, &r.State)
	if err != nil {
		return Result{}, fmt.Errorf("the final test: %w", err)
	}
	result, rules := Result{Reason: reason, Best: r.State.Best(), TestPieces: score.Pieces}, r.State.Settings.Rules
	result.Best.Score = score.Summary(rules)
	if rules.Objective == board.Judge && rules.Randomizer == board.Bag {
		if result.Proof, err = prove(ctx, m.Local, result.Best); err != nil {
			return Result{}, err
		}
	}
	r.Stopped = reason
	if err := errors.Join(r.saveBest(result.Best), r.saveSettings(), page.write(ctx, result.Best.Score)); err != nil {
		return Result{}, err
	}
	return result, r.saveCheckpoint()
}

// prove proves a policy if it can, and then gives it its exact score.
func prove(ctx context.Context, local *sim.Local, p *weights.Policy) (*judge.Proof, error) {
	player, err := p.Player()
	if err != nil {
		return nil, err
	}
	proof, err := judge.Prove(ctx, local, player, p.Rules.Height, judge.DefaultLimit)
	if err == nil && proof.AlwaysWins && int64(proof.Worst()) <= p.Rules.Cap() {
		mean, _ := proof.Mean().Float64()
		p.Score = &weights.Score{Mean: mean, Worst: proof.Worst(), Proved: true}
	}
	return proof, err
}
