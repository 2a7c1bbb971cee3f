package study

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"stackwright/board"
	"stackwright/internal/progress"
	"stackwright/internal/report"
	"stackwright/internal/report/chart"
	"stackwright/internal/run"
	"stackwright/internal/run/sweep"
	"stackwright/internal/words"
)

// Drawing is a report's page, and the charts on it.
type Drawing struct {
	Page   []byte
	Charts []*chart.Chart
	// Tables are a sweep's, for its folder.
	Tables []report.File
}

// Draw draws the report of a sweep, of a run, or of several runs laid over each other. It writes nothing.
func (s Setup) Draw(ctx context.Context, dirs []string, note Notes) (Drawing, error) {
	switch {
	case !slices.ContainsFunc(dirs, sweep.Exists):
		return s.drawRuns(ctx, dirs, note)
	case len(dirs) > 1:
		return Drawing{}, errors.New("a sweep has a report to itself: name it alone, or name some of its runs")
	}
	view, err := report.ViewSweep(dirs[0])
	if err != nil {
		return Drawing{}, err
	}
	for _, leftOut := range view.LeftOut {
		note("warning: %s", leftOut)
	}
	page, err := view.Page()
	return Drawing{Page: page, Charts: view.Charts(), Tables: view.Tables()}, err
}

// CheckTable returns an error if one of a sweep's tables would replace a file of the user's at that path.
func CheckTable(path string) error {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil //nolint:nilerr // nothing can be lost, and the write reports its own failure
	}
	old, err := os.ReadFile(path)
	if err == nil && !report.IsTable(old) {
		return fmt.Errorf("%s was not written by the sweep, so it is not overwritten: move it", words.Plain(path))
	}
	return err
}

func (s Setup) drawRuns(ctx context.Context, dirs []string, note Notes) (Drawing, error) {
	views, err := viewRuns(dirs, note)
	if err != nil {
		return Drawing{}, err
	}
	var baselines []report.Baseline
	if rules := views[0].About.Game.Rules; rules != nil {
		baselines, err = s.scoreBaselines(ctx, *rules)
		if err != nil {
			return Drawing{}, err
		}
	}
	page, err := report.Page(views, baselines)
	return Drawing{Page: page, Charts: report.Charts(views, baselines)}, err
}

func viewRuns(dirs []string, note Notes) ([]report.Run, error) {
	var views []report.Run
	for i, name := range report.FolderNames(dirs) {
		r, err := run.Read(dirs[i])
		if err != nil {
			return nil, err
		}
		warnOfFallback(r, note)
		view, err := report.View(r)
		view.Name = name
		view.Live = len(dirs) == 1 && r.IsRunning()
		views = append(views, view)
		r.Close()
		if err != nil {
			return nil, err
		}
	}
	return views, nil
}

func (s Setup) scoreBaselines(ctx context.Context, rules board.Rules) ([]report.Baseline, error) {
	local, err := s.simulator()
	if err != nil {
		return nil, err
	}
	status := func() (string, float64) { return "scoring the published controllers", -1 }
	hide := s.Meter.Show(progress.Work{Status: status, Pieces: local.Pieces})
	defer hide()
	const pieces = 10_000_000 // for each controller that has no score yet
	return report.Baselines(ctx, local, rules, pieces/report.MoveCost(rules)), nil
}
