package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"stackwright/ga"
	"stackwright/internal/words"
	"stackwright/tuner/search"
)

// steeringKeys returns the keys that steer a search.
func steeringKeys(s *search.Steering) Keys {
	return Keys{
		{
			Name: "fix", Value: byName("name=X", &s.Fix, search.ParseNumber, formatWeight),
			Help: "hold a weight at a value; may be repeated",
		},
		{
			Name: "range", Value: ranges(s),
			Help: "keep a weight within bounds, of which one may be left out; " +
				":int keeps it whole, and :log searches it on a log scale; may be repeated",
		},
		{
			Name: "sigma", Value: amount().Optional(&s.Sigma),
			Help: "standard deviation of each weight in the first generation",
		},
		{
			Name: "games", Value: Count(1, search.MostGames).In(&s.Games),
			Help: "games that every candidate plays, with no racing and no short boards (default: as the noise asks)",
		},
		{
			Name: "tournament", Value: Count(1, ga.MaxPopulation).In(&s.Tournament),
			Help: "for ga and simple: candidates in a tournament (default 5; for simple, 3)",
		},
		{
			Name: "parents", Value: Count(1, ga.MaxParents).In(&s.Parents),
			Help: "for ga: parents of a child (default 24)",
		},
		{
			Name: "elite", Value: amount().Optional(&s.Elite),
			Help: "for ga and simple: the share of a generation that survives unchanged (default 0.05)",
		},
		{
			Name: "selection", Value: choice[ga.Selection](ga.Selections()...).In(&s.Selection),
			Help: "for simple: how a parent is picked: " + words.Or(ga.Selections()) + " (default tournament)",
		},
		{
			Name: "crossover", Value: choice[ga.Crossover](ga.Crossovers()...).In(&s.Crossover),
			Help: "for simple: how two parents are mixed: " + words.Or(ga.Crossovers()) + " (default blend)",
		},
		{
			Name: "crossover-rate", Value: chance().Optional(&s.CrossoverRate),
			Help: "for simple: the chance that two parents are mixed, and not copied (default 0.9)",
		},
		{
			Name: "mutation-rate", Value: chance().Optional(&s.MutationRate),
			Help: "for simple: the chance that each weight of a child is changed, by about --sigma (default 0.1)",
		},
	}
}

// ranges is byName for the steering's ranges, which it holds in two maps.
func ranges(s *search.Steering) Value {
	var all map[string]search.Range
	value := byName("name=low:high", &all, search.ParseRange, search.Range.String)
	get, add := value.Get, value.Parse
	value.Get = func() any {
		all = s.Ranges()
		return get()
	}
	value.Parse = func(text string) error {
		all = s.Ranges()
		if err := add(text); err != nil {
			return err
		}
		s.SetRanges(all)
		return nil
	}
	return value
}

// byName is any number of name=value, separated by commas. They are added to those that the field has.
func byName[T comparable](kind string, field *map[string]T, parse func(string) (T, error), show func(T) string) Value {
	get := func() any {
		if len(*field) == 0 {
			return nil
		}
		var pairs []any
		for _, name := range slices.Sorted(maps.Keys(*field)) {
			pairs = append(pairs, name+"="+show((*field)[name]))
		}
		return pairs
	}
	add := func(text string) error {
		// Copies of a Config share the old map, so a new one is filled.
		values := map[string]T{}
		maps.Copy(values, *field)
		for pair := range strings.SplitSeq(text, ",") {
			name, rest, found := strings.Cut(pair, "=")
			name = strings.TrimSpace(name)
			if !found || name == "" {
				return fmt.Errorf("want %s, with a point as the decimal mark", kind)
			}
			value, err := parse(rest)
			if err != nil {
				return err
			}
			if old, twice := values[name]; twice && old != value {
				return fmt.Errorf("%.60q is given twice", name)
			}
			values[name] = value
		}
		*field = values
		return nil
	}
	return Value{Kind: kind, Repeats: true, Get: get, Parse: add}
}

func formatWeight(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
