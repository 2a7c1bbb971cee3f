package ga

import (
	"fmt"
	"slices"

	"stackwright/internal/words"
)

// IsTextbook reports whether the algorithm is there to be studied, and so must be run as the books have it:
// told the fitnesses themselves, never restarted or resized, and answering with its Center, which is a candidate.
func (a Algorithm) IsTextbook() bool { return a == Simple || a == Random }

// Selection names a way in which Simple picks a parent.
type Selection string

// The ways to pick a parent.
const (
	TournamentSelection Selection = "tournament" // the best of a few that are drawn at random
	RouletteSelection   Selection = "roulette"   // with a chance in proportion to fitness
	RankSelection       Selection = "rank"       // with a chance in proportion to rank, counted from the worst
)

// Selections lists the names of the ways to pick a parent.
func Selections() []string {
	return []string{string(TournamentSelection), string(RouletteSelection), string(RankSelection)}
}

// Check returns an error unless s is a known selection.
func (s Selection) Check() error { return words.OneOf("selection", string(s), Selections()) }

// RefusesTournament reports whether the selection is one that has no use for a tournament's size.
func (s Selection) RefusesTournament() bool { return s == RouletteSelection || s == RankSelection }

// Crossover names a way in which Simple mixes two parents.
type Crossover string

// The ways to mix two parents.
const (
	UniformCrossover  Crossover = "uniform"   // each coordinate comes from either parent
	OnePointCrossover Crossover = "one-point" // those before a random cut come from one, and the rest from the other
	BlendCrossover    Crossover = "blend"     // each coordinate is drawn between the parents', or a little beyond
)

// Crossovers lists the names of the ways to mix two parents.
func Crossovers() []string {
	return []string{string(UniformCrossover), string(OnePointCrossover), string(BlendCrossover)}
}

// Check returns an error unless c is a known crossover.
func (c Crossover) Check() error { return words.OneOf("crossover", string(c), Crossovers()) }

// option is a field of Config that only some algorithms have.
type option struct {
	name   string // as a flag spells it
	given  bool
	owners []Algorithm
}

func (c Config) options() []option {
	return []option{
		{"tournament", c.Tournament != 0, []Algorithm{Genetic, Simple}},
		{"parents", c.Parents != 0, []Algorithm{Genetic}},
		{"elite", c.Elite != nil, []Algorithm{Genetic, Simple}},
		{"selection", c.Selection != "", []Algorithm{Simple}},
		{"crossover", c.Crossover != "", []Algorithm{Simple}},
		{"crossover-rate", c.CrossoverRate != nil, []Algorithm{Simple}},
		{"mutation-rate", c.MutationRate != nil, []Algorithm{Simple}},
	}
}

// Refuses reports whether an option, as its flag spells it, belongs only to other algorithms.
func (a Algorithm) Refuses(name string) bool {
	return slices.ContainsFunc(Config{}.options(), func(o option) bool {
		return o.name == name && !slices.Contains(o.owners, a)
	})
}

// checkOptions refuses an option that the algorithm would ignore.
func (c Config) checkOptions() error {
	for _, o := range c.options() {
		if !o.given || !c.Algorithm.Refuses(o.name) {
			continue
		}
		owners := "the algorithm " + string(o.owners[0])
		if len(o.owners) > 1 {
			owners = fmt.Sprintf("the algorithms %s and %s", o.owners[0], o.owners[1])
		}
		return fmt.Errorf("%s is a setting of %s, not of %s", o.name, owners, c.Algorithm)
	}
	return nil
}

// checkTournamentAndElite checks the options that Genetic and Simple share.
func (c Config) checkTournamentAndElite() error {
	switch {
	case c.Tournament < 0 || c.Tournament > max(c.Population, usualTournament):
		return fmt.Errorf("tournament must be 1 to the population, %d, not %d", c.Population, c.Tournament)
	case c.Elite != nil && !(*c.Elite >= 0 && *c.Elite < 1):
		return fmt.Errorf("elite is a share of the population: it must be from 0 to under 1, not %v", *c.Elite)
	}
	return nil
}

// eliteCount returns how many of a population survive: at least one unless the share is 0, and never all.
func eliteCount(given *float64, population int) int {
	share := valueOr(given, usualElite)
	if share == 0 {
		return 0
	}
	const rounding = 1e-9 // 0.29 * 100 is just under 29
	count := int(share*float64(population) + rounding)
	return min(max(count, 1), population-1)
}

// valueOr returns an option's value, or the usual one if it was not given.
func valueOr(given *float64, usual float64) float64 {
	if given == nil {
		return usual
	}
	return *given
}
