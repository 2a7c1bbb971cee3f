// Command evolve tunes the weights of a Tetris bot.
package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/base/words"
	"stackwright/internal/cli"
	"stackwright/internal/record/run"
	"stackwright/internal/settings"
	"stackwright/internal/train/tune"
	"stackwright/weights"
)

func main() {
	root := startCommand()
	root.AddCommand(resumeCommand(), reportCommand(), exportCommand(), workerCommand(), featuresCommand())
	cli.Main(root)
}

func startCommand() *cobra.Command {
	var (
		limits                      run.Limits
		machines                    machineFlags
		out, config, from, formulas string
	)
	set := tune.Settings{Rules: board.JudgeRules()}
	cmd := &cobra.Command{
		Use:   "evolve",
		Short: "Tune the weights of a Tetris bot",
		Long: "Tune the weights of a Tetris bot. With no flags, this makes a short run for the judge's game.\n" +
			"A run stops at the first limit that it reaches, and \"evolve resume\" takes it further.",
		Example: "  evolve\n  evolve --objective survival --features dt --height 10 --randomizer uniform --time 5m",
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&out, "out", "", "the run's folder, new or empty (default: a new one under results/)")
	flags.StringVar(&config, "config", "", "a TOML file whose keys are these flags; flags win")
	flags.StringVar(&from, "from", "", "start from these weights: a file, a run folder or a name")
	flags.StringVar(&formulas, "formulas", "", "a file of your own features, to tune beside the others")
	append(set.Declare(), limits.Declare()...).AddTo(flags)
	machines.add(flags)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if config != "" {
			paths := map[string]*string{"from": &from, "formulas": &formulas}
			maps.DeleteFunc(paths, func(name string, _ *string) bool { return flags.Changed(name) })
			tables, err := settings.ApplyConfig(flags, config)
			if err != nil {
				return err
			}
			set.Start, set.Formulas = tables.Start, tables.Formulas
			for _, path := range paths { // one in the file is first looked for beside it
				if beside := filepath.Join(filepath.Dir(config), *path); *path != "" && exists(beside) {
					*path = beside
				}
			}
		}
		if flags.Changed("formulas") {
			if set.Formulas, err = loadFormulas(formulas); err != nil {
				return err
			}
		}
		if flags.Changed("from") {
			if set.Start, err = loadStart(from, slices.DeleteFunc(slices.Clone(set.Features), set.Formulas.Has), flags.Changed("features")); err != nil {
				return err
			}
		}
		if err := set.Complete(flags.Changed); err != nil {
			return err
		}
		state, err := tune.Start(set)
		if err != nil {
			return err
		}
		if limits == (run.Limits{}) {
			limits = run.DefaultLimits(state.About())
		}
		return machines.tune(cmd, func() (*run.Run, error) {
			if out == "" {
				if out, err = run.NewDir(time.Now()); err != nil {
					return nil, fmt.Errorf("cannot make a run folder (name one with --out): %w", err)
				}
			}
			return run.Create(out, state, limits)
		})
	}
	return cmd
}

// loadStart loads the weights of a warm start. Features that the user chose also name a bare list of numbers.
func loadStart(spec string, names []string, chosen bool) (start *weights.Policy, err error) {
	var unnamed []*features.Feature
	if chosen {
		unnamed, _ = features.Parse(strings.Join(names, ",")) // a name may be a formula of the start's; Complete checks them
	}
	found, _, err := cli.Announce(weights.Find(spec, unnamed))
	if err != nil {
		return nil, err
	}
	return found.Bare(), nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func resumeCommand() *cobra.Command {
	var (
		limits   run.Limits
		machines machineFlags
	)
	cmd := &cobra.Command{
		Use:   "resume DIR",
		Short: "Go on with a run that was stopped, or extend a finished one",
		Long: "Go on with a run that was stopped, or extend a finished one. The result is that of an unbroken run.\n" +
			"New limits replace all the old ones; --time counts from now.",
		Args: cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	// These are taken only to refuse them by name.
	new(tune.Settings).Declare().AddTo(flags)
	for _, name := range []string{"from", "formulas", "config", "out"} {
		flags.String(name, "", "")
	}
	fixed := settings.FlagNames(flags)
	for _, name := range fixed {
		flags.Lookup(name).Hidden = true
	}
	limits.Declare().AddTo(flags)
	machines.add(flags)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := run.Open(args[0])
		if err != nil {
			return err
		}
		defer r.Close()
		var refusals []error
		own := r.Trainer.About().Settings
		changed := own.Override(flags)
		for _, name := range fixed {
			if flags.Changed(name) && (!own.Has(name) || slices.Contains(changed, name)) {
				refusals = append(refusals, fmt.Errorf("--%s would change the run's result, so resume refuses it. To build on its champion: evolve --from %s",
					name, words.Argument(r.Dir())))
			}
		}
		if err := errors.Join(refusals...); err != nil {
			return err
		}
		if r.Fallback != "" {
			cli.Note("warning: %s", r.Fallback)
		}
		if !r.SetLimits(limits) {
			return machines.restore(cmd, r)
		}
		return machines.tune(cmd, func() (*run.Run, error) { return r, nil })
	}
	return cmd
}
