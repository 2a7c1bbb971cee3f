package tune

import (
	"cmp"
	"math"

	"stackwright/ga"
	"stackwright/tuner/search"
	"stackwright/weights"
)

// bounded is the encoding of a search with fixed weights or ranges.
// Those set the scale, so nothing is scaled to unit length.
type bounded struct {
	*Settings
	space search.Space
}

func (s *Settings) newBounded() bounded {
	names := s.weightNames()
	start := map[string]float64{}
	share := 1.0
	if s.Start != nil {
		list := s.flatten(s.Start)
		factor := s.fittingFactor(names, list)
		for i, name := range names {
			start[name] = factor * list[i]
		}
		share = search.WarmShare
	}
	// A free weight is expected to matter about as much as those whose size is known.
	influence := s.typicalInfluence(names, start)
	usualStep := func(i int) float64 { return share * influence / s.scaleOf(s.featureOf(i)) }
	return bounded{Settings: s, space: s.Space(names, start, usualStep)}
}

// typicalInfluence returns the root mean square of weight times scale, over the weights whose size is known; or 1.
func (s *Settings) typicalInfluence(names []string, start map[string]float64) float64 {
	var squares, known float64
	for i, name := range names {
		// The first of these that is not 0. The last is for a range that has 0 in its middle.
		bounds := s.Range[name]
		size := cmp.Or(s.Fix[name], start[name], bounds.Middle(), bounds[1]/2)
		if size == 0 || math.Abs(size) >= search.Open/4 {
			continue
		}
		influence := size * s.scaleOf(s.featureOf(i))
		squares += influence * influence
		known++
	}
	return cmp.Or(math.Sqrt(squares/max(known, 1)), 1)
}

// fittingFactor returns the positive factor that brings the start, which plays alike at any scale,
// nearest to the fixed values and to the middle of the ranges that it misses. That is a fit by least squares.
func (s *Settings) fittingFactor(names []string, start []float64) float64 {
	var products, squares float64
	for i, name := range names {
		target := s.Fix[name]
		bounds, ranged := s.Range[name]
		if ranged && (start[i] < bounds[0] || start[i] > bounds[1]) {
			target = bounds.Middle()
		}
		if target*start[i] > 0 { // no positive factor mends a sign
			products += target * start[i]
			squares += start[i] * start[i]
		}
	}
	if squares == 0 {
		return 1
	}
	return products / squares
}

func (b bounded) policy(genes []float64) *weights.Policy { return b.policyOf(b.space.Weights(genes)) }

func (b bounded) genes(p *weights.Policy) []float64 { return b.space.Genes(b.flatten(p)) }

func (b bounded) direction(genes []float64) []float64 {
	list := b.space.Weights(genes)
	for i := range list {
		list[i] *= b.scaleOf(b.featureOf(i))
	}
	return toUnitLength(list)
}

func (b bounded) first() ga.Config {
	return ga.Config{Start: b.space.Start(), Sigma: 1, Reach: b.space.Reach()}
}

func (b bounded) around(center []float64, spread float64) ga.Config {
	if b.Start != nil { // its steps are a warm start's already
		spread /= search.WarmShare
	}
	return ga.Config{Start: center, Sigma: spread}
}
