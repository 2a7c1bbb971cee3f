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
	v.ifBlock(wellsBlock, v.storeDepthPlanes)
	v.zeroTotals()
	v.ifBlock(totalsBit, func() {
		v.addBlock(coreBlock)
		v.addWellsAndFurtherBlocks()
	})
}

// zeroTotals starts the core and the wells from 0. Their features are all running totals, or else of the move.
func (v *view) zeroTotals() {
	zeroed := &view{builder: v.builder, mode: base, fromZero: true}
	zeroed.compute(blocks[coreBlock])
	zeroed.compute(blocks[wellsBlock])
}

// findLackingRows sorts the rows that a piece could fill by how many cells they lack. No row is full.
func (v *view) findLackingRows() {
	// In binary, 9 is 1001, 8 is 1000, 7 is 0111 and 6 is 0110.
	digits := v.countRows()
	for k, plane := range digits {
		v.store(v.rowCount(k), plane)
	}
	eightOrNine := digits[3]
	sixOrSeven := v.and(digits[2], digits[1])
	v.store(v.lacking(1), v.and(eightOrNine, digits[0]))
	v.store(v.lacking(2), v.without(eightOrNine, digits[0]))
	v.store(v.lacking(3), v.and(sixOrSeven, digits[0]))
	v.store(v.lacking(4), v.without(sixOrSeven, digits[0]))
}

// sift tries one turn of one piece in every column, on every lane's board. It marks the moves that clear a row, and
// leaves the ratings of the legal ones that do not. It keeps the best of those, and under choosingBit that move too.
//
// Each step has a loop over the columns to itself, so that a block that is not in use costs one test in all.
func (v *view) sift() {
	overColumns := func(body func()) { v.forX(v.lastX()+1, body) }
	v.beginTurn()
	// Most players weigh the wells, and save a loop by having them with the core.
	v.ifBlock(wellsBlock, func() {
		v.store(v.madeDeep(), v.num(0))
		overColumns(v.rateCoreAndWells)
		v.ifAny(v.load(v.madeDeep()), func() { overColumns(v.rateDeepWells) })
	})
	v.ifBlock(noWellsBit, func() { overColumns(v.rateCore) })
	v.addFurtherBlocks(overColumns)
	v.addFormulaRatings(overColumns)
	overColumns(v.strikeOutUnlessQuiet)
	v.store(v.clearing(v.number), all(v.or, each(0, v.lastX(), func(x int) *node { return v.atX("clears", x) })...))
	v.ifBlock(ratingBit, func() {
		v.keepBestRating()
		v.readyForTop()
	})
	v.ifBlock(choosingBit, func() {
		v.keepBestMove()
		if v.last {
			v.reportBest()
		}
	})
	if v.last {
		v.reportClears()
	}
}

// lastX returns the last column that the turn can be dropped in.
func (v *view) lastX() int { return columns - v.width }

// atX returns a value that a loop has stored for the move at x.
func (v *view) atX(name string, x int) *node {
	at := v.perMove(name, 0)
	at.byX = false
	at.word += x * v.words
	return v.load(at)
}

// beginTurn works out what is the same in all the columns.
func (v *view) beginTurn() {
	// A piece lands only on empty cells. So it fills a row if it has as many cells in it as the row lacks.
	filling := each(0, v.shape.Height-1, func(y int) *node { return v.shr(v.load(v.lacking(v.cellsInRow(y))), y) })
	v.store(v.clearingRows(), all(v.or, filling...))
	v.store(v.highestRow(), v.plus(v.boardHeight(), -v.shape.Height))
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

// placement returns the code of the move at x.
func (v *view) placement(x int) int { return v.number<<entryTurnShift | x }

// rateCore lands the piece at x, begins its rating, and stores what bestGaps is to hold if it is the best.
func (v *view) rateCore() {
	v.land()
	v.clearSums()
	v.storeWords(v.sums(), v.addBlock(coreBlock))
	gaps, constant := v.split(v.overPiece(v.add, v.gap)) // which joins the placement, and so costs nothing
	placed := v.perX(func(x int) int { return v.placement(x)<<gapsBits + constant })
	v.store(v.perMove("gaps", 0), v.add(gaps, placed))
}

func (v *view) rateCoreAndWells() {
	v.rateCore()
	v.storeWords(v.sums(), v.addBlock(wellsBlock))
	v.noteDeepWells()
}

// strikeOutUnlessQuiet makes the rating of the move at x illegal if it clears a row or sticks out.
// If it clears, it stores the bit of its column.
func (v *view) strikeOutUnlessQuiet() {
	quiet := v.eq(v.and(v.landed(1), v.load(v.clearingRows())), v.num(0))
	v.store(v.perMove("clears", 0), v.without(v.perX(func(x int) int { return 1 << x }), quiet))
	sticksOut := v.gt(v.row(), v.load(v.highestRow()))
	v.storeWords(v.sums(), v.onlyIf(v.without(quiet, sticksOut), v.loadWords(v.sums())))
}

// keepBestRating keeps the best rating of the turns so far. Like keepBestMove it has the columns written out.
// A loop would pass the best through memory, and each round would wait for the store of the one before.
func (v *view) keepBestRating() {
	best := v.loadWords(v.sifted(siftedRating))
	for x := range v.lastX() + 1 {
		best = v.pairwise(opMax, best, v.loadWords(v.sumsAt(x)))
	}
	v.storeWords(v.sifted(siftedRating), best)
}

// keepBestMove keeps that rating, and the first move that has it.
func (v *view) keepBestMove() {
	best := v.loadWords(v.sifted(siftedRating))
	row := v.load(v.bestRow())
	gaps := v.load(v.bestGaps())
	for x := range v.lastX() + 1 {
		ratings := v.loadWords(v.sumsAt(x))
		better := v.narrow(opNarrowMask, v.pairwise(opGreater, ratings, best))
		best = v.pairwise(opMax, ratings, best)
		// Placements come in rising order. So with the placement in the bits above it, a new value is the greater,
		// and a maximum does the work of a blend.
		row = v.max(row, v.and(better, v.plus(v.atX("row", x), v.placement(x)<<rowBits)))
		gaps = v.max(gaps, v.and(better, v.atX("gaps", x)))
		v.now(row, gaps)
		v.now(best...)
	}
	v.storeWords(v.sifted(siftedRating), best)
	v.store(v.bestRow(), row)
	v.store(v.bestGaps(), gaps)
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
