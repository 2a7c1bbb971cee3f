package main

import "stackwright/board"

// The sieve is the routine prepare, and then a routine sift for each turn of the piece. They share the frame.

// sifted returns a row of the sieve's result.
func (v *view) sifted(row int) []address {
	return v.wordRow(v.variable("sifted", siftedRows*v.halves(), 0), row)
}

// bestRow and bestGaps hold the landing row of the best move so far, and the empty cells that it covers.
// Each has the placement above that number, which has so many bits.
func (v *view) bestRow() address  { return v.variable("bestRow", 1, 0) }
func (v *view) bestGaps() address { return v.variable("bestGaps", 1, 0) }

const gapsBits = 7

// pieceCells is the number of cells in a piece.
const pieceCells = 4

// clearing holds a bit for each column in which that turn of the piece clears a row.
func (v *view) clearing(turn int) address { return v.variable("clearing", board.Turns, turn) }

// lacking holds the rows that have just that many empty cells, from 1 to 4.
func (v *view) lacking(cells int) address { return v.variable("lacking", pieceCells, cells-1) }

// clearingRows holds the rows in which the turn clears a row if it lands there, whatever its column.
func (v *view) clearingRows() address { return v.variable("clearingRows", 1, 0) }

// highestRow holds the last row in which the turn does not stick out at the top.
func (v *view) highestRow() address { return v.variable("highestRow", 1, 0) }

// stackBefore and areaBefore hold the greatest of the columns' heights, and their sum.
func (v *view) stackBefore() address { return v.variable("stackBefore", 1, 0) }
func (v *view) areaBefore() address  { return v.variable("areaBefore", 1, 0) }

// prepare computes the features of the boards as they are, for the sake of their partial results.
func (v *view) prepare() {
	v.ifBlock(loadingBit, func() {
		for i := range columns {
			v.store(v.perColumn("col", i), v.input(boardRow+i))
			v.store(v.perColumn("colHeight", i), v.length(v.col(i)))
		}
		v.store(v.bestRow(), v.num(0))
		v.store(v.bestGaps(), v.num(0))
		v.store(v.stackBefore(), v.overPiece(v.max, v.height))
		v.store(v.areaBefore(), v.overPiece(v.add, v.height))
	})
	for beyond := range margin {
		for _, wall := range []int{-1 - beyond, columns + beyond} {
			v.store(v.perColumn("col", wall), v.col(wall))
			v.store(v.perColumn("colHeight", wall), v.height(wall))
		}
	}
	v.storeWords(v.sifted(siftedRating), v.eachHalf(func(int) *node { return v.word(illegal) }))
	v.findLackingRows()
	v.addBlock(coreBlock)
	v.addWellsAndFurtherBlocks()
}

// findLackingRows sorts the rows that a piece could fill by how many cells they lack. No row is full.
func (v *view) findLackingRows() {
	// In binary, 9 is 1001, 8 is 1000, 7 is 0111 and 6 is 0110.
	digits := v.rowCounts()
	eightOrNine := digits[3]
	sixOrSeven := v.and(digits[2], digits[1])
	v.store(v.lacking(1), v.and(eightOrNine, digits[0]))
	v.store(v.lacking(2), v.without(eightOrNine, digits[0]))
	v.store(v.lacking(3), v.and(sixOrSeven, digits[0]))
	v.store(v.lacking(4), v.without(sixOrSeven, digits[0]))
}

// sift tries one turn of one piece in every column, on every lane's board. It marks the moves that clear a row, and
// keeps the best rating of the legal ones that do not. Under choosingBit it also keeps that move, and otherwise
// it leaves the rating of each of them.
//
// Each step has a loop over the columns to itself, so that a block that is not in use costs one test in all.
func (v *view) sift() {
	overColumns := func(body func()) { v.forX(columns-v.width+1, body) }
	v.beginTurn()
	overColumns(v.land)
	// Most players weigh the wells, and save a loop by having them with the core.
	v.ifBlock(wellsBlock, func() {
		v.store(v.madeDeep(), v.num(0))
		overColumns(v.rateCoreAndWells)
		v.ifAny(v.load(v.madeDeep()), func() { overColumns(v.rateDeepWells) })
	})
	v.ifBlock(noWellsBit, func() { overColumns(v.rateCore) })
	v.addFurtherBlocks(overColumns)
	v.addFormulaRatings(overColumns)
	v.ifBlock(ratingBit, func() {
		overColumns(v.keepRating)
		v.readyForTop()
	})
	v.ifBlock(choosingBit, func() {
		overColumns(v.keepIfBest)
		if v.last {
			v.reportBest()
		}
	})
	if v.last {
		v.reportClears()
	}
}

// beginTurn works out what is the same in all the columns.
func (v *view) beginTurn() {
	// A piece lands only on empty cells. So it fills a row if it has as many cells in it as the row lacks.
	filling := each(0, v.shape.Height-1, func(y int) *node { return v.shr(v.load(v.lacking(v.cellsInRow(y))), y) })
	v.store(v.clearingRows(), all(v.or, filling...))
	v.store(v.highestRow(), v.plus(v.boardHeight(), -v.shape.Height))
	v.store(v.clearing(v.number), v.num(0))
}

// land lands the piece on whichever of its columns stops it highest.
func (v *view) land() {
	row := v.overPiece(v.max, func(i int) *node { return v.plus(v.storedHeight(i), -v.shape.Bottom[i]) })
	v.store(v.perMove("row", 0), row)
	v.store(v.perMove("unit", 0), v.bit(row))
}

// dropAtX lands the piece, and stores the columns that it changes.
func (v *view) dropAtX() {
	v.land()
	for i := range v.width {
		v.store(v.perMove("newCol", i), v.or(v.piece(i), v.before(i)))
	}
	v.clearSums()
}

// rateCore begins the rating of the move at x.
func (v *view) rateCore() {
	v.clearSums()
	v.storeWords(v.sums(), v.addBlock(coreBlock))
	v.store(v.perMove("gaps", 0), v.overPiece(v.add, v.gap))
}

func (v *view) rateCoreAndWells() {
	v.rateCore()
	v.storeWords(v.sums(), v.addBlock(wellsBlock))
	v.noteDeepWells()
}

// quietRatings marks the move at x if it clears a row. It returns its rating, or illegal if it clears or sticks out.
func (v *view) quietRatings() []*node {
	quiet := v.eq(v.and(v.landed(1), v.load(v.clearingRows())), v.num(0))
	clears := v.without(v.perX(func(x int) int { return 1 << x }), quiet)
	v.store(v.clearing(v.number), v.or(clears, v.load(v.clearing(v.number))))
	sticksOut := v.gt(v.row(), v.load(v.highestRow()))
	return v.onlyIf(v.without(quiet, sticksOut), v.loadWords(v.sums()))
}

// keepRating completes the rating of the move at x, and keeps the best.
func (v *view) keepRating() {
	ratings := v.quietRatings()
	v.storeWords(v.sums(), ratings)
	v.storeWords(v.sifted(siftedRating), v.pairwise(opMax, ratings, v.loadWords(v.sifted(siftedRating))))
}

// keepIfBest notes the move at x if it is the best so far.
func (v *view) keepIfBest() {
	ratings := v.quietRatings()
	best := v.loadWords(v.sifted(siftedRating))
	better := v.narrow(opNarrowMask, v.pairwise(opGreater, ratings, best))

	// note replaces a value in the lanes where this move is better. Placements come in rising order, so with the
	// placement in the bits above it, the new value is the greater. A maximum then does the work of a blend.
	note := func(at address, valueBits int, value *node) {
		placement := v.perX(func(x int) int { return (v.number<<entryTurnShift | x) << valueBits })
		ifBetter := v.and(better, v.add(value, placement))
		v.store(at, v.max(ifBetter, v.load(at)))
	}
	note(v.bestRow(), rowBits, v.row())
	note(v.bestGaps(), gapsBits, v.load(v.perMove("gaps", 0)))
	v.storeWords(v.sifted(siftedRating), v.pairwise(opMax, ratings, best))
}

// reportBest lays out what it takes to play the best move of all the turns of a piece.
func (v *view) reportBest() {
	placement := v.shr(v.load(v.bestRow()), rowBits)
	row := v.and(v.load(v.bestRow()), v.num(1<<rowBits-1))
	gaps := v.and(v.load(v.bestGaps()), v.num(1<<gapsBits-1))

	// A quarter turn swaps the shape's height and width.
	height := v.lookupByte(v.plus(v.shr(placement, entryTurnShift), 1), func(index int) int {
		if (index-1)%2 == v.number%2 { // a lookup's index begins at 1
			return v.shape.Height
		}
		return v.shape.Width
	})
	stack := v.max(v.add(row, height), v.load(v.stackBefore()))
	area := v.plus(v.add(gaps, v.load(v.areaBefore())), pieceCells)
	v.storeWords(v.sifted(siftedUnit), v.toWords(v.bit(row)))
	v.storeWords(v.sifted(siftedEffect), v.pack(placement, v.or(stack, v.shl(area, 8))))
}

// reportClears lays out the clears of all the turns of a piece, two turns to a word.
// So a turn's clears begin at bit 16 times its number, which is the code of its first placement.
func (v *view) reportClears() {
	clears := func(turn int) *node {
		if turn > v.number { // the piece has no such turn
			return v.num(0)
		}
		return v.load(v.clearing(turn))
	}
	v.storeWords(v.sifted(siftedClearsLow), v.pack(clears(0), clears(1)))
	v.storeWords(v.sifted(siftedClearsHigh), v.pack(clears(2), clears(3)))
}
