// Package features is the table of board features that a policy can weigh.
//
// Every file but names.go is copied into baked bots, so they use the standard
// library alone and nothing newer than Go 1.18.
package features

import (
	"strings"

	"stackwright/board"
)

// Feature is one measure of a move.
type Feature struct {
	Name       string
	Definition string
	// Raw measures a move as a whole number from 0 to Bound.
	Raw   func(*board.Move) int
	Bound int
	// Shift says that Raw is the feature's value times 2^Shift.
	Shift int
}

// OfMove reports whether the feature is about the piece or its clear, and not
// about the board. A search adds up such a feature over all the moves of a sequence.
func (f *Feature) OfMove() bool {
	return ByName(f.Name) == f && strings.Contains(" lines landing_height landing_squared eroded_cells contact covered_cells piece_top clear_1 clear_2 clear_3 clear_4 ", " "+f.Name+" ")
}

// Value measures a move in the feature's own unit.
func (f *Feature) Value(m *board.Move) float64 {
	return float64(f.Raw(m)) / float64(int(1)<<f.Shift)
}

// All returns every feature. The features are shared and must not be changed.
func All() []*Feature { return append([]*Feature(nil), table...) }

// ByName returns the feature with exactly this name, or nil.
func ByName(name string) *Feature {
	for _, f := range table {
		if f.Name == name {
			return f
		}
	}
	return nil
}

const (
	tallest  = board.MaxHeight
	allCells = board.Width * tallest
)

var table = []*Feature{
	{"lines", "rows cleared by this move", linesCleared, 4, 0},
	{"landing_height", "the piece's bottom row + (its height - 1) / 2, before clearing", landingHeight, 2 * tallest, 1},
	{"eroded_cells", "rows cleared x cells of this piece in them", erodedCells, 16, 0},
	{"row_transitions", "filled/empty changes along every row; walls are filled", rowTransitions, allCells, 0},
	{"column_transitions", "filled/empty changes up every column; the floor is filled, the sky empty", columnTransitions, allCells + board.Width, 0},
	{"holes", "empty cells with a filled cell anywhere above", holeCount, allCells, 0},
	{"well_sums", "for each empty cell with both sides filled: 1 + the unbroken empty cells below it", wellSums, allCells * (tallest + 1) / 4, 0},
	{"hole_depth", "filled cells with an empty cell somewhere below", holeDepth, allCells, 0},
	{"rows_with_holes", "rows that contain a hole", rowsWithHoles, tallest, 0},
	{"diversity", "how many of -2..2 occur as the height difference of neighbouring columns", diversity, 5, 0},
	{"max_height", "the greatest column height", maxHeight, tallest, 0},
	{"aggregate_height", "the sum of column heights", aggregateHeight, allCells, 0},
	{"bumpiness", "the sum of absolute height differences of neighbouring columns", bumpiness, allCells, 0},
	{"near_complete_rows", "rows with one or two empty cells, none of them a hole", rowsMissing(2), tallest, 0},

	{"one_gap_rows", "rows with one empty cell, which is not a hole", rowsMissing(1), tallest, 0},
	{"outer_heights", "the heights of columns 1 and 10", heightPair(0), 2 * tallest, 0},
	{"second_heights", "the heights of columns 2 and 9", heightPair(1), 2 * tallest, 0},
	{"third_heights", "the heights of columns 3 and 8", heightPair(2), 2 * tallest, 0},
	{"top2_cells", "cells under the surface in the board's top 2 rows", topCells(2), 20, 0},
	{"top3_cells", "cells under the surface in the board's top 3 rows", topCells(3), 30, 0},
	{"top4_cells", "cells under the surface in the board's top 4 rows", topCells(4), 40, 0},
	{"top5_cells", "cells under the surface in the board's top 5 rows", topCells(5), 50, 0},
	{"landing_squared", "landing_height squared", landingSquared, 4 * tallest * tallest, 2},
	{"any_hole", "1 if there is a hole", anyHole, 1, 0},
	{"hole_columns", "columns that contain a hole", holeColumns, board.Width, 0},
	{"top_hole_row", "the row of the highest hole, from 1; 0 without holes", topHoleRow, tallest, 0},
	{"gaps_above_hole", "empty cells in the rows from above the highest hole to the top of the stack", gapsAboveHole, allCells, 0},
	{"cover_rows", "rows that hold a filled cell above a hole", coverRows, tallest, 0},
	{"cover_gaps", "empty cells in the rows that hold a filled cell above a hole", coverGaps, allCells, 0},
	{"open_well_cells", "the sum of how far each column lies below both neighbours; walls are tall", openWellCells, allCells, 0},
	{"wall_well_cells", "open_well_cells in columns 1 and 10", wallWellCells, 2 * tallest, 0},
	{"wells_2_deep", "columns 2 or more below both neighbours", wellsOf(2), 5, 0},
	{"wells_3_deep", "columns 3 or more below both neighbours", wellsOf(3), 5, 0},
	{"any_deep_well", "1 if a column is 3 or more below both neighbours", anyDeepWell, 1, 0},
	{"no_spot_o", "1 if O has no placement that leaves no gap under it", shortOfSpots(1, board.O), 1, 0},
	{"no_spot_sz", "how many of S and Z have no placement that leaves no gap under it", shortOfSpots(1, board.S, board.Z), 2, 0},
	{"few_spots_o", "1 if O has fewer than two placements that leave no gap under it", shortOfSpots(2, board.O), 1, 0},
	{"few_spots_sz", "how many of S and Z have fewer than two placements that leave no gap under it", shortOfSpots(2, board.S, board.Z), 2, 0},
	{"steps_0", "neighbouring columns of equal height", stepsOf(0), 9, 0},
	{"steps_1", "neighbouring columns that differ by 1", stepsOf(1), 9, 0},
	{"steps_2", "neighbouring columns that differ by 2", stepsOf(2), 9, 0},
	{"flats", "runs of three columns of equal height", triples(isFlat), 8, 0},
	{"dips", "inner columns lower than both neighbours", triples(isDip), 4, 0},
	{"peaks", "inner columns higher than both neighbours", triples(isPeak), 4, 0},
	{"low_ledges", "two level columns beside one that is 1 higher", triples(isLowLedge), 8, 0},
	{"high_ledges", "two level columns beside one that is 1 lower", triples(isHighLedge), 8, 0},

	{"contact", "edges of the piece that touch a wall, the floor or a filled cell, before clearing", contact, 10, 0},
	{"covered_cells", "empty cells that the piece newly covers, before clearing", coveredCells, 3 * tallest, 0},
	{"piece_top", "the height of the piece's top, before clearing", pieceTop, tallest, 0},
	{"clear_1", "1 if this move clears exactly 1 row", clearsExactly(1), 1, 0},
	{"clear_2", "1 if this move clears exactly 2 rows", clearsExactly(2), 1, 0},
	{"clear_3", "1 if this move clears exactly 3 rows", clearsExactly(3), 1, 0},
	{"clear_4", "1 if this move clears 4 rows", clearsExactly(4), 1, 0},

	{"best_row_cells", "filled cells in the best row: the lowest, and so fullest, row without a hole", bestRowCells, board.Width, 0},
	{"best_row_height", "the best row's number, from 0 at the floor", bestRow, tallest, 0},
	{"best_row_gaps", "gaps, that is runs of empty cells, in the best row", bestRowGaps, 5, 0},
	{"best_row_needs", "pieces that the best row needs if each fills up to 3 cells of one gap", bestRowNeeds, 5, 0},
	{"gaps_1_wide", "gaps of exactly 1 cell in the best row", gapsOfWidth(1), 5, 0},
	{"gaps_3_wide", "gaps of exactly 3 cells in the best row", gapsOfWidth(3), 2, 0},
	{"gaps_4_wide", "gaps of exactly 4 cells in the best row", gapsOfWidth(4), 2, 0},
	{"gaps_5_wide", "gaps of exactly 5 cells in the best row", gapsOfWidth(5), 1, 0},
	{"gaps_6_wide", "gaps of exactly 6 cells in the best row", gapsOfWidth(6), 1, 0},
	{"fits_i", "gaps in the best row that I fits: its bottom row is the gap, and it clears the columns beside", fits(board.I), 5, 0},
	{"fits_o", "gaps in the best row that O fits, which are those of 2 cells", fits(board.O), 3, 0},
	{"fits_t", "gaps in the best row that T fits", fits(board.T), 5, 0},
	{"fits_jl", "gaps in the best row that J fits, plus those that L fits", fits(board.J, board.L), 10, 0},
	{"fits_sz", "gaps in the best row that S fits, plus those that Z fits", fits(board.S, board.Z), 10, 0},
	{"finish_i", "fits_i if the best row has one gap, else 0", finishes(board.I), 1, 0},
	{"finish_o", "fits_o if the best row has one gap, else 0", finishes(board.O), 1, 0},
	{"finish_t", "fits_t if the best row has one gap, else 0", finishes(board.T), 1, 0},
	{"finish_jl", "fits_jl if the best row has one gap, else 0", finishes(board.J, board.L), 2, 0},
	{"finish_sz", "fits_sz if the best row has one gap, else 0", finishes(board.S, board.Z), 2, 0},

	{"spawn_cells", "cells under the surface where pieces appear: columns 4 to 6 of the top 2 rows, and column 7 of the top row", spawnCells(2), 7, 0},
	{"spawn_approach", "spawn_cells for an area that reaches 3 rows lower", spawnCells(5), 19, 0},
}
