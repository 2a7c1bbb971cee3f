package tune

import (
	"cmp"
	"math"
	"slices"

	"stackwright/board"
	"stackwright/features"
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

func (s *Settings) reachOf(name string) float64 { return cmp.Or(s.Reach[name], reach[name], 1) }

// measureReach finds the reach of the features that no set holds, to the nearest power of two.
func (s *Settings) measureReach() error {
	const typical = 1.5 // the standard deviation of a feature such as holes
	all, err := s.Formulas.All()
	for _, f := range all {
		inASet := slices.ContainsFunc(features.Sets(), func(set features.Set) bool { return slices.Contains(set.Features, f) })
		if inASet || !slices.Contains(s.Features, f.Name) {
			continue
		}
		if s.Reach == nil {
			s.Reach = map[string]float64{}
		}
		// A feature that seldom varies counts as a flag does, or less if its whole range is less.
		least := 0.5 * min(1, float64(max(f.Bound, 1))/float64(f.Unit()))
		s.Reach[f.Name] = math.Exp2(math.Round(math.Log2(max(deviation(f, s.Rules.Height)/typical, least))))
	}
	return err
}

// deviation returns how much a feature varies between the moves of a position, in a fixed game by a plain bot.
func deviation(f *features.Feature, height int) float64 {
	const turns = 100
	bot := weights.Player{Features: []*features.Feature{features.ByName("holes"), features.ByName("landing_height")}, Low: []int16{-4, -1}}
	b, dealer, variance := board.Board{Height: height}, board.NewDealer(board.Uniform, 0), 0.0
	for range turns {
		piece, m := dealer.Next(), board.Move{}
		b.Dealt = b.Dealt.Deal(piece)
		var n, sum, squares float64
		for _, at := range piece.Placements() {
			if b.Drop(piece, at, &m) {
				value := f.Value(&m)
				n, sum, squares = n+1, sum+value, squares+value*value
			}
		}
		if best, ok := bot.Choose(&b, piece); ok {
			b, variance = best.After, variance+max(squares/n-sum*sum/(n*n), 0)/turns
		} else {
			b = board.Board{Height: height}
		}
	}
	return math.Sqrt(variance)
}

// policy returns a genome's policy, its weights scaled to unit length.
func (s *Settings) policy(genome []float64) *weights.Policy {
	n, size := len(s.Features), 0.0
	all := make([]float64, len(genome))
	for i, gene := range genome {
		if i >= n {
			gene += genome[i-n]
		}
		all[i] = gene / s.reachOf(s.Features[i%n])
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
	p := &weights.Policy{Name: s.Name, Weights: vector(all[:n]), Beam: s.Beam, Measure: s.Measure, Formulas: s.Formulas}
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
			list[i] = v[name] / largest * s.reachOf(name)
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
