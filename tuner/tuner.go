// Package tuner tunes named parameters in any game that a Go function can score. It is what
// "evolve --params" does for a command: shared seeds, racing, a champion that is picked and
// tested on seeds of its own, limits, exact resume and a report.
//
// It is the short way in. The search itself is in the package below this one.
package tuner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"time"

	"stackwright/ga"
	"stackwright/internal/config"
	"stackwright/internal/report"
	"stackwright/internal/run"
	"stackwright/internal/train"
	"stackwright/internal/train/own"
	"stackwright/tuner/search"
	"stackwright/weights"
)

// Fitness plays one game, and returns its score; higher is better, unless the Config says Minimize.
// The same weights and seed should give the same score. Several goroutines call it at once.
type Fitness func(ctx context.Context, w weights.Vector, seed uint32) (float64, error)

// OnFailure is what follows when a Fitness returns an error, NaN or an infinity.
type OnFailure = config.OnFailure

// The choices.
const (
	// Stop ends the tuning with that error.
	Stop = config.StopOnFailure
	// Worst ranks that game last. The tuning stops only if all games fail, at its start or on many seeds in a row.
	Worst = config.WorstOnFailure
)

// Config describes a tuning. Only Params is required.
type Config struct {
	Params []string
	// Start has values to begin from, for any of the parameters.
	Start weights.Vector
	// Fix holds parameters at a value, and Range between a least and a greatest, which may be infinite.
	Fix   weights.Vector
	Range map[string][2]float64
	// Integers are the parameters that take whole values alone.
	Integers []string
	// Logarithmic are those that are searched on a log scale. Each needs a finite Range that does not reach 0.
	Logarithmic []string
	// Sigma is each parameter's standard deviation in the first generation. 0 means
	// a quarter of its range, or else 1; or from a Start, about a quarter of its size.
	Sigma      float64
	Algorithm  ga.Algorithm // "" means ga.CMAES
	Population int          // 0 lets it adapt itself
	Seed       uint64       // 0 means 1

	// Minimize says that a lower score is better.
	Minimize  bool
	OnFailure OnFailure // "" means Stop

	// The tuning stops at the first of these that it reaches; with none, after 10,000 games.
	// Games and Time include the final test.
	Games       int64
	Generations int
	Time        time.Duration

	// Workers is how many games are played at once; 0 means one a core. It never changes the result.
	Workers int
	// Dir, if set, is the run's folder, with best.json, history.csv and report.html.
	// A run that is there already goes on, if it differs in no more than its limits.
	Dir string
}

// Tune returns the best parameters as Weights, with their Score on seeds that the tuning never saw.
func Tune(ctx context.Context, c Config, fitness Fitness) (*weights.Policy, error) {
	if err := c.adoptStored(); err != nil {
		return nil, err
	}
	settings, err := c.settings()
	if err != nil {
		return nil, err
	}
	trainer, err := own.Start(settings)
	if err != nil {
		return nil, err
	}
	if fitness == nil || c.Games < 0 || c.Generations < 0 || c.Time < 0 || c.Workers < 0 {
		return nil, errors.New("a tuning needs a fitness function, and no limit or count of workers under 0")
	}
	limits := run.Limits{Budget: c.Games, Generations: c.Generations, Time: c.Time}
	limits = limits.OrDefault(trainer.About())

	dir := c.Dir
	if dir == "" { // a run always has a folder
		dir, err = os.MkdirTemp("", "stackwright")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
	}
	r, err := run.CreateOrOpen(dir, trainer, limits)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if r.Limits != limits {
		if _, err := r.SetLimits(limits); err != nil {
			return nil, err
		}
	}
	if r.Stopped != "" {
		return r.Best(), nil
	}

	var listeners []run.Listener
	if c.Dir != "" {
		listeners = append(listeners, report.Keeper(ctx, r, nil))
	}
	games := &own.Local{Workers: cmp.Or(c.Workers, runtime.GOMAXPROCS(0)), Score: fitness.score}
	if _, err := r.Tune(ctx, train.Machines{Own: games, Played: games.Played}, listeners...); err != nil {
		return nil, err
	}
	return r.Best(), nil
}

// adoptStored takes the optimiser and the population of a run that is in Dir, unless they are given.
// So it goes on even if it began under other defaults.
func (c *Config) adoptStored() error {
	if c.Dir == "" {
		return nil
	}
	stored, err := run.ReadConfig(c.Dir)
	if stored == nil {
		return err
	}
	c.Algorithm = cmp.Or(c.Algorithm, config.Or(stored.Search.Algorithm, ""))
	c.Population = cmp.Or(c.Population, stored.Search.Population)
	return nil
}

// settings shares nothing with the Config, which the caller may go on to change.
func (c *Config) settings() (own.Settings, error) {
	steering := search.Steering{
		Fix:   maps.Clone(c.Fix),
		Range: map[string]search.Interval{},
		Scale: map[string]search.Scale{},
	}
	for name, bounds := range c.Range {
		steering.Range[name] = search.Interval{max(bounds[0], -search.Open), min(bounds[1], search.Open)}
	}
	for _, name := range c.Logarithmic {
		steering.Scale[name] = search.Log
	}
	for _, name := range c.Integers {
		if steering.Scale[name] == search.Log {
			return own.Settings{}, fmt.Errorf("%.60q is among both the Integers and the Logarithmic", name)
		}
		steering.Scale[name] = search.Integer
	}
	if c.Sigma != 0 {
		steering.Sigma = new(c.Sigma)
	}
	return own.Settings{
		Name:       config.Config{}.NameOrDefault(),
		Params:     slices.Clone(c.Params),
		Algorithm:  cmp.Or(c.Algorithm, config.DefaultOwnAlgorithm),
		Seed:       cmp.Or(c.Seed, config.DefaultSeed),
		Population: c.Population,
		Steering:   steering,
		Scoring:    own.Scoring{Minimize: c.Minimize, OnFailure: c.OnFailure},
		Start:      maps.Clone(c.Start),
	}, nil
}

// score is a train.Scorer.
func (f Fitness) score(ctx context.Context, params []string, t train.Trial) (float64, error) {
	w := make(weights.Vector, len(params))
	for i, name := range params {
		w[name] = t.Weights[i]
	}
	score, err := f(ctx, w, t.Seed)
	if err == nil {
		err = train.CheckScore(score)
	}
	if err != nil {
		return 0, &train.Failure{Cause: err, Request: string(bytes.TrimSpace(t.Request(params)))}
	}
	return score, nil
}
