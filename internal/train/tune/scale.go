package tune

import (
	"cmp"
	"math"
	"slices"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/train"
	"stackwright/weights"
)

// A feature's scale says how many times more than a typical feature it varies from move to move.
// A weight is its gene over that, so that all genes matter about alike.

// usualScales are those of the features in the usual sets. Any that is not listed has 1.
var usualScales = map[string]float64{
	"landing_squared": 8, "gaps_above_hole": 8,
	"cover_gaps": 4, "hole_depth": 4,
	"top_hole_row": 2, "well_sums": 2, "row_transitions": 2, "aggregate_height": 2, "bumpiness": 2,
	"open_well_cells": 2, "wall_well_cells": 2, "outer_heights": 2, "second_heights": 2, "third_heights": 2,
	"top4_cells": 2, "top5_cells": 2,
	"rows_with_holes": 0.5, "any_hole": 0.5,

	"cells_over_6": 4, "cells_over_10": 4,
	"middle_over_6": 2, "stack_bumpiness": 2, "left_cut_off": 2, "second_cut_off": 2,
}

func (s *Settings) scaleOf(feature string) float64 {
	return cmp.Or(s.Scales[feature], usualScales[feature], 1)
}

// findScales sets Scales, for the features being tuned that none of the usual sets holds.
// Those of versus play are observed too, since they vary with the garbage and the way to move.
func (s *Settings) findScales() error {
	all, err := s.Formulas.All()
	if err != nil {
		return err
	}
	for _, f := range all {
		holdsIt := func(set features.Set) bool { return set.Name != "versus" && slices.Contains(set.Features, f) }
		if !slices.Contains(s.Features, f.Name) || slices.ContainsFunc(features.Sets(), holdsIt) {
			continue
		}
		if s.Scales == nil {
			s.Scales = map[string]float64{}
		}
		s.Scales[f.Name] = observedScale(f, s.Rules)
	}
	return nil
}

// observedScale returns a feature's scale in a fixed game by a plain bot, to the nearest power of two.
func observedScale(f *features.Feature, rules board.Rules) float64 {
	const turns = 100
	const typical = 1.5 // the standard deviation of a feature such as holes
	bot := weights.Player{
		Features: []*features.Feature{features.ByName("holes"), features.ByName("landing_height")},
		Low:      []int16{-4, -1},
	}
	if !rules.Merges() {
		rules = board.Rules{Height: rules.Height}
	}
	deviation := train.Deviations([]*features.Feature{f}, &bot, rules, turns)[0]

	// A feature that seldom varies counts as a flag does, or less if its whole range is less.
	wholeRange := float64(max(f.Bound, 1)) / float64(f.Unit())
	least := 0.5 * min(1, wholeRange)
	scale := max(deviation/typical, least)
	return math.Exp2(math.Round(math.Log2(scale)))
}
