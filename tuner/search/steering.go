package search

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"stackwright/ga"
	"stackwright/internal/suggest"
)

// Steering is what a user says of a search: fixed weights, ranges, the effort, and the optimiser's settings.
// Its zero value says nothing.
type Steering struct {
	Fix   map[string]float64  `json:"fix,omitempty"`
	Range map[string]Interval `json:"range,omitempty"`
	// Scale has the weights that are not Linear. An Integer one needs no range, and may be fixed.
	Scale map[string]Scale `json:"scale,omitempty"`
	// Sigma is the standard deviation of each weight in the first generation.
	Sigma *float64 `json:"sigma,omitempty"`
	// Games is how many games each candidate plays. 0 leaves that to the search.
	Games int `json:"games,omitempty"`
	// These are as in ga.Config.
	Tournament    int          `json:"tournament,omitempty"`
	Parents       int          `json:"parents,omitempty"`
	Elite         *float64     `json:"elite,omitempty"`
	Selection     ga.Selection `json:"selection,omitempty"`
	Crossover     ga.Crossover `json:"crossover,omitempty"`
	CrossoverRate *float64     `json:"crossover_rate,omitempty"`
	MutationRate  *float64     `json:"mutation_rate,omitempty"`
}

// MostGames bounds Steering.Games.
const MostGames = 1_000_000

// Bounded reports whether a weight is fixed or has a range.
func (s *Steering) Bounded() bool { return len(s.Names()) > 0 }

// Names lists the weights that are fixed or have a range.
func (s *Steering) Names() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(s.Fix)), maps.Keys(s.Ranges()))
	slices.Sort(names)
	return slices.Compact(names)
}

// rangeOf returns the range of any weight.
func (s *Steering) rangeOf(name string) Range {
	bounds, ranged := s.Range[name]
	if !ranged {
		bounds = unbounded
	}
	return Range{Bounds: bounds, Scale: s.Scale[name]}
}

// Ranges returns a new map of the weights that have bounds or a scale.
func (s *Steering) Ranges() map[string]Range {
	ranges := map[string]Range{}
	for name := range s.Range {
		ranges[name] = s.rangeOf(name)
	}
	for name := range s.Scale {
		ranges[name] = s.rangeOf(name)
	}
	return ranges
}

// SetRanges replaces Range and Scale with new maps.
func (s *Steering) SetRanges(ranges map[string]Range) {
	s.Range = map[string]Interval{}
	s.Scale = map[string]Scale{}
	for name, r := range ranges {
		if r.Scale != Linear {
			s.Scale[name] = r.Scale
		}
		if r != (Range{Bounds: unbounded, Scale: Integer}) { // which only says that the weight is whole
			s.Range[name] = r.Bounds
		}
	}
}

// Integers lists the weights that are whole numbers.
func (s *Steering) Integers() []string {
	return slices.DeleteFunc(s.Names(), func(name string) bool { return s.Scale[name] != Integer })
}

// Inherit takes an earlier search's fixed values and ranges, for those of the named weights that have neither here.
// An integer that is now fixed stays an integer.
func (s *Steering) Inherit(earlier Steering, names []string) {
	fix := map[string]float64{}
	maps.Copy(fix, s.Fix)
	ranges := s.Ranges()
	earlierRanges := earlier.Ranges()
	for _, name := range names {
		if _, ranged := ranges[name]; ranged {
			continue
		}
		if _, fixed := fix[name]; fixed {
			if earlier.Scale[name] == Integer {
				ranges[name] = Range{Bounds: unbounded, Scale: Integer}
			}
			continue
		}
		if value, fixed := earlier.Fix[name]; fixed {
			fix[name] = value
		}
		if r, ranged := earlierRanges[name]; ranged {
			ranges[name] = r
		}
	}
	s.Fix = fix
	s.SetRanges(ranges)
}

// Check returns an error unless the steering suits a search over the named weights.
func (s *Steering) Check(names []string) error {
	for _, name := range s.Names() {
		if !slices.Contains(names, name) {
			return fmt.Errorf("--fix or --range names %.60q, which is not being tuned: %s",
				name, suggest.Hint(name, names))
		}
		if err := s.checkWeight(name); err != nil {
			return err
		}
	}
	if len(s.Fix) == len(names) {
		return errors.New("every weight is fixed, so nothing is left to tune")
	}
	if s.Sigma != nil && !(*s.Sigma >= 1/largest && *s.Sigma <= largest) {
		return fmt.Errorf("sigma must be above 0, from %g to %g, not %v", 1/largest, largest, *s.Sigma)
	}
	if s.Games < 0 || s.Games > MostGames {
		return fmt.Errorf("games must be from 1 to %d, not %d", MostGames, s.Games)
	}
	return nil
}

func (s *Steering) checkWeight(name string) error {
	value, fixed := s.Fix[name]
	_, ranged := s.Range[name]
	r := s.rangeOf(name)
	switch {
	case fixed && ranged:
		return fmt.Errorf("%s has both --fix and --range: give one", name)
	case !isWithinBounds(value):
		return fmt.Errorf("%s is fixed at %v, which is not within ±%g", name, value, largest)
	case r.Scale == Integer && !isWhole(value):
		return fmt.Errorf("%s is an integer, so it cannot be fixed at %v", name, value)
	}
	if err := r.check(); err != nil {
		return fmt.Errorf("the range of %s is %v: %w", name, r, err)
	}
	return nil
}

// NewOptimizer is ga.New, with the steering's settings for the optimiser.
func (s *Steering) NewOptimizer(c ga.Config) (ga.Optimizer, error) {
	c.Tournament = s.Tournament
	c.Parents = s.Parents
	c.Elite = s.Elite
	c.Selection = s.Selection
	c.Crossover = s.Crossover
	c.CrossoverRate = s.CrossoverRate
	c.MutationRate = s.MutationRate
	return ga.New(c)
}
