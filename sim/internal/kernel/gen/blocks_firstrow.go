package main

import "stackwright/board"

// bestRowMasks describe the lowest row without a hole. Unlike other masks, they have a bit for each column.
type bestRowMasks struct {
	gaps       *node // the columns that are empty in the row
	low1, low2 *node // those that are empty from 1 row above it, and from 2
	// Element k of these marks the leftmost column of each gap of that width.
	atLeast, exactly []*node
}

// firstRow is the block for the judge's goal. A change to one column can alter any of its masks,
// so it has no delta form.
func (v *view) firstRow() []*node {
	// Adding 1 clears the unbroken rows with holes from the floor up. The best row is the one after those.
	holeRows := v.overPiece(v.or, v.holes)
	row := v.length(v.without(holeRows, v.plus(holeRows, 1)))
	v.findLowColumns(row)
	m := v.bestRowMasks()
	fits := v.fits(v.fittedGaps(m))
	gapCount := v.count(m.atLeast[1])
	values := []*node{
		v.sub(v.num(columns), v.count(m.gaps)),
		row,
		gapCount,
		v.count(m.atLeast[1], m.atLeast[4], m.atLeast[7], m.atLeast[10]), // a piece for each 3 cells of a gap
	}
	for _, width := range []int{1, 3, 4, 5, 6} {
		values = append(values, v.count(m.exactly[width]))
	}
	values = append(values, fits...)
	for _, fit := range fits { // a piece that fits the only gap finishes the row
		values = append(values, v.and(fit, v.eq(gapCount, v.num(1))))
	}
	return values
}

// lowColumns holds the columns that reach at most that far above the best row's floor, up to 2.
func (v *view) lowColumns(rise int) address { return v.variable("lowColumns", 3, rise) }

func (v *view) findLowColumns(row *node) {
	for rise := range 3 {
		v.store(v.lowColumns(rise), v.overPiece(v.or, func(i int) *node {
			return v.without(v.num(1<<i), v.gt(v.height(i), v.plus(row, rise)))
		}))
	}
}

func (v *view) bestRowMasks() bestRowMasks {
	m := bestRowMasks{gaps: v.load(v.lowColumns(0)), low1: v.load(v.lowColumns(1)), low2: v.load(v.lowColumns(2))}
	starts := v.without(m.gaps, v.shl(m.gaps, 1))
	m.atLeast = []*node{nil, starts}
	m.exactly = []*node{nil}
	for k := 1; k < columns; k++ {
		wider := v.and(m.atLeast[k], v.shr(m.gaps, k))
		m.atLeast = append(m.atLeast, wider)
		m.exactly = append(m.exactly, v.xor(m.atLeast[k], wider))
	}
	return m
}

// fittedGaps marks, for each piece, the gaps that are its bottom row.
// The rest of the piece must clear the columns beside the gap.
func (v *view) fittedGaps(m bestRowMasks) [board.Pieces]*node {
	// These give each column the bit of the column n to its left, or to its right.
	type side func(mask *node, n int) *node
	left := side(v.shl)
	right := side(v.shr)
	one, two := m.exactly[1], m.exactly[2]

	// hook is J or L. In a gap of 1 it stands with its foot over one side, or lies with its arm over the other.
	hook := func(foot, arm side) *node {
		room := v.or(foot(m.low2, 1), v.and(arm(m.low1, 1), arm(m.low1, 2)))
		return all(v.or, two, m.exactly[3], v.and(one, room))
	}
	return [...]*node{
		board.I: v.or(one, m.exactly[4]),
		board.J: hook(right, left),
		board.L: hook(left, right),
		board.O: two,
		board.S: v.or(v.and(one, left(m.low1, 1)), v.and(two, right(m.low1, 2))),
		board.T: v.or(m.exactly[3], v.and(one, v.or(left(m.low1, 1), right(m.low1, 1)))),
		board.Z: v.or(v.and(one, right(m.low1, 1)), v.and(two, left(m.low1, 1))),
	}
}

// fits counts the gaps of I, of O, of T, of J and L, and of S and Z.
func (v *view) fits(gaps [board.Pieces]*node) []*node {
	return []*node{
		v.count(gaps[board.I]),
		v.count(gaps[board.O]),
		v.count(gaps[board.T]),
		v.count(gaps[board.J], gaps[board.L]),
		v.count(gaps[board.S], gaps[board.Z]),
	}
}
