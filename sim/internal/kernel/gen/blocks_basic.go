package main

import "slices"

// The blocks of the features that the published players use.

// landing returns twice the landing height, which is a whole number.
func (v *view) landing() *node { return v.add(v.shl(v.row(), 1), v.plus(v.pieceHeight(), -1)) }

func (v *view) core() []*node {
	emptyRuns := v.emptyRunsInRows()
	columnTransitions := v.columnTransitions()
	holes := v.holeCount()
	eroded := v.num(0)
	if v.mode == whole {
		eroded = v.mul(v.cleared("lines"), v.cleared("eroded"))
	}
	return []*node{
		v.cleared("lines"),
		eroded,
		v.landing(),
		v.shl(emptyRuns, 1), // between filled walls, a row has two transitions for each run
		columnTransitions,
		holes,
	}
}

// emptyRunsInRows counts the runs of empty cells along all the rows.
func (v *view) emptyRunsInRows() *node {
	total := func() *node {
		starts := each(0, columns-1, func(i int) *node { return v.without(v.col(i-1), v.col(i)) })
		// That takes each bit of the lane for a row, and an empty row has one run. So this corrects for the height.
		return v.add(v.count(v.paired(starts)...), v.plus(v.boardHeight(), -v.bits))
	}
	// Each row of the piece splits a run in two, less one for each end of the run that it touches.
	change := func() *node { return v.sub(v.pieceHeight(), v.add(v.touching(-1), v.touching(1))) }
	return v.running(total, v.add, change)
}

// columnTransitions counts two for each run of holes in a column, and one at its top.
// A run ends in an empty cell under a filled one.
func (v *view) columnTransitions() *node {
	ends := func(i int) *node { return v.without(v.shr(v.col(i), 1), v.col(i)) }
	total := func() *node { return v.plus(v.shl(v.count(each(0, columns-1, ends)...), 1), columns) }
	newRuns := func(i int) *node { return v.flag(v.gap(i)) }
	return v.running(total, v.add, func() *node { return v.shl(v.overPiece(v.add, newRuns), 1) })
}

// holeCount counts the cells under the surface that are not filled.
func (v *view) holeCount() *node {
	total := func() *node {
		var filled []cells // four planes are quicker to count than ten columns
		for k, plane := range v.rowCounts() {
			filled = append(filled, cells{mask: plane, shift: k})
		}
		return v.sub(v.overPiece(v.add, v.height), v.weigh(filled))
	}
	return v.runningByColumn(total, v.add, v.gap)
}

// covering returns the filled cells of column i that are above a hole. Adding 1
// clears the unbroken cells from the floor up, and no others.
func (v *view) covering(i int) *node {
	column := v.col(i)
	if v.changed(i) { // which sift does not store
		column = v.or(v.piece(i), v.before(i))
	}
	return v.and(column, v.plus(column, 1))
}

// union returns the rows in which any column has a cell of a kind that a move can only add to.
func (v *view) union(kind func(i int) *node) *node {
	return v.runningByColumn(func() *node { return v.overPiece(v.or, kind) }, v.or, kind)
}

func (v *view) holeRows() *node {
	return v.shared("holeRows", func() *node { return v.union(v.holes) })
}

func (v *view) buried() []*node {
	total := func() *node { return v.count(each(0, columns-1, v.covering)...) }
	// The piece's cells in a column count if there is any hole under them.
	change := func(i int) *node {
		pieceCells := v.num(onesIn(v.rows(i)))
		return v.without(pieceCells, v.eq(v.holes(i), v.num(0)))
	}
	return []*node{v.runningByColumn(total, v.add, change), v.count(v.holeRows())}
}

// diversity gives each of the steps from -2 to 2 a bit, and counts the bits of their union.
func (v *view) diversity() []*node {
	const kinds = 5
	stepBit := func(i int) *node {
		// With 3 added, those steps are 1 to 5. Any other, as to a wall, is 0 or, without its sign, at least 6.
		index := v.apply(opMinUnsigned, v.plus(v.step(i), 3), v.num(kinds+1))
		return v.lookupByte(index, func(index int) int { return (1 << (index - 1)) & (1<<kinds - 1) })
	}
	steps := v.fold(span{first: 0, last: columns - 2, right: 1, walled: true}, v.or, stepBit)
	firstFour := v.lookupTiny(v.nibble(steps, 0), onesIn)
	fifth := v.shr(steps, 4)
	return []*node{v.add(firstFour, fifth)}
}

// stack returns the height of the tallest column.
func (v *view) stack() *node {
	return v.shared("stack", func() *node {
		return v.running(func() *node { return v.overPiece(v.max, v.height) }, v.max, v.pieceTop)
	})
}

func (v *view) profile() []*node {
	return []*node{
		v.stack(),
		v.fold(singles, v.add, v.height),
		v.fold(pairs, v.add, func(i int) *node { return v.abs(v.step(i)) }),
	}
}

// countDigits is the number of binary digits in a count of a row's cells.
const countDigits = 4

// rowCounts returns the number of filled cells in each row, as planes: plane k marks the rows whose digit k is 1.
func (v *view) rowCounts() []*node {
	if v.mode == whole {
		return v.countRows()
	}
	planes := each(0, countDigits-1, func(k int) *node { return v.load(v.rowCount(k)) })
	if v.mode == base {
		return planes
	}
	// The piece's counts are added by binary addition, in all the rows at once.
	for digit, rows := range v.countPlanes() {
		carry := v.landed(rows)
		for k := digit; k < countDigits; k++ {
			sum := v.xor(planes[k], carry)
			carry = v.and(planes[k], carry)
			planes[k] = sum
		}
	}
	return planes
}

// rowCount is where prepare stores plane k.
func (v *view) rowCount(k int) address { return v.variable("rowCounts", countDigits, k) }

// countRows works out those planes from all the columns.
func (v *view) countRows() []*node {
	planes := make([]*node, countDigits)
	terms := each(0, columns-1, v.col)
	for k := range planes {
		planes[k], terms = v.addMasks(terms)
	}
	return planes
}

// addMasks counts, in each row, the masks that have it. It returns the lowest binary digit of those counts, and the
// carries to the next. It takes in two masks at a time, as a full adder does.
func (b *builder) addMasks(masks []*node) (digit *node, carries []*node) {
	digit = masks[0]
	for pair := range slices.Chunk(masks[1:], 2) {
		either := all(b.xor, pair...)
		carry := b.and(digit, either)
		if len(pair) == 2 {
			carry = b.or(carry, b.and(pair[0], pair[1]))
		}
		carries = append(carries, carry)
		digit = b.xor(digit, either)
	}
	return digit, carries
}

// countPlanes is rowCounts for the shape alone, which has up to 4 cells in a row.
func (t turn) countPlanes() (planes [3]int) {
	for y := range t.shape.Height {
		for k := range planes {
			planes[k] |= (t.cellsInRow(y) >> k & 1) << y
		}
	}
	return planes
}

func (t turn) cellsInRow(y int) (count int) {
	for i := range t.shape.Width {
		count += t.rows(i) >> y & 1
	}
	return count
}

func (v *view) openRowCounts() []*node {
	planes := v.rowCounts()
	// In binary, 8 is 1000, 9 is 1001 and 10 is 1010. A row with a hole does not count.
	eightOrNine := v.without(planes[3], v.or(planes[1], v.holeRows()))
	return []*node{v.count(eightOrNine), v.count(v.and(eightOrNine, planes[0]))}
}
