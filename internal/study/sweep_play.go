package study

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"stackwright/internal/report"
	"stackwright/internal/run"
	"stackwright/internal/run/sweep"
	"stackwright/internal/words"
	"stackwright/tuner/search"
)

// Play takes every run of the sweep to its end, and writes the summary and the report.
// If only those could not be written, it returns the comparison of the runs beside the error.
func (s *Sweep) Play(ctx context.Context, m *Machines, note Notes) (*report.Sweep, error) {
	if err := s.checkGame(ctx, m); err != nil {
		return nil, err
	}
	if err := s.folder.SavePlan(); err != nil {
		s.Discard()
		return nil, err
	}
	out := words.Plain(s.Shared.Out)
	note("A sweep of %d runs, in %s. %s.", len(s.Plan.Runs()), out, m.Description)

	errPlay := s.playRuns(ctx, m, note)
	for errors.Is(errPlay, run.ErrSweepSetBack) { // earlier runs are no longer finished
		errPlay = s.playRuns(ctx, m, note)
	}
	switch {
	case !s.folder.HasPlan():
		return nil, fmt.Errorf("%s was deleted during the sweep, or its plan was", out)
	case s.folder.Path() == "":
		return nil, fmt.Errorf("%s was moved during the sweep: "+
			"to go on, give the same command with its new path as --out", out)
	}

	view, errDraw := s.draw(false)
	switch {
	case errPlay != nil:
		return nil, s.explainStop(ctx, errPlay)
	case errDraw != nil && view != nil:
		return view, fmt.Errorf("%w\nThe runs are kept. Once that is mended, give the same command again", errDraw)
	}
	return view, errDraw
}

// checkGame refuses to go on in another game than that of the sweep's first run.
func (s *Sweep) checkGame(ctx context.Context, m *Machines) error {
	var refusal error
	checked := false
	s.Plan.Survey(s.Shared.Out, func(planned sweep.Run, r *run.Run, _ bool) {
		if checked || r.Generation() == 0 {
			return
		}
		checked = true
		if err := r.CheckGame(ctx, m.Machines); err != nil {
			refusal = fmt.Errorf("%s: %w\nGive the sweep its own game, or choose another --out", planned.Folder, err)
		}
	})
	return refusal
}

// explainStop adds to the error that ended the sweep how to go on. It removes a new sweep that has no run.
func (s *Sweep) explainStop(ctx context.Context, err error) error {
	const kept = "The finished runs are kept."
	unbounded, isUnbounded := errors.AsType[*search.UnboundedError](err)
	switch {
	case ctx.Err() != nil && errors.Is(err, context.Cause(ctx)), errors.Is(err, run.ErrDeleted):
		return err
	case s.folder.DiscardIfUnused():
		return err
	case isUnbounded:
		return fmt.Errorf("%w\n%s Begin the sweep anew, with another --out and --range %s",
			err, kept, words.Argument(unbounded.Name+"=LOW:HIGH"))
	case isLimitTooSmall(err):
		return fmt.Errorf("%w\n%s Give the same command with that limit raised, and they are extended to it", err, kept)
	}
	return fmt.Errorf("%w\n%s Once that is mended, give the same command again", err, kept)
}

func isLimitTooSmall(err error) bool {
	_, overBudget := errors.AsType[*run.BudgetError](err)
	return overBudget || errors.Is(err, run.ErrTimeTooShort)
}

// playRuns plays each run in turn, and keeps the summary and the report up to date.
func (s *Sweep) playRuns(ctx context.Context, m *Machines, note Notes) error {
	redraws := run.Throttle{Share: 0.02, Least: time.Second}
	behind := true // a run has ended since they were drawn
	drawIfDue := func() {
		if behind {
			redraws.IfDue(func() {
				_, _ = s.draw(true) // the last drawing reports any failure
				behind = false
			})
		}
	}
	runs := s.Plan.Runs()
	for i, planned := range runs {
		drawIfDue()
		outcome, err := s.playRun(ctx, m, planned, drawIfDue, note)
		if err != nil {
			return fmt.Errorf("%s: %w", planned.Folder, err)
		}
		behind = true
		note("Run %d of %d (%s): %s", i+1, len(runs), planned.Folder, outcome)
	}
	return nil
}

// playRun takes a run to its end, doing a task meanwhile, and describes its score.
// It passes over a run that cannot be made like the others.
func (s *Sweep) playRun(ctx context.Context, m *Machines, planned sweep.Run, task func(), note Notes) (string, error) {
	t, err := s.training(planned)
	if err != nil {
		return "", err
	}
	parent := s.Dir()
	dir := filepath.Join(parent, planned.Folder)
	if run.Begun(dir) && !canEndAs(dir, t.Limits) {
		return "left out", nil
	}
	r, err := run.CreateOrOpen(dir, t.Trainer, t.Limits)
	if err != nil {
		return "", err
	}
	defer r.Close()
	// Starting a run makes its parents, so it may have made a new folder in place of the sweep's.
	if s.folder.Path() != parent {
		r.Discard()
		return "", errors.New("the sweep's folder is no longer at " + words.Plain(parent))
	}
	warnOfFallback(r, note)
	if err := r.RaiseLimits(t.Limits); err != nil {
		return "", err
	}

	r.Meanwhile(task)
	if r.Stopped != "" {
		_, err = m.Restore(ctx, r)
	} else {
		_, err = m.Tune(ctx, r)
	}
	if isLimitTooSmall(err) {
		r.Discard()
	}
	if err != nil {
		return "", err
	}
	return r.Trainer.About().Game.Describe(r.Final), nil
}

// canEndAs reports whether a folder's run can be read, and brought to end as a new run under the limits would.
func canEndAs(dir string, limits run.Limits) bool {
	r, err := run.Read(dir)
	if err != nil {
		return false
	}
	defer r.Close()
	return r.CanEndAs(limits)
}

// draw writes the CSV files and the report of the runs that are finished. It returns them even if a write fails.
func (s *Sweep) draw(live bool) (*report.Sweep, error) {
	view, err := report.ViewSweep(s.Dir())
	if err != nil {
		return nil, err
	}
	view.Live = live
	page, err := view.Page()
	if err != nil {
		return view, err
	}
	failures := []error{s.folder.Write(sweep.SummaryFile, view.Summary()), s.folder.Write(run.ReportFile, page)}
	for _, table := range view.Tables() {
		err := CheckTable(filepath.Join(s.Dir(), table.Name))
		if err == nil {
			err = s.folder.Write(table.Name, table.Data)
		}
		failures = append(failures, err)
	}
	return view, errors.Join(failures...)
}
