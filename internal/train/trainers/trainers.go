// Package trainers is the one choice between the ways of training: weights in our simulator, parameters in a
// user's own game, and a critic. Start makes it for a new run, and Load for a stored one.
package trainers

import (
	"encoding/json"
	"errors"
	"fmt"

	"stackwright/internal/config"
	"stackwright/internal/train"
	"stackwright/internal/train/critic"
	"stackwright/internal/train/own"
	"stackwright/internal/train/tune"
)

// Env is what Start needs of its caller. Both fields are required.
type Env struct {
	// Note tells the user a line, which says how a file was read or what was left out of it.
	Note func(format string, args ...any)
	// ReadRun returns the Config of the run in a folder, or nil if the folder has no settings.
	ReadRun func(dir string) (*config.Config, error)
}

// Start returns the training that a Config asks for, before its first generation. It leaves the Config as it is.
func Start(c config.Config, env Env) (train.Trainer, error) {
	switch {
	case c.Command == config.Critic:
		return startCritic(c, env)
	case c.HasProgram:
		return startOwnGame(c, env)
	case c.Search.Params != nil:
		return nil, errors.New("--params tunes your own game, so give its command last, after --, " +
			"as in: -- python3 game.py. For our game's weights, use --features")
	}
	if given := c.OwnGame.Keys().Given(); len(given) > 0 {
		return nil, fmt.Errorf("--%s is for your own game, whose command goes last, after --. "+
			"In our simulator no game fails, and --objective says what is better", given[0].Name)
	}
	return startOurGame(c, env)
}

// Load restores a trainer from its JSON, and checks it. kind is that of its About.
func Load(kind string, state []byte) (train.Trainer, error) {
	var trainer interface {
		train.Trainer
		Check() error
	}
	switch kind {
	case tune.Kind:
		trainer = new(tune.State)
	case own.Kind:
		trainer = new(own.State)
	case critic.Kind:
		trainer = new(critic.State)
	default:
		return nil, fmt.Errorf("this release has no trainer %.40q", kind)
	}
	if err := json.Unmarshal(state, trainer); err != nil {
		return nil, err
	}
	return trainer, trainer.Check()
}
