// Package ga holds ask/tell optimisers for noisy objectives over []float64: a genetic algorithm, CMA-ES and the
// cross-entropy method, and as baselines the textbook genetic algorithm and random search. They maximise, and can
// be saved and restored exactly. All but the baselines use only the order of the fitnesses.
//
// Each optimiser has a file that implements Method and calls Register.
package ga

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"stackwright/internal/words"
)

// Optimizer proposes generations of candidates and learns from their fitness.
// Calls to Ask and Tell alternate.
type Optimizer interface {
	// Ask returns the next generation. The caller must not change it.
	Ask() [][]float64
	// Tell takes each candidate's fitness; higher is better and NaN is worst.
	Tell(fitness []float64)
	// Center returns the best guess so far. Under noise it is better than any
	// one candidate, since it averages many.
	Center() []float64
	// Widen multiplies the spread of the search, as when the objective changes.
	Widen(factor float64)
}

// Adjustable is an Optimizer whose generations can be reshaped after any Tell. CMA-ES is one.
type Adjustable interface {
	Optimizer
	// Resize sets the size of the next generations.
	Resize(population int)
	// MoveTo puts the centre somewhere else.
	MoveTo(center []float64)
	// Deviations returns the standard deviation of the candidates in each coordinate.
	Deviations() []float64
	// SetDeviations sets those. Each must be above 0.
	SetDeviations([]float64)
}

// Method is an Optimizer that New can start. Its JSON must be its whole state, with its
// Algorithm under the key "algorithm". Embedding a Base sees to that key, and to its random numbers.
type Method interface {
	Optimizer
	// Start begins a search. New has checked the Config, and filled in its Population.
	Start(Config) error
}

// Algorithm names an optimiser.
type Algorithm string

// methods makes an empty optimiser of each kind.
var methods = map[string]func() Method{}

// Register makes an optimiser known to New and Load, and so to the flag --algo. Call it from an init function.
// empty returns a pointer to the optimiser's zero value.
func Register(name Algorithm, empty func() Method) {
	if methods[string(name)] != nil {
		panic("ga: two optimisers are named " + name)
	}
	methods[string(name)] = empty
}

// Algorithms lists the optimisers' names.
func Algorithms() []string { return slices.Sorted(maps.Keys(methods)) }

// Check returns an error unless a is a known algorithm.
func (a Algorithm) Check() error { return words.OneOf("algorithm", string(a), Algorithms()) }

// Limits of a population.
const (
	MinPopulation = 4
	MaxPopulation = 10_000
)

// DefaultPopulation returns a population that suits a noisy objective.
func DefaultPopulation(dimensions int) int { return 32 + 2*dimensions }

// Config describes a search.
type Config struct {
	Algorithm Algorithm
	// Start is the centre of the first generation, and Sigma its standard
	// deviation in each coordinate.
	Start []float64
	Sigma float64
	// Population is the size of a generation; 0 means DefaultPopulation.
	Population int
	// Normalize keeps the candidates at unit length, for objectives that depend
	// on a vector's direction alone. A Start of zeros then means any direction.
	Normalize bool
	Seed      uint64
	// Reach, unless it is empty, has a number for each coordinate. Where that is above 0, Simple and Random
	// draw the coordinate evenly from that far on either side of Start, as befits a closed range.
	Reach []float64
	// Logarithms says that Tell gets the logarithms of the fitnesses. It matters to RouletteSelection alone.
	Logarithms bool

	// The rest are each for some algorithms alone, and New refuses them with any other.

	// Tournament is the candidates in a tournament of Genetic or Simple; 0 means 5 and 3.
	Tournament int
	// Parents is those of a child of Genetic, up to MaxParents; 0 means 24.
	Parents int
	// Elite is the share of a generation of Genetic or Simple that survives unchanged,
	// from 0 to under 1; nil means 0.05.
	Elite *float64
	// Selection is how Simple picks a parent; "" means TournamentSelection.
	Selection Selection
	// Crossover is how Simple mixes two parents; "" means BlendCrossover.
	Crossover Crossover
	// CrossoverRate is the chance that Simple mixes a pair of parents, and does not copy them; nil means 0.9.
	CrossoverRate *float64
	// MutationRate is the chance that Simple changes each coordinate of a child; nil means 0.1.
	MutationRate *float64
}

func (c Config) check() error {
	if err := c.Algorithm.Check(); err != nil {
		return err
	}
	if c.Population < MinPopulation || c.Population > MaxPopulation {
		return fmt.Errorf("population must be %d to %d, not %d", MinPopulation, MaxPopulation, c.Population)
	}
	size := c.Sigma + length(c.Start) // finite only if all of them are
	if len(c.Start) == 0 || c.Sigma <= 0 || math.IsNaN(size) || math.IsInf(size, 0) {
		return errors.New("a search needs a finite start and a positive sigma")
	}
	return c.checkOptions()
}

// New returns an optimiser at the start of its search.
func New(c Config) (Optimizer, error) {
	c.Population = cmp.Or(c.Population, DefaultPopulation(len(c.Start)))
	if err := c.check(); err != nil {
		return nil, err
	}
	method := methods[string(c.Algorithm)]()
	if err := method.Start(c); err != nil {
		return nil, err
	}
	return method, nil
}

// Save returns an optimiser's whole state, as JSON.
func Save(o Optimizer) ([]byte, error) { return json.Marshal(o) }

// Load restores an optimiser from what Save returned. It goes on exactly as the saved one would.
func Load(state []byte) (Optimizer, error) {
	var head struct {
		Algorithm Algorithm `json:"algorithm"`
	}
	if err := json.Unmarshal(state, &head); err != nil {
		return nil, err
	}
	if err := head.Algorithm.Check(); err != nil {
		return nil, err
	}
	method := methods[string(head.Algorithm)]()
	if err := json.Unmarshal(state, method); err != nil {
		return nil, err
	}
	return method, nil
}
