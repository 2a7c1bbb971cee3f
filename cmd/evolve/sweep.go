package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"stackwright/internal/cli"
	"stackwright/internal/report"
	"stackwright/internal/run"
	"stackwright/internal/run/sweep"
	"stackwright/internal/study"
)

type sweepFlags struct {
	commandLine
	varied []string
	seeds  int
}

func sweepCommand() *cobra.Command {
	given := sweepFlags{seeds: 5}
	const purpose = "Make a run for each combination of some settings, over several seeds, and compare them"
	cmd := &cobra.Command{
		Use:   "sweep --out DIR --vary flag=a,b [flags] [-- COMMAND]",
		Short: purpose,
		Long: purpose + " in CSV files and report.html.\n" +
			"It takes evolve's flags. If it is stopped, the same command goes on with it.",
		Example: "  evolve sweep --out study --vary algo=ga,cmaes,ce --seeds 5 " +
			"--objective survival --height 8 --budget 5M",
		Args: given.args(cobra.NoArgs),
		RunE: given.play,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&given.varied, "vary", nil,
		"a flag and its values, as in population=20,40, or a feature, as in feature.holes=with,without; "+
			`put "quotes" around a value with a comma; may be repeated`)
	cli.Count(flags, &given.seeds, "seeds", 1, sweep.MaxRuns,
		"runs of each combination, with seeds counting up from --seed")
	given.addFlags(flags)
	flags.Lookup("out").Usage = "the sweep's folder: new, empty, or that of this sweep"
	return cmd
}

func (f *sweepFlags) play(cmd *cobra.Command, _ []string) error {
	s, err := study.TakeSweep(f.Config, f.varied, f.seeds)
	if err != nil {
		return adviseOnConfig(err)
	}
	defer s.Close()
	for _, note := range s.Notes {
		cli.Note("%s", note)
	}
	ctx := cli.Interruptible(cmd.Context())
	machines, err := f.setup(s.Shared.Machine).Open(ctx)
	if err != nil {
		s.Discard()
		return err
	}
	defer machines.Close()

	view, err := s.Play(ctx, machines, cli.Note)
	if errors.Is(err, cli.ErrInterrupted) {
		cli.Print(cmd, "Interrupted, and saved. To go on, give the same command again.")
		return cli.Interrupted
	}
	if view != nil {
		printStandings(cmd, view)
	}
	if err != nil {
		return err
	}
	cli.Print(cmd, "Summary: %s", filepath.Join(s.Dir(), sweep.SummaryFile))
	cli.Print(cmd, "Tables:  %s, %s", filepath.Join(s.Dir(), sweep.TableFile), filepath.Join(s.Dir(), sweep.CurvesFile))
	cli.Print(cmd, "Report:  %s", filepath.Join(s.Dir(), run.ReportFile))
	return nil
}

func printStandings(cmd *cobra.Command, view *report.Sweep) {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "setting\truns\tmean\tsd\tmedian\tworst to best\tp\trank test")
	for _, row := range view.Table() {
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\t%s\t%s\t%s\n",
			row.Label, row.Runs, row.Mean, row.Deviation, row.Median, row.Range, row.P, row.Verdict)
	}
	_ = table.Flush() // cli.Main reports a failed write
	for _, leftOut := range view.LeftOut {
		cli.Print(cmd, "%s", leftOut)
	}
	if len(view.LeftOut) > 0 {
		cli.Print(cmd, "To have such a run made anew, move its folder away and give the same command again.")
	}
}
