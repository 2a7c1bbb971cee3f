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
	base    *weights.Policy // for a user's own game: the whole policy, if it is one of ours
	run     *config.Config  // nil unless a run's folder was named
}

// loadOrigin returns the origin that a Config names for our simulator.
// options say how to read a file that is not one of ours.
func loadOrigin(c config.Config, env Env, options convert.Options) (origin, error) {
	if c.From == nil {
		return originInTable(c.Start), nil
	}

	found, err := convert.Find(*c.From, options)
	if err != nil {
		return origin{}, err
	}
	introduce(found, env)
	if err := found.CheckRounding(); err != nil {
		return origin{}, fmt.Errorf("the starting weights: %w", err)
	}
	if found.Critic != nil {
		env.Note("note: only its weights are taken, not its critic. " +
			"To train that further, use evolve resume on its run")
	}
	return originOf(found, *c.From, env)
}

// loadOwnOrigin returns the origin that a Config names for a user's own game, which takes its parameters unrounded.
func loadOwnOrigin(c config.Config, env Env) (origin, error) {
	if c.From == nil {
		return originInTable(c.Start), nil
	}
	found, err := findForOwnGame(*c.From, c.Search.Params, c.OwnGame.Minimize != nil && *c.OwnGame.Minimize)
	if err != nil {
		return origin{}, err
	}
	introduce(found, env)
	if found.Critic != nil {
		env.Note("note: only its weights are tuned. The result keeps its critic as it is")
	}
	from, err := originOf(found, *c.From, env)
	from.base = baseOf(found.Policy)
	return from, err
}

// originOf returns the origin for weights that were found under that name.
func originOf(found convert.Found, spec string, env Env) (from origin, err error) {
	from = origin{weights: found.Bare(), rules: found.Rules}
	from.weights.Critic = nil
	if found.Path == filepath.Join(spec, weights.RunFile) {
		from.run, err = env.ReadRun(spec)
	}
	return from, err
}

// originInTable returns the origin in the table [start], which may be nil.
func originInTable(start *weights.Policy) origin {
	if start == nil {
		return origin{}
	}
	from := origin{weights: new(*start), base: start.Base}
	if start.Base == nil && start.High != nil && start.Check() == nil { // only a policy of ours has a second vector
		from.base = new(*start)
	}
	return from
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
