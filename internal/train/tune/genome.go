package tune

import (
	"cmp"
	"math"

	"stackwright/weights"
)

// A genome is the optimiser's form of a policy: a gene for each feature, then
// for a policy with two vectors a gene for how much the second one differs.

// reach says how many times more than a typical feature one varies from move to
// move. A weight is its gene over this, so that all genes matter about alike.
var reach = map[string]float64{
	"landing_squared": 8, "gaps_above_hole": 8, "cover_gaps": 4, "hole_depth": 4, "top_hole_row": 2,
	"well_sums": 2, "row_transitions": 2, "aggregate_height": 2, "bumpiness": 2, "open_well_cells": 2, "wall_well_cells": 2,
	"outer_heights": 2, "second_heights": 2, "third_heights": 2, "top4_cells": 2, "top5_cells": 2,
	"rows_with_holes": 0.5, "any_hole": 0.5,
}

// policy returns a genome's policy, its weights scaled to unit length.
func (s *Settings) policy(genome []float64) *weights.Policy {
	n, size := len(s.Features), 0.0
	all := make([]float64, len(genome))
	for i, gene := range genome {
		if i >= n {
			gene += genome[i-n]
		}
		all[i] = gene / cmp.Or(reach[s.Features[i%n]], 1)
		size += all[i] * all[i]
	}
	vector := func(values []float64) weights.Vector {
		v, zero := weights.Vector{}, true
		for i, name := range s.Features {
			v[name] = values[i] / cmp.Or(math.Sqrt(size), 1)
			zero = zero && values[i] == 0
		}
		if zero { // no policy at all; any one will do
			v[s.Features[0]] = -1
		}
		return v
	}
	p := &weights.Policy{Name: s.Name, Weights: vector(all[:n]), Beam: s.Beam, Measure: s.Measure}
	if s.SwitchHeight > 0 {
		p.High, p.SwitchHeight = vector(all[n:]), s.SwitchHeight
	}
	return p
}

// genome returns the genome, of unit length, that plays as p does.
func (s *Settings) genome(p *weights.Policy) []float64 {
	genes := func(v weights.Vector) []float64 {
		list, largest := make([]float64, len(s.Features)), 0.0
		for _, w := range v {
			largest = max(largest, math.Abs(w))
		}
		for i, name := range s.Features {
			list[i] = v[name] / largest * cmp.Or(reach[name], 1)
		}
		return unit(list)
	}
	genome := genes(p.Weights)
	if s.SwitchHeight == 0 {
		return genome
	}
	shift := make([]float64, len(genome))
	if p.High != nil {
		for i, gene := range genes(p.High) {
			shift[i] = gene - genome[i]
		}
	}
	return unit(append(genome, shift...))
}

func unit(x []float64) []float64 {
	size := distance(x, make([]float64, len(x)))
	for i := range x {
		x[i] /= size
	}
	return x
}

func distance(x, y []float64) (sum float64) {
	for i := range x {
		sum += (x[i] - y[i]) * (x[i] - y[i])
	}
	return math.Sqrt(sum)
}

func players(policies ...*weights.Policy) ([]*weights.Player, error) {
	list := make([]*weights.Player, len(policies))
	for i, p := range policies {
		var err error
		if list[i], err = p.Player(); err != nil {
			return nil, err
		}
	}
	return list, nil
}
