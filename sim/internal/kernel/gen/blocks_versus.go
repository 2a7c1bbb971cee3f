package main

import "stackwright/board"

// versus is the block of the set "versus". It finds the T slots, and measures the rest on the board that
// a T-spin double would leave. A piece in one column can make or spoil a slot, so it has no delta form.
func (v *view) versus() []*node {
	slots := v.slots()
	v.playDouble(slots.double)
	field := *v
	field.boardName = fieldName

	// Each part ends its run, so that it has all the registers to itself.
	var values []address
	keep := func(part []*node) {
		for _, value := range part {
			at := v.variable("versus", mostVersusValues, len(values))
			v.store(at, value)
			values = append(values, at)
		}
		v.flush(nil)
	}
	keep(v.slotFlags(slots))
	keep(field.heightsAndHoles())
	keep(field.coverGaps())
	keep(field.wellAndStack())
	return v.loadWords(values)
}

const (
	// fieldName is the boardName of the board after any T-spin double.
	fieldName = "field"
	// mostVersusValues is the room for the block's values in the frame.
	mostVersusValues = 32
)

// tSlots are masks of the rows in which a T's stem would lie, for each kind of slot. See the features slot_*.
type tSlots struct {
	double, clearing, unroofed, begun *node
	nines                             *node // the rows with nine filled cells
}

func (v *view) slots() tSlots {
	zero := v.num(0)
	roofed := zero
	unroofed := zero
	begun := zero
	// These look at the row of the arms, and the one above it, from the row of the stem.
	armCovered := func(i int) *node { return v.shr(v.surfaceOf(i), 1) }
	armRoofed := func(i int) *node { return v.without(v.shr(v.col(i), 2), v.shr(v.col(i), 1)) }
	for i := 1; i < columns-1; i++ {
		stem := v.without(v.and(v.col(i-1), v.col(i+1)), v.surfaceOf(i))
		openLeft := v.without(stem, armCovered(i-1))
		openRight := v.without(stem, armCovered(i+1))
		roofed = all(v.or, roofed, v.and(openLeft, armRoofed(i+1)), v.and(openRight, armRoofed(i-1)))
		unroofed = v.or(unroofed, v.and(openLeft, openRight))
		begun = all(v.or, begun, openLeft, openRight)
		v.now(roofed, unroofed, begun)
	}
	// In binary, 9 is 1001 and 7 is 0111. No other count up to 10 has those ones.
	planes := v.rowCounts()
	stemClears := v.and(planes[3], planes[0])
	armsClear := v.shr(all(v.and, planes[:3]...), 1)
	bothClear := v.and(stemClears, armsClear)
	return tSlots{
		double:   v.and(roofed, bothClear),
		clearing: v.and(roofed, v.or(stemClears, armsClear)),
		unroofed: v.and(unroofed, bothClear),
		begun:    v.and(begun, stemClears),
		nines:    stemClears,
	}
}

func (v *view) slotFlags(s tSlots) []*node {
	const lowByte = 0xff // of that word is the held piece, and the rest is other pieces
	held := v.narrow(opNarrow, v.eachHalf(func(half int) *node {
		return v.onWords(opAnd, v.inputWords(heldRow)[half], v.word(lowByte))
	}))
	double := v.flag(s.double)
	v.store(v.fieldRows("nines"), v.withoutDouble(s.nines, s.double))
	return []*node{
		double,
		v.and(double, v.eq(held, v.num(int(board.T)))),
		v.without(v.flag(s.clearing), double),
		v.flag(s.unroofed),
		v.flag(s.begun),
	}
}

// playDouble stores the field. A board has at most one slot for a double, since that leaves only three columns open.
func (v *view) playDouble(stemRow *node) {
	for i := range columns {
		column := v.withoutDouble(v.col(i), stemRow)
		v.store(v.perColumn(fieldName+"col", i), column)
		v.store(v.perColumn(fieldName+"colHeight", i), v.length(column))
	}
}

// withoutDouble takes a row and the one above it out of a mask.
func (v *view) withoutDouble(mask, stemRow *node) *node {
	under := v.plus(stemRow, -1) // a bit, less 1, is all the bits under it; and 0, less 1, is all the bits
	return v.or(v.and(mask, under), v.without(v.shr(mask, 2), under))
}

// fieldRows is a mask of rows of the field, which one part of the block leaves for the next.
func (v *view) fieldRows(name string) address { return v.variable(fieldName+name, 1, 0) }

// fieldHoles is where the holes of a column of the field are kept.
func (v *view) fieldHoles(i int) address { return v.perColumn(fieldName+"holes", i) }

func (v *view) heightsAndHoles() []*node {
	holes := each(0, columns-1, v.holes)
	for i, column := range holes {
		v.store(v.fieldHoles(i), column)
	}
	holeRows := all(v.or, holes...)
	v.store(v.fieldRows("holeRows"), holeRows)
	stack := v.stack()
	return []*node{
		v.mul(stack, stack),
		v.excess(stack, v.num(10)),
		v.excess(stack, v.num(15)),
		v.overPiece(v.add, v.height),
		v.shl(v.emptyRunsInRows(), 1),
		v.columnTransitions(),
		v.holeCount(),
		v.count(holeRows),
		v.count(each(0, columns-1, v.covering)...),
		v.count(each(0, columns-1, v.tuckHoles)...),
	}
}

// tuckHoles returns the holes of column i beside which the next two columns, on one side, are open to the sky.
func (v *view) tuckHoles(i int) *node {
	blocked := v.num(fullColumn)
	for _, first := range []int{i - 2, i + 1} {
		if !v.isWall(first) && !v.isWall(first+1) {
			blocked = v.and(blocked, v.or(v.surfaceOf(first), v.surfaceOf(first+1)))
		}
	}
	return v.without(v.holes(i), blocked)
}

func (v *view) coverGaps() []*node {
	const nearRows = 5
	holeRows := v.load(v.fieldRows("holeRows"))
	garbageRows := v.and(holeRows, v.load(v.fieldRows("nines")))
	return []*node{
		v.gapsOver(v.length(holeRows), 1),
		v.gapsOver(v.length(holeRows), nearRows),
		v.gapsOver(v.length(garbageRows), 1),
	}
}

// gapsOver counts the empty cells from a row up to the top of the columns that have a hole in so many rows under it.
func (v *view) gapsOver(row *node, depth int) *node {
	under := v.below(row)
	window := v.without(under, v.shr(under, depth))
	top := v.overPiece(v.max, func(i int) *node {
		hasNoHole := v.eq(v.and(v.load(v.fieldHoles(i)), window), v.num(0))
		return v.without(v.height(i), hasNoHole)
	})
	rows := v.without(v.below(top), under)
	gaps := v.count(each(0, columns-1, func(i int) *node { return v.without(rows, v.col(i)) })...)
	v.now(gaps)
	return gaps
}

// wellAndStack measures the well, which is the leftmost of the lowest columns, and the other nine side by side.
func (v *view) wellAndStack() []*node {
	// A key has the height above the column's number, so the least key names the well.
	const columnBits = 4
	key := v.overPiece(v.min, func(i int) *node { return v.plus(v.shl(v.height(i), columnBits), i) })
	well := v.nibble(key, 0)
	floor := v.shr(key, columnBits)

	others := each(0, columns-2, func(i int) *node {
		isLeftOfWell := v.gt(well, v.num(i))
		return v.or(v.and(v.height(i), isLeftOfWell), v.without(v.height(i+1), isLeftOfWell))
	})
	steps := each(0, len(others)-2, func(i int) *node { return v.abs(v.sub(others[i+1], others[i])) })
	overSteps := func(f func(step *node) *node) *node {
		return all(v.add, each(0, len(steps)-1, func(i int) *node { return f(steps[i]) })...)
	}
	ready := v.count(v.without(v.load(v.fieldRows("nines")), v.below(floor)))
	fromWall := v.min(well, v.sub(v.num(columns-1), well))
	return []*node{
		v.min(ready, v.num(4)),
		v.flag(ready),
		v.min(fromWall, v.num(2)),
		v.excess(floor, v.length(v.load(v.fieldRows("holeRows")))),
		all(v.add, steps...),
		overSteps(func(step *node) *node { return v.mul(step, step) }),
		v.sub(v.num(len(steps)), overSteps(v.flag)),
		v.deepWells(others),
	}
}

// deepWells counts the heights that are 3 or more below both of their neighbours. The ends have only one.
func (v *view) deepWells(heights []*node) *node {
	last := len(heights) - 1
	return all(v.add, each(0, last, func(i int) *node {
		var rim *node
		switch i {
		case 0:
			rim = heights[1]
		case last:
			rim = heights[last-1]
		default:
			rim = v.min(heights[i-1], heights[i+1])
		}
		return v.flag(v.excess(rim, v.plus(heights[i], 2)))
	})...)
}
