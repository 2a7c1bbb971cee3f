package trainers

import (
	"fmt"

	"stackwright/board"
	"stackwright/internal/config"
	"stackwright/internal/convert"
	"stackwright/internal/train"
	"stackwright/internal/train/critic"
)

// startCritic returns the training of a critic.
func startCritic(c config.Config, env Env) (train.Trainer, error) {
	from, err := loadOrigin(c, env, convert.Options{})
	if err != nil {
		return nil, err
	}
	rules, err := criticRules(c, from)
	if err != nil {
		return nil, err
	}
	if err := from.adoptInOurGame(); err != nil {
		return nil, err
	}
	if start := from.weights; start != nil {
		start.Beam = 0 // a critic does not search
		start.Timing = config.Or(c.Policy.Timing, start.Timing)
		if c.From == nil { // a settings file has the start's formulas in a table of their own
			start.Formulas = c.Formulas
		}
	}
	return critic.Start(critic.Settings{
		Name:  c.NameOrDefault(),
		Rules: rules,
		Seed:  config.Or(c.Seed, config.DefaultSeed),
		From:  from.weights,
	})
}

// criticRules returns the rules to train under. It refuses those of a weight file that no critic can play by.
func criticRules(c config.Config, from origin) (board.Rules, error) {
	rules, err := c.GameRules(from.rules)
	if err != nil || suitCritic(rules) {
		return rules, err
	}
	// What is wrong with the flags themselves, the trainer says.
	ofFlagsAlone, _ := c.GameRules(nil) // which are returned even if they fail their check
	if !suitCritic(ofFlagsAlone) {
		return rules, nil
	}
	plain := board.Rules{
		Objective:  board.Survival,
		Height:     rules.Height,
		Randomizer: rules.Randomizer,
		TopOut:     rules.TopOut,
	}
	return rules, fmt.Errorf("those weights are for %v, but a critic is for survival, with no cap, preview, hold "+
		"or garbage, and with straight drops. For that, add:\n  %s", from.rules, config.RuleFlags(plain))
}

func suitCritic(rules board.Rules) bool {
	return rules.Endless() && !rules.Searches() && rules.Movement == board.StraightDrop && rules.Garbage == 0
}
