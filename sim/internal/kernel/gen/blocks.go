package main

import "math/bits"

// block is a few features that share their arithmetic. A policy pays for the
// blocks that hold its features. Values are the raw ones of package features.
type block struct {
	features []string
	measure  func(*view) []*node
}

var blocks = []block{
	{[]string{"lines", "eroded_cells", "landing_height", "row_transitions", "column_transitions", "holes"}, (*view).core},
	{[]string{"well_sums"}, (*view).wellSums},
	{[]string{"hole_depth", "rows_with_holes"}, (*view).buried},
	{[]string{"diversity"}, (*view).diversity},
	{[]string{"max_height", "aggregate_height", "bumpiness"}, (*view).profile},
	{[]string{"near_complete_rows", "one_gap_rows"}, (*view).openRowCounts},
	{[]string{
		"outer_heights", "second_heights", "third_heights", "top2_cells", "top3_cells", "top4_cells", "top5_cells",
		"landing_squared",
	}, (*view).heights},
	{[]string{
		"any_hole", "hole_columns", "top_hole_row", "gaps_above_hole", "cover_rows", "cover_gaps",
	}, (*view).digging},
	{[]string{"open_well_cells", "wall_well_cells", "wells_2_deep", "wells_3_deep", "any_deep_well"}, (*view).openWells},
	{[]string{
		"no_spot_o", "no_spot_sz", "few_spots_o", "few_spots_sz", "steps_0", "steps_1", "steps_2",
		"flats", "dips", "peaks", "low_ledges", "high_ledges",
	}, (*view).surface},
	{[]string{"contact", "covered_cells", "piece_top", "clear_1", "clear_2", "clear_3", "clear_4"}, (*view).contest},
	{[]string{"spawn_cells", "spawn_approach"}, (*view).spawn},
	{[]string{
		"best_row_cells", "best_row_height", "best_row_gaps", "best_row_needs",
		"gaps_1_wide", "gaps_3_wide", "gaps_4_wide", "gaps_5_wide", "gaps_6_wide",
		"fits_i", "fits_o", "fits_t", "fits_jl", "fits_sz", "finish_i", "finish_o", "finish_t", "finish_jl", "finish_sz",
	}, (*view).firstRow},
}

// siftable is the number of blocks, from the first, that have a delta form.
var siftable = len(blocks) - 1

// firstWord returns the word that holds the first two weights of a block.
func firstWord(index int) (word int) {
	for _, b := range blocks[:index] {
		word += (len(b.features) + 1) / 2
	}
	return word
}

// weightWords is the size of a vector of weights, in whole groups of four words.
func weightWords() int { return (firstWord(len(blocks)) + 3) / 4 * 4 }

func (v *view) landing() *node { return v.add(v.shl(v.row(), 1), v.plus(v.pieceHeight(), -1)) }

func (v *view) core() []*node {
	// Between filled walls, a row has two transitions for each run of empty
	// cells. The lane's rows above the board hold one run each.
	runs := v.running(func() *node {
		starts := each(0, columns-1, func(i int) *node { return v.without(v.col(i-1), v.col(i)) })
		return v.add(v.count(v.paired(starts)...), v.plus(v.boardHeight(), -v.bits))
	}, v.add, func() *node { // each row of the piece splits a run, but for the ends of it that it touches
		return v.sub(v.pieceHeight(), v.add(v.touching(-1), v.touching(1)))
	})
	// A column has one transition at its top and two for each run of holes.
	holeRuns := v.runningByColumn(func() *node {
		return v.count(each(0, columns-1, func(i int) *node { return v.without(v.shr(v.col(i), 1), v.col(i)) })...)
	}, v.add, func(i int) *node { return v.flag(v.gap(i)) })
	holes := v.runningByColumn(func() *node {
		return v.sub(v.overPiece(v.add, v.height), v.count(each(0, columns-1, v.col)...))
	}, v.add, v.gap)
	eroded := v.num(0)
	if v.mode == whole {
		eroded = v.mul(v.cleared("lines"), v.cleared("eroded"))
	}
	return []*node{v.cleared("lines"), eroded, v.landing(), v.shl(runs, 1), v.plus(v.shl(holeRuns, 1), columns), holes}
}

// covering returns the filled cells of column i that are above a hole. Adding 1
// clears the unbroken cells from the floor up, and no others.
func (v *view) covering(i int) *node { return v.and(v.col(i), v.plus(v.col(i), 1)) }

// common measures something that several blocks need, and keeps its partial results where each of them finds them.
func (v *view) common(name string, measure func() *node) *node {
	block, folds := v.block, v.folds
	defer func() { v.block, v.folds = block, folds }()
	v.block, v.folds = name, 0
	return measure()
}

// union returns the rows in which any column has a cell of a kind that a move
// can only add to.
func (v *view) union(kind func(i int) *node) *node {
	return v.runningByColumn(func() *node { return v.overPiece(v.or, kind) }, v.or, kind)
}

func (v *view) holeRows() *node {
	return v.common("holeRows", func() *node { return v.union(v.holes) })
}

func (v *view) buried() []*node {
	depth := v.runningByColumn(func() *node { return v.count(each(0, columns-1, v.covering)...) }, v.add, func(i int) *node {
		return v.without(v.num(bits.OnesCount(uint(v.rows(i)))), v.eq(v.holes(i), v.num(0)))
	})
	return []*node{depth, v.count(v.holeRows())}
}

// byStep returns f of how much higher column i+1 is than column i, within ±3.
func (v *view) byStep(i int, f func(step int) int) *node {
	return v.lookup(v.min(v.max(v.plus(v.step(i), 4), v.num(1)), v.num(7)), func(index int) int { return f(index - 4) })
}

// diversity has a bit for each of the steps from -2 to 2. Any other, as to a wall, is 0 or at least 6 once it has 3 added and no sign.
func (v *view) diversity() []*node {
	steps := v.fold(span{first: 0, last: columns - 2, right: 1, walled: true}, v.or, func(i int) *node {
		return v.lookupByte(v.apply(opMinUnsigned, v.plus(v.step(i), 3), v.num(6)), func(index int) int { return 1 << (index - 1) & 0b11111 })
	})
	return []*node{v.add(v.lookupTiny(v.nibble(steps, 0), func(n int) int { return bits.OnesCount(uint(n)) }), v.shr(steps, 4))}
}

func (v *view) stack() *node {
	return v.common("stack", func() *node {
		return v.running(func() *node { return v.overPiece(v.max, v.height) }, v.max, func() *node { return v.add(v.row(), v.pieceHeight()) })
	})
}

func (v *view) profile() []*node {
	return []*node{
		v.stack(),
		v.fold(singles, v.add, v.height),
		v.fold(pairs, v.add, func(i int) *node { return v.abs(v.step(i)) }),
	}
}

// rowCounts returns the number of filled cells in each row, as four bit planes.
func (v *view) rowCounts() (planes [4]*node) {
	at := func(k int) address { return v.variable("rowCounts", 4, k) }
	for k := range planes {
		planes[k] = v.num(0)
	}
	add := func(carry *node, from int) { // binary addition, in all rows at once
		for k := from; k < len(planes); k++ {
			planes[k], carry = v.xor(planes[k], carry), v.and(planes[k], carry)
		}
	}
	if v.mode == delta {
		planes = [4]*node(each(0, 3, func(k int) *node { return v.load(at(k)) }))
		var own [3]int // the same planes, of the shape
		for i := range v.width {
			for k, carry := 0, v.rows(i); carry != 0; k++ {
				own[k], carry = own[k]^carry, own[k]&carry
			}
		}
		for k, rows := range own {
			add(v.landed(rows), k)
		}
		return planes
	}
	for i := range columns {
		add(v.col(i), 0)
	}
	for k := range planes {
		if v.mode == base {
			v.store(at(k), planes[k])
		}
	}
	return planes
}

func (v *view) openRowCounts() []*node {
	planes := v.rowCounts()
	eightOrNine := v.without(planes[3], v.or(planes[1], v.holeRows()))
	return []*node{v.count(eightOrNine), v.count(v.and(eightOrNine, planes[0]))}
}

func (v *view) contest() []*node {
	if v.mode == base {
		return each(1, 7, func(int) *node { return v.num(0) })
	}
	resting := v.overPiece(v.add, func(i int) *node {
		return v.flag(v.and(v.piece(i), v.plus(v.shl(v.before(i), 1), 1)))
	})
	values := []*node{all(v.add, v.touching(-1), v.touching(1), resting), v.overPiece(v.add, v.gap), v.add(v.row(), v.pieceHeight())}
	return append(values, each(1, 4, func(rows int) *node {
		if v.mode == delta {
			return v.num(0)
		}
		return v.flag(v.eq(v.cleared("lines"), v.num(rows)))
	})...)
}

func (v *view) spawn() []*node {
	area := func(rows int) *node {
		return v.fold(singles, v.add, func(i int) *node {
			inTop := func(rows, first, last int) *node {
				return v.only(i, v.excess(v.height(i), v.excess(v.boardHeight(), v.num(rows))), func(x int) bool { return x >= first && x <= last })
			}
			return v.add(inTop(rows, 3, 5), inTop(rows-1, 6, 6))
		})
	}
	return []*node{area(2), area(5)}
}
