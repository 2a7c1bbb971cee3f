package trainers

import (
	"fmt"
	"path/filepath"

	"stackwright/board"
	"stackwright/internal/config"
	"stackwright/internal/convert"
	"stackwright/internal/words"
	"stackwright/weights"
)

// origin is what a new run takes over from --from, or from the table [start].
type origin struct {
	weights *weights.Policy // a bare copy, without a critic; nil if the run has no start
	rules   *board.Rules    // those in its file, if any
	run     *config.Config  // nil unless a run's folder was named
}

// loadOrigin returns the origin that a Config names. options say how to read a file that is not one of ours.
func loadOrigin(c config.Config, env Env, options convert.Options) (origin, error) {
	if c.From == nil {
		if c.Start == nil {
			return origin{}, nil
		}
		return origin{weights: new(*c.Start)}, nil
	}

	found, err := convert.Find(*c.From, options)
	if err != nil {
		return origin{}, err
	}
	introduce(found, env)
	if !c.HasProgram { // a user's own game takes its parameters unrounded
		if err := found.CheckRounding(); err != nil {
			return origin{}, fmt.Errorf("the starting weights: %w", err)
		}
	}
	from := origin{weights: found.Bare(), rules: found.Rules}
	if from.weights.Critic != nil {
		env.Note("note: only its weights are taken, not its critic. " +
			"To train that further, use evolve resume on its run")
		from.weights.Critic = nil
	}
	if found.Path == filepath.Join(*c.From, weights.RunFile) {
		from.run, err = env.ReadRun(*c.From)
	}
	return from, err
}

// introduce says which weights were found, and how they were read.
func introduce(found convert.Found, env Env) {
	source := "shipped"
	if found.Path != "" {
		source = "from " + words.Plain(found.Path)
	}
	env.Note("weights: %s (%s)", words.Plain(found.Name), source)
	for _, note := range found.Notes {
		env.Note("note: %s", words.Plain(note))
	}
}

// adoptInOurGame makes parameters that were tuned in a user's game weights for our simulator, if that can play them.
func (o origin) adoptInOurGame() error {
	if o.weights == nil || !o.weights.OwnGame {
		return nil
	}
	_, err := o.weights.Player()
	o.weights.OwnGame = false
	o.weights.Integers = nil
	o.weights.Minimize = false
	return err
}
