package trainers

import (
	"slices"
	"strings"

	"stackwright/features"
	"stackwright/internal/config"
	"stackwright/internal/convert"
	"stackwright/internal/train"
	"stackwright/internal/train/tune"
)

// startOurGame returns a tuning of weights in our simulator.
func startOurGame(c config.Config, env Env) (train.Trainer, error) {
	formulas, err := loadFormulas(c, env)
	if err != nil {
		return nil, err
	}
	c.Formulas = formulas

	var options convert.Options
	if c.From != nil && c.Search.Features != nil {
		// The features also name a file's bare numbers, where "_" skips one.
		// A word that is unknown here may be a formula of the start's, so the trainer checks them.
		builtIn := slices.DeleteFunc(slices.Clone(c.Search.Features), formulas.Has)
		options.Features, _ = convert.FeatureNames(strings.Join(builtIn, ","), nil)
		c.Search.Features = slices.DeleteFunc(slices.Clone(c.Search.Features), isSkip)
	}
	from, err := loadOrigin(c, env, options)
	if err != nil {
		return nil, err
	}
	if err := from.adoptInOurGame(); err != nil {
		return nil, err
	}
	c.Start = from.weights

	rules, err := c.GameRules(from.rules)
	if err != nil {
		return nil, err
	}
	settings, err := tune.NewSettings(c, rules, from.run)
	if err != nil {
		return nil, err
	}
	config.NoteRules(rules, env.Note)
	return tune.Start(settings)
}

func isSkip(word string) bool { return strings.TrimSpace(word) == "_" }

// loadFormulas returns the formulas in the file that the Config names, or else those in its table.
func loadFormulas(c config.Config, env Env) (features.Formulas, error) {
	if c.FormulasFile == nil {
		return c.Formulas, nil
	}
	formulas, notes, err := convert.ReadFormulas(*c.FormulasFile)
	for _, note := range notes {
		env.Note("note: %s", note)
	}
	return formulas, err
}
