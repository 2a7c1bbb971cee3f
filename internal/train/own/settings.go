package own

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"stackwright/ga"
	"stackwright/internal/config"
	"stackwright/internal/train"
	"stackwright/tuner/search"
	"stackwright/weights"
)

// Settings are all that a run's path depends on, but for the game itself.
// That is never stored, so that no file can name a program to run.
type Settings struct {
	Name       string       `json:"name"`
	Params     []string     `json:"params"`
	Algorithm  ga.Algorithm `json:"algo"`
	Seed       uint64       `json:"seed"`
	Population int          `json:"population"` // 0 if it adapts
	search.Steering
	Scoring
	// Start holds the values that the search begins from, for any of the parameters.
	Start weights.Vector `json:"start,omitempty"`
	// Base, if not nil, is the policy of ours that Start came from. The search never reads it, but its result has it.
	Base *weights.Policy `json:"base,omitempty"`
}

// Check returns an error that names the first setting out of range.
func (s *Settings) Check() error {
	if err := weights.CheckParams(s.Params); err != nil {
		return err
	}
	if err := config.CheckName(s.Name); err != nil {
		return err
	}
	if err := s.Algorithm.Check(); err != nil {
		return err
	}
	if !s.keepsGoing() && s.OnFailure != config.StopOnFailure {
		return fmt.Errorf("on a failure a run can stop, or rank the game as worst, but not %.40q", s.OnFailure)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Start)) {
		if !slices.Contains(s.Params, name) {
			return fmt.Errorf("the start has %.60q, which is not among the parameters %s",
				name, strings.Join(s.Params, ","))
		}
		if !(math.Abs(s.Start[name]) <= train.LargestScore) { // which NaN fails too
			return fmt.Errorf("the start of %s is %v, which is out of range", name, s.Start[name])
		}
	}
	if s.Base != nil {
		if err := s.Base.Check(); err != nil {
			return fmt.Errorf("the start's base: %w", err)
		}
	}
	return s.Steering.Check(s.Params)
}

// space gives a parameter steps of 1; or from a start, a share of its size.
func (s *Settings) space() search.Space {
	// A parameter that starts near 0 may only happen to, so it moves at least as a typical one does.
	squares := 0.0
	for _, name := range s.Params {
		squares += s.Start[name] * s.Start[name]
	}
	typicalSize := math.Sqrt(squares / float64(len(s.Params)))
	leastSize := cmp.Or(min(1, typicalSize), 1)

	usualStep := func(i int) float64 {
		from, warm := s.Start[s.Params[i]]
		if !warm {
			return 1
		}
		return search.WarmShare * max(math.Abs(from), leastSize)
	}
	return s.Space(s.Params, s.Start, usualStep)
}

// config returns the Config that gives these settings.
func (s *Settings) config() config.Config {
	c := config.Config{
		Command:    config.Tune,
		HasProgram: true,
		Name:       new(s.Name),
		Seed:       new(s.Seed),
		Search:     config.Search{Algorithm: new(s.Algorithm), Population: s.Population, Params: s.Params},
		OwnGame:    config.OwnGame{Minimize: new(s.Minimize), OnFailure: new(s.OnFailure)},
		Steering:   s.Steering,
	}
	if len(s.Start) > 0 {
		c.Start = &weights.Policy{Weights: s.Start, Base: s.Base}
	}
	return c
}
