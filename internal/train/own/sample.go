package own

import (
	"cmp"
	"math"
	"slices"

	"stackwright/tuner/search"
)

// sample is one player's fitness on each seed. It is a search.Sample.
type sample struct {
	// In fitnesses, a failed game counts as the worst that anyone scored.
	fitnesses []float64
	// mean is NaN if every game failed, which ranks last.
	mean float64
	// merit is what it is ranked by: the mean, perhaps rounded; see roundMerits.
	merit float64
}

// least returns the least of a bound and of those fitnesses that are not NaN.
func least(fitnesses []float64, bound float64) float64 {
	for _, fitness := range fitnesses {
		if fitness < bound {
			bound = fitness
		}
	}
	return bound
}

// newSamples returns those of several players. A failed game is NaN, and counts as worst.
func newSamples(fitnesses [][]float64, worst float64) (samples []sample) {
	for _, games := range fitnesses {
		s := sample{fitnesses: slices.Clone(games), mean: math.NaN()}
		failed := 0
		for i, fitness := range games {
			if math.IsNaN(fitness) {
				s.fitnesses[i] = worst
				failed++
			}
		}
		if failed < len(games) {
			s.mean = search.Mean(s.fitnesses)
		}
		s.merit = s.mean
		samples = append(samples, s)
	}
	return samples
}

func (s sample) Merit() float64 { return s.merit }

func (s sample) beats(other sample) bool { return cmp.Less(other.merit, s.merit) }

func (s sample) alwaysFailed() bool { return math.IsNaN(s.mean) }

// isConstant reports whether all games had the same fitness.
func (s sample) isConstant() bool { return slices.Min(s.fitnesses) == slices.Max(s.fitnesses) }
