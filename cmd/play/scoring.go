package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"stackwright/board"
	"stackwright/internal/cli"
	"stackwright/internal/inspect/scoring"
	"stackwright/internal/progress"
	"stackwright/sim"
	"stackwright/weights"
)

// scoringFlags are those that eval, compare and ablate share.
type scoringFlags struct {
	given  scoring.Request // as far as flags set it directly
	rules  cli.Rules
	beam   cli.Beam
	levels string
	asJSON bool
}

func (f *scoringFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	f.rules.Add(flags, board.Survival)
	f.beam.Add(flags)
	cli.Count(flags, &f.given.Games, "games", 1, 1e9,
		"play this many whole games (default: a few seconds' worth, or an estimate if games are very long)")
	flags.BoolVar(&f.given.Estimate, "estimate", false, "estimate lines a game by splitting")
	flags.Float64Var(&f.given.Precision, "precision", sim.DefaultPrecision,
		"the relative standard error that an estimate must reach")
	cli.Choice(flags, &f.levels, "levels",
		"what an estimate sorts boards by: height, holes or risk (default: risk with a critic, otherwise holes)",
		scoring.LevelNames...)
	cli.Duration(flags, &f.given.Time, "time", "stop after this long, with what is known by then")
	cli.Seed(flags, &f.given.Seed)
	cli.Workers(flags, &f.given.Workers, 1)
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	refuseWithEstimate(cmd, "games")
}

// refuseWithEstimate refuses a flag beside any that asks for an estimate.
func refuseWithEstimate(cmd *cobra.Command, flag string) {
	for _, estimating := range []string{"estimate", "precision", "levels"} {
		cmd.MarkFlagsMutuallyExclusive(flag, estimating)
	}
}

// request returns what the flags ask for those policies.
func (f *scoringFlags) request(cmd *cobra.Command, policies ...*weights.Policy) (scoring.Request, error) {
	request := f.given
	request.Meter = progress.New(os.Stderr)
	rules, err := f.rules.For(policies...)
	if err != nil {
		return request, err
	}
	request.Rules = rules
	if cmd.Flags().Changed("precision") {
		request.Estimate = true
	}
	if cmd.Flags().Changed("levels") {
		levels, err := scoring.ParseLevels(f.levels)
		if err != nil {
			return request, err
		}
		request.Estimate = true
		request.Levels = &levels
	}
	return request, sim.CheckPrecision(request.Precision)
}

// noteStop tells the user if the scores are partial, and returns how the command exits once it has printed them.
func noteStop(stopped error) (exit error) {
	if stopped == nil {
		return nil
	}
	cli.Note("note: stopped early (%v): this is what is known so far", stopped)
	if errors.Is(stopped, cli.ErrInterrupted) {
		return cli.Interrupted
	}
	return nil
}

// printSharedRules prints the line that stands over several scores.
func printSharedRules(cmd *cobra.Command, rules board.Rules) { printSharedGame(cmd, rules.String()) }

func printSharedGame(cmd *cobra.Command, game string) {
	cli.Print(cmd, "%s; the same seeds for all; ± is one standard error", game)
}
