package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stackwright/internal/cli"
	"stackwright/internal/inspect/ablate"
	"stackwright/internal/report/chart"
	"stackwright/internal/words"
)

const notRetuned = "The other weights are not tuned again, so this shows what these weights lean on, " +
	"not what a tuning without that feature could reach."

type ablateFlags struct {
	scoringFlags
	weights cli.Weights
	plot    string
}

func ablateCommand() *cobra.Command {
	var f ablateFlags
	cmd := &cobra.Command{
		Use:     "ablate",
		Short:   "Score a policy without each of its features in turn, on the same seeds",
		Long:    "Score a policy without each of its features in turn, on the same seeds.\n" + notRetuned,
		Example: "  play ablate --weights dt10 --height 10 --randomizer uniform --plot needs.svg",
		Args:    cobra.NoArgs,
		RunE:    f.run,
	}
	f.weights.Add(cmd.Flags())
	f.add(cmd)
	cmd.Flags().StringVar(&f.plot, "plot", "",
		"also save the plot as this file, whose ending gives its format: "+words.Or(chart.Formats))
	return cmd
}

func (f *ablateFlags) run(cmd *cobra.Command, _ []string) error {
	found, _, err := f.weights.Player()
	if err != nil {
		return err
	}
	plotFile := cli.Output{Path: f.plot, Format: plotFormat(f.plot), Inputs: []string{found.Path}}
	if err := plotFile.CheckBeside("--plot"); err != nil {
		return err
	}
	request, err := f.request(cmd, found.Policy)
	if err != nil {
		return err
	}
	ablation, err := ablate.Run(cli.Interruptible(cmd.Context()), request, f.beam.Apply(found.Policy))
	if err != nil {
		return err
	}
	exit := noteStop(ablation.Stopped)
	if err := f.print(cmd, ablation); err != nil {
		return err
	}
	if f.plot == "" {
		return exit
	}
	picture, err := ablation.Chart().Picture(plotFile.Format)
	if err != nil {
		return err
	}
	if err := plotFile.Write(cmd, picture); err != nil {
		return err
	}
	return exit
}

// plotFormat returns the format that a file's ending names. Any other file gets SVG.
func plotFormat(path string) string {
	ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if slices.Contains(chart.Formats, ending) {
		return ending
	}
	return "svg"
}

func (f *ablateFlags) print(cmd *cobra.Command, ablation *ablate.Ablation) error {
	cli.Note("note: %s", notRetuned)
	if f.asJSON {
		return cli.PrintJSON(cmd, ablation)
	}
	printSharedRules(cmd, ablation.All.Rules)
	cli.Print(cmd, "\n%s", ablation.Table())
	return nil
}
