package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"stackwright/internal/base/progress"
	"stackwright/internal/base/words"
	"stackwright/internal/cli"
	"stackwright/internal/record/report"
	"stackwright/internal/record/run"
	"stackwright/sim"
	"stackwright/weights"
)

func reportCommand() *cobra.Command {
	var out, plots string
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Draw a run's report again, or overlay several runs by pieces simulated",
		Args:  cobra.MinimumNArgs(1),
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "the page to write (default: report.html, in the run's folder or for several runs here)")
	cmd.Flags().StringVar(&plots, "plots", "", "also save each plot as a PNG file in this folder")
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		var runs []report.Run
		for _, dir := range dirs {
			r, err := run.Read(dir)
			if err != nil {
				return err
			}
			if r.Fallback != "" {
				cli.Note("warning: %s", r.Fallback)
			}
			runs = append(runs, report.View(r))
			r.Close()
		}
		if out == "" && len(dirs) == 1 {
			out = filepath.Join(dirs[0], run.ReportFile)
		}
		output := cli.Output{Path: cmp.Or(out, run.ReportFile), Format: "html"}
		local, err := sim.NewLocal(0, "")
		if err := errors.Join(err, output.Check()); err != nil {
			return err
		}
		const effort = 10_000_000 // pieces for each controller that has no score yet
		stopShowing := progress.New(os.Stderr).Show(progress.Work{
			Status: func() (string, float64) { return "scoring the published controllers", -1 }, Pieces: local.Pieces,
		})
		rivals := report.Rivals(cmd.Context(), local, runs[0].About.Rules, effort/report.MoveCost(runs[0].About.Rules))
		stopShowing()
		page, err := report.Page(runs, rivals)
		if err == nil {
			err = output.Write(cmd, page)
		}
		if err == nil && plots != "" {
			err = savePlots(cmd, plots, report.Charts(runs, rivals))
		}
		if err == nil && !output.IsStdout() {
			cli.Print(cmd, "%s", output.Path)
		}
		return err
	}
	return cmd
}

func savePlots(cmd *cobra.Command, dir string, charts []report.Chart) error {
	err := os.MkdirAll(dir, 0o755)
	for _, c := range charts {
		var picture []byte
		if err == nil {
			picture, err = c.PNG()
		}
		if err == nil {
			err = cli.Output{Path: filepath.Join(dir, c.ID+".png"), Format: "png"}.Write(cmd, picture)
		}
	}
	return err
}

func exportCommand() *cobra.Command {
	var (
		w                  cli.Weights
		names, format, out string
	)
	cmd := &cobra.Command{Use: "export", Short: "Write weights in another format", Args: cobra.NoArgs}
	w.Add(cmd.Flags())
	cmd.Flags().StringVar(&names, "features", "", unnamedHelp)
	formats := strings.Fields("json csv toml mdptetris go c python js")
	cli.Choice(cmd.Flags(), &format, "format", words.Or(formats)+" (default: by the file's ending, or json)", formats...)
	cmd.Flags().StringVarP(&out, "output", "o", "", "the file to write (default: stdout)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		unnamed, err := listNames(names, nil)
		if err != nil {
			return err
		}
		found, _, err := cli.Announce(w.Find(unnamed))
		if err != nil {
			return err
		}
		byEnding := map[string]weights.Format{
			".csv": weights.CSV, ".toml": weights.TOML, ".dat": weights.Mdptetris,
			".go": weights.Go, ".c": weights.C, ".h": weights.C, ".py": weights.Python, ".js": weights.JavaScript,
		}
		chosen := cmp.Or(weights.Format(format), byEnding[strings.ToLower(filepath.Ext(out))], weights.JSON)
		data, err := found.Export(chosen)
		if err != nil {
			return err
		}
		return cli.Output{Path: out, Format: string(chosen), Inputs: []string{found.Path}}.Write(cmd, data)
	}
	return cmd
}
