package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"stackwright/board"
	"stackwright/internal/cli"
	"stackwright/internal/record/run"
	"stackwright/internal/settings"
	"stackwright/internal/train"
	"stackwright/internal/train/critic"
	"stackwright/internal/train/tune"
	"stackwright/weights"
)

// startFlags are those of every command that begins a run.
type startFlags struct {
	limits                      run.Limits
	machines                    machineFlags
	out, config, from, formulas string
}

// add adds the flags, around those of the trainer's own settings.
func (f *startFlags) add(cmd *cobra.Command, own settings.List, fromHelp string) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.out, "out", "", "the run's folder, new or empty (default: a new one under results/)")
	flags.StringVar(&f.config, "config", "", "a TOML file whose keys are these flags; flags win")
	flags.StringVar(&f.from, "from", "", fromHelp+": a file, a run folder or a name")
	append(own, f.limits.Declare()...).AddTo(flags)
	f.machines.add(flags)
}

// applyConfig sets the flags that the file has and the user did not give, and returns its tables.
func (f *startFlags) applyConfig(cmd *cobra.Command) (settings.Tables, error) {
	if f.config == "" {
		return settings.Tables{}, nil
	}
	paths := map[string]*string{"from": &f.from, "formulas": &f.formulas}
	maps.DeleteFunc(paths, func(name string, _ *string) bool { return cmd.Flags().Changed(name) })
	tables, err := settings.ApplyConfig(cmd.Flags(), f.config)
	for _, path := range paths { // one in the file is first looked for beside it
		if beside := filepath.Join(filepath.Dir(f.config), *path); *path != "" && exists(beside) {
			*path = beside
		}
	}
	return tables, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// loadStart loads the weights of --from. unnamed names the numbers of a file that has no names.
func (f *startFlags) loadStart(unnamed []string) (*weights.Policy, error) {
	found, _, err := cli.Announce(weights.FindWith(f.from, weights.ImportOptions{Features: unnamed}))
	if err != nil {
		return nil, err
	}
	start := found.Bare()
	if start.Critic != nil {
		cli.Note("note: only its weights are taken, not its critic. To train that further, use evolve resume on its run")
		start.Critic = nil
	}
	return start, nil
}

// begin makes the run's folder, and trains.
func (f *startFlags) begin(cmd *cobra.Command, t train.Trainer) error {
	if f.limits == (run.Limits{}) {
		f.limits = run.DefaultLimits(t.About())
	}
	return f.machines.tune(cmd, func() (r *run.Run, err error) {
		if f.out == "" {
			if f.out, err = run.NewDir(time.Now()); err != nil {
				return nil, fmt.Errorf("cannot make a run folder (name one with --out): %w", err)
			}
		}
		return run.Create(f.out, t, f.limits)
	})
}

func tuneCommand() *cobra.Command {
	var f startFlags
	set := tune.Settings{Rules: board.JudgeRules()}
	cmd := &cobra.Command{
		Use:   "evolve",
		Short: "Tune the weights of a Tetris bot",
		Long: "Tune the weights of a Tetris bot. With no flags, this makes a short run for the judge's game.\n" +
			"A run stops at the first limit that it reaches, and \"evolve resume\" takes it further.",
		Example: "  evolve\n  evolve --objective survival --features dt --height 10 --randomizer uniform --time 5m",
	}
	flags := cmd.Flags()
	flags.StringVar(&f.formulas, "formulas", "", "a file of your own features, to tune beside the others")
	f.add(cmd, set.Declare(), "start from these weights")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		tables, err := f.applyConfig(cmd)
		if set.Start, set.Formulas = tables.Start, tables.Formulas; err == nil && flags.Changed("formulas") {
			set.Formulas, err = loadFormulas(f.formulas)
		}
		if err == nil && flags.Changed("from") {
			var unnamed []string
			if flags.Changed("features") { // they also name a bare list of numbers. One may be a formula of the start's; Complete checks them
				unnamed, _ = listNames(strings.Join(slices.DeleteFunc(slices.Clone(set.Features), set.Formulas.Has), ","), nil)
				set.Features = slices.DeleteFunc(set.Features, func(name string) bool { return strings.TrimSpace(name) == "_" })
			}
			set.Start, err = f.loadStart(unnamed)
		}
		if err == nil {
			err = set.Complete(flags.Changed)
		}
		if err != nil {
			return err
		}
		state, err := tune.Start(set)
		if err != nil {
			return err
		}
		return f.begin(cmd, state)
	}
	return cmd
}

func criticCommand() *cobra.Command {
	var f startFlags
	set := critic.Settings{Rules: board.Rules{Objective: board.Survival}, From: &weights.Policy{}}
	cmd := &cobra.Command{
		Use:   "critic --from W",
		Short: "Train a small network that picks among the four best moves of some weights, to survive far longer",
		Long: "Train a critic: a small network that picks among the four best moves of some weights, to survive far longer.\n" +
			"It is for one height, with no preview and no hold. It is a run like any other: \"evolve resume\" takes it further.",
		Example: "  evolve critic --from survivor10 --height 10 --randomizer uniform --time 5m",
		Args:    cobra.NoArgs,
	}
	f.add(cmd, set.Declare(), "the weights that supply the moves")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		tables, err := f.applyConfig(cmd)
		from := tables.Start
		if err == nil && cmd.Flags().Changed("from") {
			from, err = f.loadStart(nil)
		} else if from != nil {
			from.Formulas = tables.Formulas
		}
		if err == nil {
			set.Rules, err = settings.CompleteRules(set.Rules)
		}
		if err != nil {
			return err
		}
		if from != nil {
			if from.Beam = 0; cmd.Flags().Changed("measure") {
				from.Measure = set.From.Measure
			}
		}
		set.From = from
		state, err := critic.Start(set)
		if err != nil {
			return err
		}
		return f.begin(cmd, state)
	}
	return cmd
}
