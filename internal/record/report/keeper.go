package report

import (
	"context"
	"time"

	"stackwright/internal/record/run"
	"stackwright/sim"
)

// Keeper returns a listener that keeps a run's report up to date.
func Keeper(ctx context.Context, r *run.Run, local *sim.Local) run.Listener {
	redraws := run.Throttle{Share: 0.004, Least: 5 * time.Second, Next: time.Now().Add(2 * time.Second)}
	return func(s run.Status) {
		switch {
		case s.Generation == 0 || s.Phase == run.Testing:
		case s.Phase == run.Tuning:
			redraws.IfDue(func() { Redraw(ctx, r, local, true) })
		default:
			Redraw(ctx, r, local, false)
		}
	}
}

// Redraw writes the report of a run that this process has open. The published
// controllers get a small share of the run's pieces, once it is past its first seconds. A live page reloads itself.
func Redraw(ctx context.Context, r *run.Run, local *sim.Local, live bool) {
	rules := r.Trainer.About().Rules
	effort := min(max(r.Trainer.Progress().Pieces/1000, min(200_000, 1e6/MoveCost(rules))), 1e9)
	if r.Final == nil && r.Elapsed < 30*time.Second {
		effort = 0
	}
	view := View(r)
	view.Live = live
	page, err := Page([]Run{view}, Rivals(ctx, local, rules, effort))
	if err == nil {
		r.SaveCopy(run.ReportFile, page)
	} else if r.Warn != nil {
		r.Warn("warning: cannot draw the report: " + err.Error())
	}
}
