package run

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"stackwright/internal/config"
	"stackwright/internal/textfile"
	"stackwright/internal/train"
	"stackwright/internal/words"
	"stackwright/weights"
)

// Config returns the Config under which a new run would end as this one does.
func (r *Run) Config() config.Config {
	c := r.Trainer.About().Config
	c.Limits = config.Limits(r.Limits)
	// Neither the clock nor a change of limits repeats, so such a run gives its generations and the size of its test.
	if r.Stopped != "" && (r.Changed || r.Limits.Time > 0) {
		c.Limits = config.Limits{Generations: r.Generation(), TestBudget: r.TestWork}
	}
	return c
}

// RepeatCommand returns the command that repeats a training from a settings file.
func RepeatCommand(about train.About, file string) string {
	return fmt.Sprintf("%s --config %s%s", about.Config.Command, words.Argument(file), about.Game.CommandEnding)
}

// SettingsText returns the text of the run's SettingsFile.
func (r *Run) SettingsText() ([]byte, error) {
	keys, err := r.Config().Encode()
	heading := config.Heading + RepeatCommand(r.Trainer.About(), SettingsFile) + "\n"
	if r.TestCutShort && r.Stopped != "" {
		heading += "# The time limit cut the final test short, so a repeat gives its champion another score.\n"
	}
	return append([]byte(heading), keys...), err
}

// ReadConfig returns the Config of the run in a folder: as its checkpoint has it, or else as its settings file does.
// It returns nil if there is neither.
func ReadConfig(dir string) (*config.Config, error) {
	if r, err := Read(dir); err == nil {
		defer r.Close()
		return new(r.Config()), nil
	}
	text, err := textfile.ReadText(filepath.Join(dir, SettingsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	command, _ := config.CommandOf(text)
	c, err := config.Decode(text, command)
	if err != nil {
		return nil, fmt.Errorf("the settings of the run in %s: %w. For its weights alone, name its %s",
			words.Plain(dir), err, weights.RunFile)
	}
	return &c, nil
}

// CheckSettings returns an error unless the run has the settings of that trainer. It names the first that differs.
func (r *Run) CheckSettings(t train.Trainer) error {
	stored := r.Trainer.About().Config
	wanted := t.About().Config
	// An earlier release kept no base with a start. The search is the same without one.
	if stored.Start != nil && stored.Start.Base == nil && wanted.Start != nil {
		wanted.Start = new(*wanted.Start)
		wanted.Start.Base = nil
	}
	has, err := settingLines(stored)
	if err != nil {
		return err
	}
	wants, err := settingLines(wanted)
	if err != nil {
		return err
	}
	// Only the last line of each has no line feed, so one that ends early differs there.
	for i := range min(len(has), len(wants)) {
		if has[i] != wants[i] {
			return fmt.Errorf("%s holds a run of other settings, which is never overwritten: "+
				"it has %.100q where this has %.100q",
				words.Plain(r.Dir()), strings.TrimSpace(has[i]), strings.TrimSpace(wants[i]))
		}
	}
	return nil
}

func settingLines(c config.Config) ([]string, error) {
	text, err := c.Encode()
	return strings.SplitAfter(string(text), "\n"), err
}

// CheckAgrees returns an error for each key of a Config that asks for another training than the run's.
func (r *Run) CheckAgrees(given config.Config) error {
	about := r.Trainer.About()
	var refusals []error
	for _, name := range given.Conflicts(about.Config) {
		refusal := fmt.Errorf("--%s would change the run's result, so resume refuses it. "+
			"To build on its champion: evolve --from %s", name, words.Argument(r.Dir()))
		refusals = append(refusals, refusal)
	}
	if given.HasProgram {
		refusals = append(refusals, about.Game.CheckCommand(true))
	}
	return errors.Join(refusals...)
}
