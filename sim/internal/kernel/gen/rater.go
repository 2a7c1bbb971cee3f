package main

import "math/bits"

// rate is the rater. It plays each lane's own move on its own board, and rates the result.
func (v *view) rate() {
	v.play()
	v.ifBlock(landingBit, func() {
		for i := range columns {
			v.output(outPrevious+i, v.toWords(v.before(i)))
			v.output(outLanded+i, v.toWords(v.piece(i)))
		}
	})
	v.ifBlock(beforeBit, func() { // put the full rows back
		for i := range columns {
			v.store(v.perColumn("col", i), v.or(v.before(i), v.piece(i)))
			v.store(v.perColumn("colHeight", i), v.length(v.col(i)))
		}
	})
	v.clearSums()
	v.addWellsAndFurtherBlocks()
	legal := v.not(v.tooHigh())
	v.output(outRating, v.onlyIf(legal, v.addBlock(coreBlock)))
}

// play plays each lane's move, and gives the board that follows and its facts.
func (v *view) play() {
	v.findRow()
	v.ifBlock(placedBit, v.takeGivenRow)
	v.lockPiece()
	v.clearFullRows()
	for i := range columns {
		v.output(i, v.toWords(v.col(i)))
		v.store(v.perColumn("colHeight", i), v.length(v.col(i)))
	}
	stack := v.overPiece(v.max, v.height)
	area := v.overPiece(v.add, v.height)
	facts := all(v.or, v.cleared("lines"), v.shl(stack, factsStack), v.shl(area, factsArea))
	v.output(outFacts, v.toWords(facts))
}

// shapeIn returns the cells that the piece has in column i of the board, from its own bottom row.
func (v *view) shapeIn(i int) *node {
	return v.nibble(v.input(moveRow+i/recordNibbles), i%recordNibbles)
}

// findRow notes the row in which a straight drop ends.
// Multiplying by a power of two stands in for a shift that differs from lane to lane.
func (v *view) findRow() {
	// If the piece's lowest cell in a column is b rows up, that column stops it at row height - b, which is the
	// length of column >> b. The greatest of the lengths is the length of the union. Since b is at most 2,
	// each column is shifted left by 2 - b, and the union right by 2. A column without a cell is multiplied by 0.
	const mostRise = 2
	factor := func(cells int) int { return 1 << mostRise >> bits.TrailingZeros(uint(cells)) }
	union := v.overPiece(v.or, func(i int) *node {
		v.store(v.perColumn("before", i), v.input(boardRow+i))
		return v.mul(v.before(i), v.lookupTiny(v.shapeIn(i), factor))
	})
	v.store(v.perMove("row", 0), v.length(v.shr(union, mostRise)))
}

// takeGivenRow puts a piece that is already placed in its own row.
func (v *view) takeGivenRow() {
	given := v.loadWords(v.wordRow(address{space: inOut, word: outPlacedRow * outStride}, 0))
	// No piece rests higher than where its drop ends, so the minimum keeps a given row and replaces dropped.
	v.store(v.perMove("row", 0), v.min(v.row(), v.narrow(opNarrow, given)))
}

// lockPiece adds the piece to the board, and notes the rows that it fills.
func (v *view) lockPiece() {
	unit := v.bit(v.row())
	for i := range columns {
		v.store(v.perColumn("piece", i), v.mul(v.shapeIn(i), unit))
		v.store(v.perColumn("col", i), v.or(v.before(i), v.piece(i)))
	}

	full := v.overPiece(v.and, v.col)
	facts := v.input(moveRow + recordFacts)
	// A full row has one cell of the piece, and the record gives the binary digits of how many more.
	moreCells := func(digit int) cells {
		rows := v.mul(v.nibble(facts, 1+digit), unit)
		return cells{mask: v.and(full, rows), shift: digit}
	}
	v.store(v.perMove("pieceHeight", 0), v.nibble(facts, 0))
	v.store(v.perMove("lines", 0), v.count(full))
	v.store(v.perMove("eroded", 0), v.add(v.count(full), v.weigh([]cells{moreCells(0), moreCells(1)})))
	v.store(v.perMove("full", 0), full)
}

// clearFullRows takes out a row of each lane at a time, until no lane has a full one.
func (v *view) clearFullRows() {
	full := v.perMove("full", 0)
	v.ifAny(v.load(full), func() {
		v.repeat(func() *node {
			rows := v.load(full)
			for i := range columns {
				v.store(v.perColumn("col", i), v.withoutLowest(v.col(i), rows))
			}
			v.store(full, v.rowsLeft(rows))
			return v.load(full)
		})
	})
}

// withoutLowest takes the lowest of the full rows out of a column: the cells under it stay, and all else moves down.
func (b *builder) withoutLowest(column, full *node) *node {
	// Subtracting 1 sets the bits under the lowest set bit. If no row is full, that is all of them.
	under := b.without(b.plus(full, -1), full)
	staying := b.and(column, under)
	falling := b.without(b.shr(column, 1), under)
	return b.or(staying, falling)
}

// rowsLeft returns the full rows after the lowest is taken out. x & (x - 1) is x without its lowest set bit.
func (b *builder) rowsLeft(full *node) *node { return b.shr(b.and(full, b.plus(full, -1)), 1) }
