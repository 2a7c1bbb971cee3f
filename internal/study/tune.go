package study

import (
	"context"

	"stackwright/internal/report"
	"stackwright/internal/run"
	"stackwright/internal/train"
)

// Tune takes a run to its end, showing its progress and keeping its report up to date.
func (m *Machines) Tune(ctx context.Context, r *run.Run) (train.Result, error) {
	r.Warn = m.meter.Note
	display := &progressDisplay{machines: m, game: r.Trainer.About().Game}
	defer display.stop()
	return r.Tune(ctx, m.Machines, display.update, report.Keeper(ctx, r, m.Local))
}

// Restored says what a finished run's folder lacked.
type Restored struct {
	Files  []string // that were written again from the checkpoint
	Report bool     // was drawn again
}

// Restore mends the files of a run that is finished.
func (m *Machines) Restore(ctx context.Context, r *run.Run) (Restored, error) {
	r.Warn = m.meter.Note
	files, err := r.Restore(ctx, m.Machines)
	if err != nil {
		return Restored{}, err
	}
	restored := Restored{Files: files}
	if !r.HasReport() {
		report.Redraw(ctx, r, m.Local)
		restored.Report = r.HasReport()
	}
	return restored, nil
}
