package ga

import (
	"fmt"
	"math"
	"slices"
)

// Random is random search, the baseline that any optimiser should beat.
const Random Algorithm = "random"

func init() { Register(Random, func() Method { return &randomSearch{} }) }

// randomSearch learns nothing: it draws every generation as it drew the first. Its Mean is the best candidate so far.
type randomSearch struct {
	Base
	First firstDistribution `json:"first"`
	// Record is the fitness of that candidate.
	Record float64 `json:"record"`
}

func (r *randomSearch) Start(c Config) (err error) {
	r.Base = NewBase(c)
	r.Record = -math.MaxFloat64 // JSON has no infinity
	r.First, err = newFirstDistribution(c)
	return err
}

// Widen does nothing, since the draws must not depend on what has been seen.
func (r *randomSearch) Widen(float64) {}

func (r *randomSearch) Ask() [][]float64 {
	r.Asked = r.First.generation(&r.Base)
	return r.Asked
}

func (r *randomSearch) Tell(fitness []float64) {
	best := r.Ranking(fitness)[0]
	if fitness[best] > r.Record {
		r.Mean = r.Asked[best]
		r.Record = min(fitness[best], math.MaxFloat64)
	}
	r.Asked = nil
}

// firstDistribution is where a textbook algorithm draws its first candidates from. Its fields are as in Config.
type firstDistribution struct {
	Start []float64 `json:"start"`
	Sigma float64   `json:"sigma"`
	Reach []float64 `json:"reach,omitempty"`
}

func newFirstDistribution(c Config) (firstDistribution, error) {
	isUnsound := func(reach float64) bool { return !(reach >= 0 && reach <= maxSigma) }
	if len(c.Reach) > 0 && (len(c.Reach) != len(c.Start) || slices.ContainsFunc(c.Reach, isUnsound)) {
		return firstDistribution{}, fmt.Errorf("reach needs a number from 0 to %g for each coordinate", maxSigma)
	}
	return firstDistribution{Start: slices.Clone(c.Start), Sigma: c.Sigma, Reach: slices.Clone(c.Reach)}, nil
}

// generation draws a search's candidates, each independent of the others.
func (d firstDistribution) generation(b *Base) [][]float64 {
	random := b.Rand()
	candidates := make([][]float64, b.Size)
	for k := range candidates {
		x := slices.Clone(d.Start)
		for i := range x {
			if len(d.Reach) > 0 && d.Reach[i] > 0 {
				x[i] += d.Reach[i] * (2*random.Float64() - 1)
			} else {
				x[i] += d.Sigma * random.NormFloat64()
			}
		}
		candidates[k] = b.Project(x)
	}
	return candidates
}
