package ga

import (
	"fmt"
	"slices"

	"stackwright/internal/words"
)

// Simple is the genetic algorithm of the textbooks.
const Simple Algorithm = "simple"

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

// checkOptions refuses an option that the algorithm would ignore.
func (c Config) checkOptions() error {
	for _, o := range c.options() {
		if !o.given || slices.Contains(o.owners, c.Algorithm) {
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
