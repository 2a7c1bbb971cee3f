package tune

import (
	"math"
	"math/rand/v2"

	"stackwright/ga"
	"stackwright/internal/config"
	"stackwright/tuner/search"
	"stackwright/weights"
)

// scaleFree is the usual encoding. A policy plays alike at any scale, so its genes have unit length.
// They are the scaled weights, whitened; and then, for a policy with two vectors, how much the second differs.
type scaleFree struct{ *Settings }

func (s scaleFree) direction(genes []float64) []float64 { return genes }

func (s scaleFree) around(center []float64, spread float64) ga.Config {
	return ga.Config{Start: center, Sigma: spread / math.Sqrt(float64(len(center))), Normalize: true}
}

func (s scaleFree) first() ga.Config {
	var c ga.Config
	switch {
	case s.Start != nil:
		c = s.around(s.genes(s.Start), search.WarmShare)
	case s.Sigma != nil: // around no centre, every sigma would give the same directions
		c = s.around(s.randomDirection(), 1)
	default:
		c = s.around(make([]float64, s.Dimensions()), 1)
	}
	c.Sigma = config.Or(s.Sigma, c.Sigma)
	return c
}

func (s scaleFree) randomDirection() []float64 {
	random := rand.New(rand.NewPCG(s.Seed, 0))
	direction := make([]float64, s.Dimensions())
	for i := range direction {
		direction[i] = random.NormFloat64()
	}
	return toUnitLength(direction)
}

// policy scales the weights to unit length.
func (s scaleFree) policy(genes []float64) *weights.Policy {
	n := len(s.Features)
	scaled := s.Whitening.undo(genes)
	all := make([]float64, len(genes))
	for i, weight := range scaled {
		if i >= n { // a difference from the first vector
			weight += scaled[i-n]
		}
		all[i] = weight / s.scaleOf(s.featureOf(i))
	}
	if length(all) > 0 {
		toUnitLength(all)
	}
	return s.policyOf(all)
}

func (s scaleFree) genes(p *weights.Policy) []float64 {
	low := s.vectorGenes(p.Weights)
	if s.SwitchHeight == 0 {
		return low
	}
	differences := make([]float64, len(low))
	if p.High != nil {
		for i, gene := range s.vectorGenes(p.High) {
			differences[i] = gene - low[i]
		}
	}
	return toUnitLength(append(low, differences...))
}

func (s scaleFree) vectorGenes(vector weights.Vector) []float64 {
	// Dividing by the largest weight first keeps the squares of huge or tiny ones in range.
	largest := 0.0
	for _, weight := range vector {
		largest = max(largest, math.Abs(weight))
	}
	genes := make([]float64, len(s.Features))
	for i, name := range s.Features {
		genes[i] = vector[name] / largest * s.scaleOf(name)
	}
	return toUnitLength(s.Whitening.apply(genes))
}
