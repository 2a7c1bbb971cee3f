package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stackwright/board"
	"stackwright/internal/cli"
	"stackwright/internal/settings"
	"stackwright/internal/train"
	"stackwright/internal/train/own"
	"stackwright/internal/train/tune"
	"stackwright/weights"
)

// tuneFlags are those of a tuning, in our game or the user's own.
type tuneFlags struct {
	startFlags
	set    tune.Settings
	params []string
}

func (f *tuneFlags) add(flags *pflag.FlagSet) {
	f.set.Rules = board.JudgeRules()
	flags.StringVar(&f.formulas, "formulas", "", "a file of your own features, to tune beside the others")
	f.startFlags.add(flags, append(f.set.Declare(), own.Params(&f.params)), "start from these weights")
}

func tuneCommand() *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use:   "evolve [flags] [-- COMMAND]",
		Short: "Tune the weights of a Tetris bot",
		Long: "Tune the weights of a Tetris bot. With no flags, this makes a short run for the judge's game.\n" +
			"A run stops at the first limit that it reaches, and \"evolve resume\" takes it further.\n\n" +
			"With --params and a command, it tunes your own game. That reads {\"weights\": {...}, \"seed\": N},\n" +
			"a line at a time, and answers each with a line that holds one number; higher is better.",
		Example: "  evolve\n  evolve --objective survival --features dt --height 10 --randomizer uniform --time 5m\n" +
			"  evolve --params a,b,c --budget 5000 -- python3 game.py",
		Args: f.machines.args(cli.NoCommand),
		RunE: func(cmd *cobra.Command, _ []string) error {
			t, err := f.trainer(cmd.Flags())
			if err != nil {
				return err
			}
			return f.begin(cmd, t)
		},
	}
	f.add(cmd.Flags())
	return cmd
}

// trainer returns the training that the flags ask for, before its first generation.
func (f *tuneFlags) trainer(flags *pflag.FlagSet) (train.Trainer, error) {
	tables, err := f.applyConfig(flags)
	switch {
	case err != nil:
		return nil, err
	case len(f.machines.command) > 0:
		return f.ownTrainer(flags, tables)
	case flags.Changed("params"):
		return nil, errors.New("--params tunes your own game, so give its command last, after --, as in: -- python3 game.py. For our game's weights, use --features")
	}
	set := f.set
	if set.Start, set.Formulas = tables.Start, tables.Formulas; flags.Changed("formulas") {
		set.Formulas, err = loadFormulas(f.formulas)
	}
	if err == nil && flags.Changed("from") {
		var unnamed []string
		if flags.Changed("features") { // they also name a bare list of numbers. One may be a formula of the start's; Complete checks them
			unnamed, _ = listNames(strings.Join(slices.DeleteFunc(slices.Clone(set.Features), set.Formulas.Has), ","), nil)
			set.Features = slices.DeleteFunc(set.Features, func(name string) bool { return strings.TrimSpace(name) == "_" })
		}
		if set.Start, err = f.loadStart(weights.ImportOptions{Features: unnamed}); err == nil {
			err = inOurGame(set.Start)
		}
	}
	if err == nil {
		err = set.Complete(flags.Changed)
	}
	if err != nil {
		return nil, err
	}
	return tune.Start(set)
}

func (f *tuneFlags) ownTrainer(flags *pflag.FlagSet, tables settings.Tables) (_ train.Trainer, err error) {
	set := own.Settings{Name: f.set.Name, Params: f.params, Algorithm: f.set.Algorithm, Seed: f.set.Seed, Population: f.set.Population, Steering: f.set.Steering}
	for _, s := range append(f.set.Declare(), settings.Setting{Name: "formulas"}) {
		if (flags.Changed(s.Name) || s.Name == "formulas" && tables.Formulas != nil) && !set.Declare().Has(s.Name) {
			return nil, fmt.Errorf("--%s is for our simulator, not for your own game: give such settings to your command, after --", s.Name)
		}
	}
	start := tables.Start
	if flags.Changed("from") {
		if start, err = f.loadStart(weights.ImportOptions{Features: f.params, Params: f.params}); err != nil {
			return nil, err
		}
	}
	if start == nil {
		return own.Start(set)
	} else if start.High != nil {
		return nil, errors.New("the start has two vectors, and your own game has one set of parameters")
	}
	if set.Start = start.Weights; set.Params == nil {
		set.Params = slices.Sorted(maps.Keys(set.Start))
	}
	return own.Start(set)
}
