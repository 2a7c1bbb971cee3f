package study

import (
	"errors"
	"fmt"
	"slices"

	"stackwright/internal/config"
	"stackwright/internal/run"
	"stackwright/internal/run/sweep"
	"stackwright/internal/words"
)

// Sweep is a sweep whose folder this process has taken.
type Sweep struct {
	// Shared is what the flags and the config file say of every run.
	Shared config.Config
	Plan   *sweep.Plan
	// Notes are what the user should know of the settings' rules, each once.
	Notes []string

	configs []config.Config // of each of the plan's settings
	folder  *sweep.Folder
}

// TakeSweep checks every setting of a sweep, and takes its folder: a new or empty one, or this sweep's own.
// given is what the command line says of every run, and each of varied is flag=a,b.
func TakeSweep(given config.Config, varied []string, seeds int) (*Sweep, error) {
	shared, err := given.WithFile()
	if err != nil {
		return nil, err
	}
	if shared.Out == "" {
		return nil, errors.New("a sweep needs a folder: name one with --out")
	}
	s := &Sweep{Shared: shared}
	s.Plan, err = sweep.NewPlan(given, varied, config.Or(shared.Seed, config.DefaultSeed), seeds)
	if err != nil {
		return nil, err
	}
	s.configs, err = s.Plan.Configs(given, resolveConfig)
	if err != nil {
		return nil, err
	}
	s.Plan.KeepDefaults(shared.Out, s.configs)
	if err := s.checkSettings(); err != nil {
		return nil, err
	}
	s.folder, err = s.Plan.Take(shared.Out)
	if err != nil {
		return nil, err
	}
	if err := s.checkBegunRuns(); err != nil {
		s.Discard()
		return nil, err
	}
	return s, nil
}

// resolveConfig is a sweep.Resolver.
func resolveConfig(c config.Config) (config.Config, error) {
	t, err := NewTraining(c, silent)
	if err != nil {
		return c, err
	}
	return t.Trainer.About().Config, nil
}

// Dir returns the folder's path, which follows it if it is renamed.
func (s *Sweep) Dir() string { return s.folder.Where() }

// Close releases the folder.
func (s *Sweep) Close() { s.folder.Close() }

// Discard releases the folder, and removes what was made in taking it.
func (s *Sweep) Discard() { s.folder.Discard() }

// training returns what one of the sweep's runs begins with.
func (s *Sweep) training(planned sweep.Run) (Training, error) {
	c := s.configs[planned.Setting]
	c.Seed = &planned.Seed
	t, err := NewTraining(c, silent)
	if err != nil {
		return t, fmt.Errorf("with %s: %w", s.Plan.Label(s.Plan.Settings()[planned.Setting]), err)
	}
	return t, nil
}

// checkSettings checks every setting, and notes its limits in the plan.
func (s *Sweep) checkSettings() error {
	s.Plan.Limits = map[string]run.Limits{}
	for i, setting := range s.Plan.Settings() {
		t, err := s.training(sweep.Run{Setting: i, Seed: s.Plan.FirstSeed})
		if err != nil {
			return err
		}
		s.Plan.Limits[s.Plan.Label(setting)] = t.Limits
		if rules := t.Trainer.About().Game.Rules; rules != nil {
			config.NoteRules(*rules, s.addNote)
		}
	}
	return nil
}

func (s *Sweep) addNote(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	if !slices.Contains(s.Notes, note) {
		s.Notes = append(s.Notes, note)
	}
}

// checkBegunRuns returns an error if a run that is in the folder already was made with another Config.
func (s *Sweep) checkBegunRuns() error {
	var first error
	s.Plan.Survey(s.Shared.Out, func(planned sweep.Run, r *run.Run, _ bool) {
		if first == nil {
			first = s.checkBegunRun(planned, r)
		}
	})
	return first
}

func (s *Sweep) checkBegunRun(planned sweep.Run, r *run.Run) error {
	t, err := s.training(planned)
	if err != nil {
		return err
	}
	// Limits that were changed by "evolve resume" are the run's own, and say nothing of the sweep's.
	if !r.Changed && !t.Limits.Covers(r.Limits) {
		return fmt.Errorf("%s holds a run with %s, not %s, and a sweep may only raise --budget or --time: "+
			"give its command again, or choose another --out", words.Plain(r.Dir()), r.Limits.Flags(), t.Limits.Flags())
	}
	return r.CheckSettings(t.Trainer)
}
