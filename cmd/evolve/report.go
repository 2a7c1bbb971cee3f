package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"stackwright/internal/base/progress"
	"stackwright/internal/base/words"
	"stackwright/internal/cli"
	"stackwright/internal/record/report"
	"stackwright/internal/record/run"
	"stackwright/internal/record/sweep"
	"stackwright/sim"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Draw the report of a run or a sweep again, or overlay several runs by pieces simulated",
		Args:  cobra.MinimumNArgs(1),
	}
	out := cmd.Flags().StringP("output", "o", "", "the page to write (default: report.html, in the run's folder or for several runs here)")
	plots := cmd.Flags().String("plots", "", "also save each plot as a file in this folder")
	format := report.Formats[0]
	cli.Choice(cmd.Flags(), &format, "plot-format", "of those files: "+words.Or(report.Formats), report.Formats...)
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		if *plots == "" && cmd.Flags().Changed("plot-format") {
			return errors.New("--plot-format needs --plots DIR, the folder to save them in")
		}
		if *out == "" && len(dirs) == 1 {
			*out = filepath.Join(dirs[0], run.ReportFile)
		}
		output, draw := cli.Output{Path: cmp.Or(*out, run.ReportFile), Format: "html"}, drawRuns
		if err := cmp.Or(words.OneOf("plot-format", format, report.Formats), output.Check()); err != nil {
			return err
		}
		if slices.ContainsFunc(dirs, sweep.Exists) {
			draw = drawSweep
		}
		page, charts, err := draw(cmd, dirs)
		if err == nil {
			err = output.Write(cmd, page)
		}
		if err == nil && *plots != "" {
			err = savePlots(cmd, *plots, format, charts)
		}
		if err == nil && !output.IsStdout() {
			cli.Print(cmd, "%s", output.Path)
		}
		return err
	}
	return cmd
}

func drawSweep(_ *cobra.Command, dirs []string) (page []byte, charts []report.Chart, err error) {
	if len(dirs) > 1 {
		return nil, nil, errors.New("a sweep has a report to itself: name it alone, or name some of its runs")
	}
	view, err := report.ViewSweep(dirs[0])
	if err != nil {
		return nil, nil, err
	}
	page, err = view.Page()
	return page, view.Charts(), err
}

func drawRuns(cmd *cobra.Command, dirs []string) (page []byte, charts []report.Chart, err error) {
	var runs []report.Run
	for i, name := range report.FolderNames(dirs) {
		r, err := run.Read(dirs[i])
		if err != nil {
			return nil, nil, err
		}
		if r.Fallback != "" {
			cli.Note("warning: %s", r.Fallback)
		}
		view := report.View(r)
		view.Name, view.Live = name, len(dirs) == 1 && r.IsRunning()
		runs = append(runs, view)
		r.Close()
	}
	local, err := sim.NewLocal(0, "")
	if err != nil {
		return nil, nil, err
	}
	const effort = 10_000_000 // pieces for each controller that has no score yet
	stopShowing := progress.New(os.Stderr).Show(progress.Work{
		Status: func() (string, float64) { return "scoring the published controllers", -1 }, Pieces: local.Pieces,
	})
	rivals := report.Rivals(cmd.Context(), local, runs[0].About.Rules, effort/report.MoveCost(runs[0].About.Rules))
	stopShowing()
	page, err = report.Page(runs, rivals)
	return page, report.Charts(runs, rivals), err
}

func savePlots(cmd *cobra.Command, dir, format string, charts []report.Chart) error {
	err := os.MkdirAll(dir, 0o755)
	for _, c := range charts {
		var picture []byte
		if err == nil {
			picture, err = c.Picture(format)
		}
		if err == nil {
			err = cli.Output{Path: filepath.Join(dir, c.ID+"."+format), Format: format}.Write(cmd, picture)
		}
	}
	return err
}
