package main

// block is a few features that share their arithmetic. A player pays for the blocks that hold its features.
// The values are the raw ones of package features, whose builtin.txt defines each in words and by a formula.
type block struct {
	compute  func(*view) []*node // gives the values, in the order of the names
	features []string
}

var blocks = []block{
	{compute: (*view).core, features: []string{
		"lines", "eroded_cells", "landing_height", "row_transitions", "column_transitions", "holes",
	}},
	{compute: (*view).wellSums, features: []string{"well_sums"}},

	// These are the joint blocks: see jointBit.
	{compute: (*view).buried, features: []string{"hole_depth", "rows_with_holes"}},
	{compute: (*view).diversity, features: []string{"diversity"}},
	{compute: (*view).profile, features: []string{"max_height", "aggregate_height", "bumpiness"}},
	{compute: (*view).openRowCounts, features: []string{"near_complete_rows", "one_gap_rows"}},
	{compute: (*view).heights, features: []string{
		"outer_heights", "second_heights", "third_heights", "top2_cells", "top3_cells", "top4_cells", "top5_cells",
		"landing_squared",
	}},
	{compute: (*view).digging, features: []string{
		"any_hole", "hole_columns", "top_hole_row", "gaps_above_hole", "cover_rows", "cover_gaps",
	}},
	{compute: (*view).openWells, features: []string{
		"open_well_cells", "wall_well_cells", "wells_2_deep", "wells_3_deep", "any_deep_well",
	}},
	{compute: (*view).surface, features: []string{
		"no_spot_o", "no_spot_sz", "few_spots_o", "few_spots_sz", "steps_0", "steps_1", "steps_2",
		"flats", "dips", "peaks", "low_ledges", "high_ledges",
	}},

	{compute: (*view).contest, features: []string{
		"contact", "covered_cells", "piece_top", "clear_1", "clear_2", "clear_3", "clear_4",
	}},
	{compute: (*view).spawn, features: []string{"spawn_cells", "spawn_approach"}},

	// The last three have no delta form.
	{compute: (*view).firstRow, features: []string{
		"best_row_cells", "best_row_height", "best_row_gaps", "best_row_needs",
		"gaps_1_wide", "gaps_3_wide", "gaps_4_wide", "gaps_5_wide", "gaps_6_wide",
		"fits_i", "fits_o", "fits_t", "fits_jl", "fits_sz",
		"finish_i", "finish_o", "finish_t", "finish_jl", "finish_sz",
	}},
	{compute: (*view).versus, features: []string{
		"slot_double", "slot_double_held", "slot_single", "slot_unroofed", "slot_begun",
		"vs_height_squared", "vs_over_10", "vs_over_15", "vs_aggregate_height",
		"vs_row_transitions", "vs_column_transitions", "vs_holes", "vs_rows_with_holes", "vs_hole_depth",
		"vs_tuck_holes", "vs_top_gaps", "vs_near_gaps", "vs_garbage_gaps",
		"vs_ready_rows", "vs_any_ready", "vs_well_inset", "vs_well_floor",
		"vs_bumpiness", "vs_steps_squared", "vs_level_steps", "vs_wells_3",
	}},
	{compute: (*view).bag, features: []string{
		"bag_fits", "bag_finishes", "bag_sure_finish", "bag_late_finishes", "bag_two_gaps_least", "bag_two_gaps",
		"bag_wide_gap", "bag_stuck_gaps", "bag_i_wide", "bag_threes_wide", "bag_early_gaps", "bag_late_cells",
	}},
}

// siftable is the number of blocks, from the first, that have a delta form.
var siftable = len(blocks) - 3

// compute returns the values of a block's features.
func (v *view) compute(b block) []*node {
	v.nameTotals(b.features[0])
	values := b.compute(v)
	if len(values) != len(b.features) {
		panic(b.features[0] + ": the block's names and values differ in number")
	}
	return values
}

// firstWord returns the word that holds the first two weights of a block.
func firstWord(index int) (word int) {
	for _, b := range blocks[:index] {
		word += (len(b.features) + 1) / 2
	}
	return word
}

// weightWords is the size of a vector of weights, rounded up to whole groups.
func weightWords() int { return (firstWord(len(blocks)) + groupWords - 1) / groupWords * groupWords }
