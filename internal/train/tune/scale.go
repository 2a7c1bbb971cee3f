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

	"vs_height_squared": 32, "vs_aggregate_height": 8, "vs_steps_squared": 8,
	"vs_row_transitions": 4, "vs_hole_depth": 4, "vs_top_gaps": 4, "vs_near_gaps": 4, "vs_garbage_gaps": 4,
	"vs_column_transitions": 2, "vs_bumpiness": 2, "vs_level_steps": 2,
	"vs_rows_with_holes": 0.5, "vs_wells_3": 0.5, "vs_any_ready": 0.5, "vs_well_inset": 0.5, "vs_over_15": 0.5,
	"combo": 0.5, "current_combo": 0.5, "held_t": 0.4, "held_i": 0.4, "back_to_back": 0.3, "wasted_t": 0.3,
	"plain_1": 0.3, "plain_2": 0.3, "plain_3": 0.3, "plain_4": 0.3,
	"spin_1": 0.3, "spin_2": 0.3, "spin_3": 0.3, "spin_mini": 0.3,
	"slot_double": 0.3, "slot_double_held": 0.3, "slot_single": 0.3, "slot_unroofed": 0.3, "slot_begun": 0.5,
}

func (s *Settings) scaleOf(feature string) float64 {
	return cmp.Or(s.Scales[feature], usualScales[feature], 1)
}

// findScales sets Scales, for the features being tuned that none of the usual sets holds.
func (s *Settings) findScales() error {
	all, err := s.Formulas.All()
	if err != nil {
		return err
	}
	for _, f := range all {
		holdsIt := func(set features.Set) bool { return slices.Contains(set.Features, f) }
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
	if !rules.IsVersus() {
		rules = board.Rules{Height: rules.Height}
	}
	deviation := train.Deviations([]*features.Feature{f}, &bot, rules, turns)[0]

	// A feature that seldom varies counts as a flag does, or less if its whole range is less.
	wholeRange := float64(max(f.Bound, 1)) / float64(f.Unit())
	least := 0.5 * min(1, wholeRange)
	scale := max(deviation/typical, least)
	return math.Exp2(math.Round(math.Log2(scale)))
}
