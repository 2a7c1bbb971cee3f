package train

import (
	"math"
	"slices"

	"stackwright/tuner/search"
)

// Record is a generation's row of the history.
type Record struct {
	Generation int
	Work       int64 // so far
	Height     int   // of the training board
	Estimate   bool  // some of the figures come from splitting
	// Figures has only the columns that the generation has a figure for.
	Figures map[Column]float64
	// Weights are those of the search's centre, one vector after the other, or whatever else
	// the training tracks. About names them.
	Weights []float64
}

// Column names a column of the history.
type Column string

// The columns of Figures.
const (
	// The candidates' fitness in training. The best is partly luck.
	BestFitness   Column = "best_fitness"
	UpperQuartile Column = "upper_quartile"
	MedianFitness Column = "median_fitness"
	LowerQuartile Column = "lower_quartile"
	MeanFitness   Column = "mean_fitness"
	// Diversity is the root mean square distance of the candidates from their centre.
	Diversity Column = "diversity"
	// The champion's fitness on validation seeds, in a generation that had a validation.
	ValidatedFitness Column = "validation"
	ValidatedStderr  Column = "validation_stderr"
)

// NewRecord returns the record of a generation that ended with that champion.
func NewRecord[C any](generation int, champion search.Champion[C]) Record {
	r := Record{Generation: generation, Figures: map[Column]float64{}}
	if champion.Generation == generation {
		r.Figures[ValidatedFitness] = champion.Fitness
		r.Figures[ValidatedStderr] = champion.Stderr
		r.Estimate = champion.Estimate
	}
	return r
}

// SetCandidates fills in the columns that describe a generation's candidates.
// It leaves out a fitness that is NaN, as that of a failed game is.
func (r *Record) SetCandidates(fitnesses []float64, diversity float64) {
	r.Figures[Diversity] = diversity
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(fitnesses)), math.IsNaN)
	n := len(sorted)
	if n == 0 {
		return
	}
	r.Figures[BestFitness] = sorted[n-1]
	r.Figures[UpperQuartile] = sorted[3*n/4]
	r.Figures[MedianFitness] = sorted[n/2]
	r.Figures[LowerQuartile] = sorted[n/4]
	r.Figures[MeanFitness] = search.MeanAndError(sorted).Mean
}
