package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"stackwright/internal/atomicfile"
	"stackwright/internal/cli"
	"stackwright/internal/config"
	"stackwright/internal/progress"
	"stackwright/internal/report/chart"
	"stackwright/internal/run"
	"stackwright/internal/study"
	"stackwright/internal/words"
)

type reportFlags struct {
	page, plots, plotFormat string
	workers                 int
}

func reportCommand() *cobra.Command {
	f := reportFlags{plotFormat: chart.Formats[0]}
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Draw the report of a run or a sweep again, or overlay several runs by pieces simulated",
		Args:  cobra.MinimumNArgs(1),
		RunE:  f.write,
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.page, "output", "o", "",
		"the page to write (default: report.html, in the run's folder or for several runs here)")
	flags.StringVar(&f.plots, "plots", "", "also save each plot as a file in this folder")
	cli.Choice(flags, &f.plotFormat, "plot-format", "of those files: "+words.Or(chart.Formats), chart.Formats...)
	cli.Workers(flags, &f.workers, 1)
	return cmd
}

// write checks every file before it writes the first.
func (f *reportFlags) write(cmd *cobra.Command, dirs []string) error {
	if f.plots == "" && cmd.Flags().Changed("plot-format") {
		return errors.New("--plot-format needs --plots DIR, the folder to save them in")
	}
	if err := words.OneOf("plot-format", f.plotFormat, chart.Formats); err != nil {
		return err
	}
	page, err := f.pageOutput(dirs)
	if err != nil {
		return err
	}
	setup := study.Setup{Machine: config.Machine{Workers: &f.workers}, Meter: progress.New(os.Stderr)}
	drawing, err := setup.Draw(cmd.Context(), dirs, cli.Note)
	if err != nil {
		return err
	}
	if err := f.checkPlots(drawing.Charts); err != nil {
		return err
	}

	tables := map[string][]byte{} // by path
	if page.IsReportOf(dirs[0]) { // with another page, the folder is only read
		for _, table := range drawing.Tables {
			path := filepath.Join(dirs[0], table.Name)
			if err := study.CheckTable(path); err != nil {
				return err
			}
			tables[path] = table.Data
		}
	}

	if page.IsStdout() {
		err = page.Write(cmd, drawing.Page)
	} else {
		err = atomicfile.Write(page.Path, drawing.Page) // Output.Write would refuse the folder's own report
	}
	if err != nil {
		return err
	}
	for path, table := range tables {
		if err := atomicfile.Write(path, table); err != nil {
			return err
		}
	}
	if err := f.savePlots(cmd, drawing.Charts); err != nil {
		return err
	}
	if !page.IsStdout() {
		cli.Print(cmd, "%s", page.Path)
	}
	return nil
}

// pageOutput returns where the page goes, and an error if it may not.
func (f *reportFlags) pageOutput(dirs []string) (cli.Output, error) {
	alone := len(dirs) == 1
	output := cli.Output{Path: run.ReportFile, Format: "html"}
	switch {
	case f.page != "":
		output.Path = f.page
	case alone:
		output.Path = filepath.Join(dirs[0], run.ReportFile)
	}
	switch {
	case alone && output.IsReportOf(dirs[0]):
		return output, nil
	case f.page == "":
		return output, output.CheckUnnamed(chart.IsOurs, "name a file with -o")
	}
	return output, output.Check()
}

func (f *reportFlags) plotOutput(c *chart.Chart) cli.Output {
	return cli.Output{Path: filepath.Join(f.plots, c.ID+"."+f.plotFormat), Format: f.plotFormat}
}

func (f *reportFlags) checkPlots(charts []*chart.Chart) error {
	if f.plots == "" {
		return nil
	}
	for _, c := range charts {
		if err := f.plotOutput(c).CheckUnnamed(chart.IsOurs, "choose another folder for --plots"); err != nil {
			return err
		}
	}
	return nil
}

func (f *reportFlags) savePlots(cmd *cobra.Command, charts []*chart.Chart) error {
	if f.plots == "" {
		return nil
	}
	if err := os.MkdirAll(f.plots, 0o755); err != nil {
		return err
	}
	for _, c := range charts {
		picture, err := c.Picture(f.plotFormat)
		if err != nil {
			return err
		}
		if err := f.plotOutput(c).Write(cmd, picture); err != nil {
			return err
		}
	}
	return nil
}
