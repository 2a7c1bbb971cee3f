package tune

import (
	"math"

	"stackwright/tuner/search"
)

// Pool is the weighted mean of one policy's validations. Its zero value is empty.
//
// Whole games count by their number. An estimate is lines over deaths, so it is
// its inverse, the rate of deaths, that is averaged, by the pieces played.
type Pool struct {
	Height   int     `json:"height"`
	Estimate bool    `json:"estimate,omitempty"`
	Weight   float64 `json:"weight"`
	Sum      float64 `json:"sum"`      // of the figures, each times its weight
	Variance float64 `json:"variance"` // of Sum
}

// with returns the pool with one more sample. If that is of another board or method, the pool begins anew.
func (p Pool) with(s sample) Pool {
	isEstimate := s.score.Estimate && s.score.Mean > 0
	if p.Height != s.rules.Height || p.Estimate != isEstimate {
		p = Pool{Height: s.rules.Height, Estimate: isEstimate}
	}
	figure := s.fitness()
	weight := float64(max(s.score.Games, 1))
	if isEstimate {
		figure = inverse(figure)
		weight = float64(s.score.Pieces)
	}
	weightedError := weight * figure.Stderr
	p.Weight += weight
	p.Sum += weight * figure.Mean
	p.Variance += weightedError * weightedError
	return p
}

// fitness returns the pooled figure. The pool must not be empty.
func (p Pool) fitness() search.Figure {
	figure := search.Figure{Mean: p.Sum / p.Weight, Stderr: math.Sqrt(p.Variance) / p.Weight}
	if p.Estimate {
		return inverse(figure)
	}
	return figure
}

// isAbove reports whether the pool is of the sample's board, and has the higher fitness.
func (p Pool) isAbove(s sample) bool {
	return p.Height == s.rules.Height && p.fitness().Mean > s.fitness().Mean
}

// inverse returns 1 over a figure, which has the same relative error.
func inverse(f search.Figure) search.Figure {
	return search.Figure{Mean: 1 / f.Mean, Stderr: f.Stderr / f.Mean / f.Mean}
}
