package trainers

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"stackwright/features"
	"stackwright/ga"
	"stackwright/internal/config"
	"stackwright/internal/convert"
	"stackwright/internal/train"
	"stackwright/internal/train/own"
	"stackwright/tuner/search"
	"stackwright/weights"
)

// startOwnGame returns a tuning of parameters in the user's own game.
func startOwnGame(c config.Config, env Env) (train.Trainer, error) {
	if keys := c.SimulatorKeys(); len(keys) > 0 {
		return nil, fmt.Errorf("--%s is for our simulator, not for your own game: "+
			"give such settings to your command, after --", keys[0])
	}
	params := c.Search.Params
	from, err := loadOwnOrigin(c, env)
	if err != nil {
		return nil, err
	}
	settings := own.Settings{
		Name:       c.NameOrDefault(),
		Params:     params,
		Algorithm:  config.Or(c.Search.Algorithm, usualAlgorithm(c.Steering)),
		Seed:       config.Or(c.Seed, config.DefaultSeed),
		Population: c.Search.Population,
		Steering:   c.Steering,
		Scoring:    from.scoring(c.OwnGame),
		Base:       from.base,
	}
	if from.weights == nil {
		noteMisplacedNames(params, env)
		return own.Start(settings)
	}

	settings.Start, err = asParams(from.weights, from.base, params, env)
	if err != nil {
		return nil, err
	}
	if params == nil {
		settings.Params = paramsOf(settings.Start, from.run)
	}
	if from.run != nil {
		settings.Inherit(from.run.Steering, settings.Params)
	}
	settings.Inherit(from.integers(), settings.Params)
	noteMovedStart(settings, env)
	return own.Start(settings)
}

// usualAlgorithm returns the optimiser of a run that names none.
func usualAlgorithm(s search.Steering) ga.Algorithm {
	if s.Tournament != 0 || s.Parents != 0 || s.Elite != nil { // the usual one has no such settings
		return ga.Genetic
	}
	return config.DefaultOwnAlgorithm
}

// scoring returns how the game's scores are read: as given, or else as they were for the origin.
func (o origin) scoring(given config.OwnGame) own.Scoring {
	var earlier own.Scoring
	if o.weights != nil {
		earlier.Minimize = o.weights.Minimize
	}
	if o.run != nil {
		earlier.OnFailure = config.Or(o.run.OwnGame.OnFailure, config.StopOnFailure)
	}
	return own.Scoring{
		Minimize:  config.Or(given.Minimize, earlier.Minimize),
		OnFailure: config.Or(given.OnFailure, earlier.OnFailure),
	}
}

// integers returns the steering that keeps whole what the origin's weight file says is whole.
func (o origin) integers() search.Steering {
	scales := map[string]search.Scale{}
	for _, name := range o.weights.Integers {
		scales[name] = search.Integer
	}
	return search.Steering{Scale: scales}
}

// noteMovedStart names each parameter whose start is not a value of its range.
func noteMovedStart(s own.Settings, env Env) {
	ranges := s.Ranges()
	for _, name := range s.Params {
		start, given := s.Start[name]
		r, ranged := ranges[name]
		_, fixed := s.Fix[name]
		switch {
		case !given || !ranged || fixed:
		case start < r.Bounds[0] || start > r.Bounds[1]:
			env.Note("note: %s has the range %v, so its start of %v is moved to the nearer end", name, r, start)
		case r.Scale == search.Integer && start != math.Round(start):
			env.Note("note: %s is an integer, so its start of %v is rounded", name, start)
		}
	}
}

// paramsOf names a start's parameters: in the order of the run that tuned them, if there is one, or else sorted.
func paramsOf(start weights.Vector, earlier *config.Config) []string {
	sorted := slices.Sorted(maps.Keys(start))
	if earlier != nil && slices.Equal(sorted, slices.Sorted(slices.Values(earlier.Search.Params))) {
		return earlier.Search.Params
	}
	return sorted
}

// noteMisplacedNames says so if a parameter has the name of weights or of a set of features,
// which it does not stand for.
func noteMisplacedNames(params []string, env Env) {
	weightFiles := convert.Names()
	for _, name := range params {
		isSet := slices.ContainsFunc(features.Sets(), func(set features.Set) bool { return set.Name == name })
		switch {
		case slices.Contains(weightFiles, name):
			env.Note("note: --params makes %[1]s one parameter. "+
				"To tune the weights of that name, give --from %[1]s instead", name)
		case isSet:
			env.Note("note: --params makes %s one parameter, not a set of features. "+
				"List each, or take them from weights with --from", name)
		}
	}
}
