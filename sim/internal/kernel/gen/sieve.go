package main

import "stackwright/board"

// The sieve is the routine prepare, and then a routine sift for each turn of the piece. They share the frame.

// sifted returns a row of the sieve's result.
func (v *view) sifted(row int) []address {
	return v.wordRow(v.variable("sifted", siftedRows*v.halves(), 0), row)
}

// bestRow and bestGaps hold the two halves of siftedLanding, for the best move so far.
func (v *view) bestRow() address  { return v.variable("bestRow", 1, 0) }
func (v *view) bestGaps() address { return v.variable("bestGaps", 1, 0) }

// clearing holds a bit for each column in which that turn of the piece clears a row.
func (v *view) clearing(turn int) address { return v.variable("clearing", board.Turns, turn) }

// openRows returns the rows that are not full.
func (v *view) openRows() *node {
	v.nameTotals("open")
	if v.mode == delta {
		return v.combine(singles, v.or, []*node{v.not(v.overPiece(v.and, v.col))})
	}
	return v.fold(singles, v.or, func(i int) *node { return v.not(v.col(i)) })
}

// prepare computes the features of the boards as they are, for the sake of their partial results.
func (v *view) prepare() {
	for i := -margin; i < columns+margin; i++ {
		col := v.num(fullColumn)
		height := v.num(wallHeight)
		if !v.isWall(i) {
			col = v.input(boardRow + i)
			height = v.length(col)
		}
		v.store(v.perColumn("col", i), col)
		v.store(v.perColumn("colHeight", i), height)
	}
	v.storeWords(v.sifted(siftedRating), v.eachHalf(func(int) *node { return v.word(illegal) }))
	v.store(v.bestRow(), v.num(0))
	v.store(v.bestGaps(), v.num(0))
	v.openRows()
	v.addBlock(0)
	v.addOptionalBlocks(once)
}

// sift tries one turn of one piece in every column, on every lane's board. It
// keeps the best legal move that clears no row, and marks those that clear.
//
// Each step has a loop over the columns to itself, so that a block that is not in use costs one test in all.
func (v *view) sift() {
	overColumns := func(body func()) { v.forX(columns-v.width+1, body) }
	v.store(v.clearing(v.number), v.num(0))
	overColumns(v.dropAtX)
	v.addOptionalBlocks(overColumns)
	v.addFormulaRatings(overColumns)
	overColumns(v.keepIfBest)
	if v.last {
		v.reportSifted()
	}
}

// dropAtX lands the piece on whichever of its columns stops it highest.
func (v *view) dropAtX() {
	row := v.overPiece(v.max, func(i int) *node { return v.plus(v.storedHeight(i), -v.shape.Bottom[i]) })
	v.store(v.perMove("row", 0), row)
	v.store(v.perMove("unit", 0), v.bit(row))
	for i := range v.width {
		v.store(v.perMove("newCol", i), v.or(v.piece(i), v.before(i)))
	}
	v.clearSums()
}

// keepIfBest completes the rating of the move at x, and notes the move if it clears a row or is the best so far.
func (v *view) keepIfBest() {
	quiet := v.eq(v.openRows(), v.num(-1))
	clears := v.without(v.perX(func(x int) int { return 1 << x }), quiet)
	v.store(v.clearing(v.number), v.or(clears, v.load(v.clearing(v.number))))

	ratings := v.onlyIf(v.without(quiet, v.tooHigh()), v.addBlock(0))
	best := v.loadWords(v.sifted(siftedRating))
	better := v.narrow(opNarrowMask, v.pairwise(opGreater, ratings, best))

	// note replaces a value in the lanes where this move is better. Placements come in rising order, so with the
	// placement in the bits above it, the new value is the greater. A maximum then does the work of a blend.
	note := func(at address, valueBits int, value *node) {
		placement := v.perX(func(x int) int { return (v.number<<entryTurnShift | x) << valueBits })
		ifBetter := v.and(better, v.add(value, placement))
		v.store(at, v.max(ifBetter, v.load(at)))
	}
	note(v.bestRow(), landingRowBits, v.row())
	note(v.bestGaps(), landingGapsBits, v.overPiece(v.add, v.gap))
	v.storeWords(v.sifted(siftedRating), v.pairwise(opMax, ratings, best))
	v.storeWords(v.sums(), ratings)
}

// reportSifted lays out what the sieve found in all the turns of a piece, two numbers of 16 bits to a word.
// So a turn's clears begin at bit 16 times its number, which is the code of its first placement.
func (v *view) reportSifted() {
	clears := func(turn int) *node {
		if turn > v.number { // the piece has no such turn
			return v.num(0)
		}
		return v.load(v.clearing(turn))
	}
	v.storeWords(v.sifted(siftedLanding), v.pack(v.load(v.bestRow()), v.load(v.bestGaps())))
	v.storeWords(v.sifted(siftedClearsLow), v.pack(clears(0), clears(1)))
	v.storeWords(v.sifted(siftedClearsHigh), v.pack(clears(2), clears(3)))
}
