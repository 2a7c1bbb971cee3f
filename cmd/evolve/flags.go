package main

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"github.com/spf13/pflag"

	"stackwright/board"
	"stackwright/features"
	"stackwright/ga"
	"stackwright/internal/cli"
	"stackwright/internal/run"
	"stackwright/internal/tune"
	"stackwright/weights"
)

// settingFlags are the flags that a run's result depends on.
type settingFlags struct {
	given          tune.Settings
	rules          cli.Rules
	features, from string
	flags          *pflag.FlagSet
}

func (s *settingFlags) add(flags *pflag.FlagSet) {
	g := &s.given
	s.flags = flags
	s.rules.Add(flags, board.Judge)
	flags.StringVar((*string)(&g.Algorithm), "algo", string(ga.Genetic), "the optimiser: ga, cmaes or ce")
	flags.StringVar(&s.features, "features", "standard", "sets or features, separated by commas; see \"evolve features\"")
	flags.StringVar(&s.from, "from", "", "start from these weights: a file, a run folder or a name")
	cli.Count(flags, &g.SwitchHeight, "switch-height", 1, board.MaxHeight, "tune a second vector, for stacks at least this tall")
	cli.Seed(flags, &g.Seed)
	cli.Count(flags, &g.Population, "population", ga.MinPopulation, ga.MaxPopulation, "candidates in a generation (default: 32 + 2 a weight)")
	flags.StringVar(&g.Name, "name", "evolved", "the name in the weight file")
}

// get returns the settings. start is a settings file's, which --from overrides.
func (s *settingFlags) get(start *weights.Policy) (set tune.Settings, err error) {
	set = s.given
	if set.Rules, err = s.rules.Get(); err != nil {
		return set, err
	}
	list, err := features.Parse(s.features)
	if err != nil {
		return set, err
	}
	if s.flags.Changed("from") {
		unnamed := list
		if !s.flags.Changed("features") {
			unnamed = nil
		}
		found, _, err := cli.Announce(weights.Find(s.from, unnamed))
		if err != nil {
			return set, err
		}
		start = &weights.Policy{Weights: found.Weights, High: found.High, SwitchHeight: found.SwitchHeight}
	}
	if set.Start = start; start != nil {
		set.SwitchHeight = cmp.Or(set.SwitchHeight, start.SwitchHeight)
	}
	if start != nil && !s.flags.Changed("features") { // the default set grows to hold the start's features
		for _, f := range slices.Concat(start.Weights.Features(), start.High.Features()) {
			if !slices.Contains(list, f) {
				list = append(list, f)
			}
		}
	}
	set.Features = features.Names(list)
	set.Population = cmp.Or(set.Population, ga.DefaultPopulation(set.Dimensions()))
	return set, set.Check()
}

// changes reports whether a flag's value differs from a run's own setting.
func changes(r *run.Run, name, value string) bool {
	var s settingFlags
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	s.add(flags)
	saved, err := r.SettingsText()
	if err != nil || name == "from" || flags.Set(name, value) != nil {
		return true
	}
	addLimits(flags, &run.Limits{})
	start, err := cli.ApplyTOML(flags, string(saved))
	if err != nil {
		return true
	}
	set, err := s.get(start)
	return err != nil || !reflect.DeepEqual(set, r.Settings())
}

func addLimits(flags *pflag.FlagSet, l *run.Limits) {
	cli.Count(flags, &l.Generations, "generations", 1, math.MaxInt32, "stop after this many generations in all")
	cli.Duration(flags, &l.Time, "time", "stop tuning after this long, such as 90s or 8h")
	cli.Count(flags, &l.Budget, "budget", 1, 1e18, "stop before simulating more pieces than this in all, such as 80M")
	cli.Amount(flags, &l.Target, "target", "stop when the champion's validation fitness reaches this (for judge, minus the pieces)")
	cli.Count(flags, &l.Patience, "patience", 1, math.MaxInt32, "stop after this many generations without clear improvement")
}
