package main

import (
	"slices"

	"stackwright/weights/network"
)

// The routine describe gives the critic's inputs, which package network defines. Beside the features there are
// patterns. A pattern is a few small digits that describe a part of the board, and its number picks a pair of rows in a
// network.Joined. That serves for the board's mirror image too.

// The ranges of the patterns' digits.
const (
	mostStep    = 3 // a greater step between columns, up or down, counts as this
	stepDigits  = 2*mostStep + 1
	mostCover   = 5 // cells over a hole
	patternRows = 9 // rows of the board that are patterns themselves
)

// unseen are the move features in the blocks that the critic computes. It sees only the board.
var unseen = []string{"lines", "eroded_cells", "landing_height", "landing_squared"}

// describe plays each lane's move, and lays out the critic's inputs for the board that follows.
// The features and the digits are one run, since they share much of their work.
func (v *view) describe() {
	v.play()
	row := 0
	put := func(halves []*node) {
		v.storeWords(v.wordRow(address{space: inOut, word: outDescribed + row*describedStride}, 0), halves)
		row++
	}
	for _, b := range blocks[:siftable] {
		if b.features[0] == "contact" { // all of its features are of the move
			continue
		}
		for k, value := range v.compute(b) {
			if !slices.Contains(unseen, b.features[k]) {
				put(v.pack(value, value))
			}
		}
	}
	v.storeDigits()
	row++ // the bag's
	for _, pair := range v.patterns() {
		pairs := v.toWords(pair)
		put(v.eachHalf(func(i int) *node { return v.shiftWords(opShiftLeft, pairs[i], log2(netPairBytes)) }))
	}
	if row != describedRows {
		panic("a description has another number of rows")
	}
}

// safeHeight is a column's height, held to the board's so that no board, however wrong, leads outside the network.
func (v *view) safeHeight(i int) *node { return v.min(v.height(i), v.boardHeight()) }

// topHoleIn returns the row of a column's top hole, from 1, or 0 if it has none.
func (v *view) topHoleIn(i int) *node { return v.min(v.length(v.holes(i)), v.safeHeight(i)) }

// storeDigits works out what the patterns are made of.
func (v *view) storeDigits() {
	topHole := v.overPiece(v.max, v.topHoleIn)
	for i := range columns {
		v.storeDigitsOf(i, topHole)
	}

	// Three rows each: up from the top hole, up from the lowest column, and down from the top of the stack.
	holeRow := v.bit(v.excess(topHole, v.num(1)))
	lowestRow := v.bit(v.overPiece(v.min, v.safeHeight))
	stackRows := v.below(v.overPiece(v.max, v.safeHeight))
	topRow := v.xor(stackRows, v.shr(stackRows, 1))
	for k := range 3 {
		for group, row := range []*node{v.shl(holeRow, k), v.shl(lowestRow, k), v.shr(topRow, k)} {
			v.storeCells(3*group+k, row)
		}
	}
	v.flush(nil)
}

func (v *view) storeDigitsOf(i int, topHole *node) {
	height := v.safeHeight(i)
	hole := v.topHoleIn(i)

	// The cover is the cells over the column's top hole.
	hasHole := v.flag(hole)
	v.store(v.perColumn("cover", i), v.mul(hasHole, v.min(v.sub(height, hole), v.num(mostCover))))

	// The shaft numbers each pair of a height and a top hole. The lower heights have a triangular number of those.
	lowerPairs := v.shr(v.mul(height, v.plus(height, 1)), 1)
	v.store(v.perColumn("shaft", i), v.add(lowerPairs, hole))

	// The dig is how high the column stands from the board's top hole, and 4 more if that hole is its own.
	above := v.min(v.excess(v.plus(height, 1), topHole), v.num(mostCover))
	ownHole := v.and(v.eq(hole, topHole), v.times(hasHole, 4))
	v.store(v.perColumn("dig", i), v.add(above, ownHole))

	if i+1 < columns {
		step := v.excess(v.plus(v.safeHeight(i+1), mostStep), height)
		v.store(v.perColumn("step", i), v.min(step, v.num(stepDigits-1)))
	}
}

// digit returns what storeDigitsOf stored.
func (v *view) digit(d network.Digit) *node {
	switch d.Kind {
	case network.Cover:
		return v.load(v.perColumn("cover", d.Column))
	case network.Dig:
		return v.load(v.perColumn("dig", d.Column))
	default: // a step is kept with the column that it starts from
		return v.load(v.perColumn("step", d.Column-1))
	}
}

// cells is where the cells in one of the pattern rows are kept.
func (v *view) cells(k int) address { return v.variable("cells", patternRows, k) }

// storeCells stores the cells in a row of the board, as a binary number.
func (v *view) storeCells(k int, row *node) {
	filled := each(0, columns-1, func(i int) *node { return v.flag(v.and(v.col(i), row)) })
	v.store(v.cells(k), all(func(high, low *node) *node { return v.add(v.shl(high, 1), low) }, filled...))
}

// form returns the number that a table's digits make.
func (v *view) form(table network.Table) *node {
	form := v.digit(table.Digits[0])
	for _, d := range table.Digits[1:] {
		form = v.add(v.times(form, d.Forms()), v.digit(d))
	}
	return form
}

// patterns returns the pairs of a network.Joined that the board picks.
func (v *view) patterns() (pairs []*node) {
	for _, table := range network.JoinedTables {
		pairs = append(pairs, v.plus(v.form(table.Table), table.First))
	}
	first := network.FirstCellsPair
	for k := range patternRows {
		pairs = append(pairs, v.plus(v.load(v.cells(k)), first))
		first += 1 << columns
	}
	for i := range columns { // the columns' pairs are interleaved, so that a taller board only adds some at the end
		shaft := v.load(v.perColumn("shaft", i))
		pairs = append(pairs, v.plus(v.times(shaft, columns), first+i))
	}
	return pairs
}
