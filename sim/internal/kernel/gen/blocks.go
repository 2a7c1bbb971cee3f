package main

import "fmt"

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
	runs := v.countApart(span{first: 0, last: columns - 1, left: 1, walled: true}, func(i int) *node {
		return v.without(v.col(i-1), v.col(i))
	})
	rowTransitions := v.shl(v.add(runs, v.plus(v.boardHeight(), -v.bits)), 1)
	// A column has one transition at its top and two for each run of holes.
	holeRuns := v.running(func() *node {
		return v.count(each(0, columns-1, func(i int) *node { return v.without(v.shr(v.col(i), 1), v.col(i)) })...)
	}, v.add, func(i int) *node { return v.flag(v.gap(i)) })
	holes := v.running(func() *node {
		return v.sub(v.overPiece(v.add, v.height), v.count(each(0, columns-1, v.col)...))
	}, v.add, v.gap)
	eroded := v.num(0)
	if v.mode == whole {
		eroded = v.mul(v.cleared("lines"), v.cleared("eroded"))
	}
	return []*node{v.cleared("lines"), eroded, v.landing(), rowTransitions, v.plus(v.shl(holeRuns, 1), columns), holes}
}

// depthBits returns masks of the empty cells of column i by their depth, which
// is 1 + the unbroken empty cells below. The last holds the deep ones: depths
// from 8, or with one lane, where a branch costs less than a plane, from 4. The
// first three hold the bits of the depth, less what a deep cell has beyond them.
func (v *view) depthBits(i int) [4]*node {
	empty := v.not(v.col(i))
	from2 := v.and(empty, v.shl(empty, 1))
	from4 := v.and(from2, v.shl(from2, 2))
	from6 := v.and(from4, v.shl(from4, 2))
	from8 := v.and(from6, v.shl(from6, 2))
	// Adding 1 at the bottom of a run clears it: do so where it starts on an even row.
	even := v.num(0x55555555)
	odd := v.xor(v.add(empty, v.and(v.xor(empty, from2), even)), even)
	planes := [4]*node{odd, all(v.xor, from2, from4, from6), from4, from8}
	if v.lanes() == 1 {
		planes = [4]*node{odd, from2, v.num(0), from4}
	}
	for k, plane := range planes {
		if !is(plane, 0) {
			planes[k] = v.memo(fmt.Sprint("depth", k), i, plane)
		}
	}
	return planes
}

func (v *view) wellSums() []*node {
	// wells groups the well cells whose depth is in plane k. Those of
	// neighbouring columns are never in the same row.
	wells := func(k int) [][]*node {
		return v.groupApart(v.terms(neighbours, func(i int) *node {
			return v.and(v.without(v.and(v.col(i-1), v.col(i+1)), v.col(i)), v.depthBits(i)[k])
		}))
	}
	sum := func(group int) address { return v.variable("wellSum", columns, group) }
	groups, anyDeep := len(wells(0)), v.num(0)
	for g := range groups {
		var list []cells
		for m := range wells(0)[g] {
			list = append(list, cells{wells(0)[g][m], 0}, cells{wells(1)[g][m], 1}, cells{wells(2)[g][m], 2})
		}
		v.store(sum(g), v.weigh(list))
		anyDeep = v.or(anyDeep, all(v.or, wells(3)[g]...))
	}
	// A deep cell is worth 2 more, and 2 again for each 2 rows that it is deeper still.
	v.ifAny(anyDeep, func() {
		from, to := v.positions(neighbours)
		deep := func(i int) address { return v.variable("deepWells", columns, i-from) }
		for i := from; i <= to; i++ {
			v.store(deep(i), v.and(v.and(v.col(i-1), v.col(i+1)), v.depthBits(i)[3]))
		}
		v.repeat(func() *node {
			load := func(i int) *node { return v.load(deep(i)) }
			for i := from; i <= to; i++ {
				g := (i - from) % groups
				v.store(sum(g), v.add(v.load(sum(g)), v.weigh([]cells{{load(i), 1}})))
				v.store(deep(i), v.and(v.shr(load(i), 2), v.depthBits(i)[3]))
			}
			return all(v.or, each(from, to, load)...)
		})
	})
	return []*node{v.combine(neighbours, v.add, each(0, groups-1, func(g int) *node { return v.load(sum(g)) }))}
}

// covering returns the filled cells of column i that are above a hole. Adding 1
// clears the unbroken cells from the floor up, and no others.
func (v *view) covering(i int) *node { return v.and(v.col(i), v.plus(v.col(i), 1)) }

// union returns the rows in which any column has a cell of a kind that a move
// can only add to.
func (v *view) union(kind func(i int) *node) *node {
	return v.running(func() *node { return v.overPiece(v.or, kind) }, v.or, kind)
}

func (v *view) buried() []*node {
	depth := v.running(func() *node { return v.count(each(0, columns-1, v.covering)...) }, v.add, func(i int) *node {
		return v.without(v.shape(shapeCells+i), v.eq(v.covering(i), v.num(0)))
	})
	return []*node{depth, v.count(v.union(v.holes))}
}

// byStep returns f of how much higher column i+1 is than column i, within ±3.
func (v *view) byStep(i int, f func(step int) int) *node {
	step := v.max(v.min(v.sub(v.height(i+1), v.height(i)), v.num(3)), v.num(-3))
	return v.lookup(v.plus(step, 4), func(index int) int { return f(index - 4) })
}

func (v *view) diversity() []*node {
	return []*node{v.count(v.fold(pairs, v.or, func(i int) *node {
		return v.byStep(i, func(step int) int { return 1 << (step + 3) & 0b111110 })
	}))}
}

func (v *view) stack() *node {
	return v.running(func() *node { return v.overPiece(v.max, v.height) }, v.max, v.height)
}

func (v *view) profile() []*node {
	return []*node{
		v.stack(),
		v.fold(singles, v.add, v.height),
		v.fold(pairs, v.add, func(i int) *node { return v.abs(v.sub(v.height(i+1), v.height(i))) }),
	}
}

// rowCounts returns the number of filled cells in each row, as four bit planes.
func (v *view) rowCounts() (planes [4]*node) {
	at := func(k int) address { return v.variable(v.block+"rowCounts", 4, k) }
	for k := range planes {
		planes[k] = v.num(0)
	}
	added := each(0, v.width-1, v.piece)
	if v.mode == delta {
		planes = [4]*node(each(0, 3, func(k int) *node { return v.load(at(k)) }))
	} else {
		added = each(0, columns-1, v.col)
	}
	for _, carry := range added { // binary addition, in all rows at once
		for k := range planes {
			planes[k], carry = v.xor(planes[k], carry), v.and(planes[k], carry)
		}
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
	eightOrNine := v.without(planes[3], v.or(planes[1], v.union(v.holes)))
	return []*node{v.count(eightOrNine), v.count(v.and(eightOrNine, planes[0]))}
}

func (v *view) contest() []*node {
	if v.mode == base {
		return each(1, 7, func(int) *node { return v.num(0) })
	}
	// The piece has one leftmost and one rightmost cell in each row.
	touching := func(side int) *node {
		return v.overPiece(v.or, func(i int) *node { return v.and(v.piece(i), v.before(i+side)) })
	}
	resting := v.overPiece(v.add, func(i int) *node {
		return v.flag(v.and(v.piece(i), v.plus(v.shl(v.before(i), 1), 1)))
	})
	values := []*node{v.add(v.count(touching(-1), touching(1)), resting), v.overPiece(v.add, v.gap), v.add(v.row(), v.pieceHeight())}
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
