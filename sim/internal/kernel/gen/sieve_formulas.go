package main

import "fmt"

// These routines join a formula's program to the sieve, after a turn is sifted.
// A row of the program has a register for each place that the piece is dropped.

// layOut writes a row for each column of the board. With the piece dropped at x, the row has
// changed(x, j) if the piece's column j is in that column, and else unchanged(column).
func (v *view) layOut(changed func(x, j int) *node, unchanged func(column int) *node) {
	for column := range columns {
		for x := range columns {
			value := unchanged(column)
			j := column - x
			if j >= 0 && j < v.width && x+v.width <= columns {
				value = changed(x, j)
			}
			v.store(address{space: inRows, word: (column*columns + x) * v.words}, value)
		}
	}
}

// layOutBoards gives the boards after the moves; with a width of 0, those before.
func (v *view) layOutBoards() { v.layOut(v.newColAt, v.col) }

// newColAt returns the board's column x+j, with the piece dropped at x.
func (v *view) newColAt(x, j int) *node {
	return v.load(v.variable(fmt.Sprint("newCol", j), columns, x))
}

// layOutPieces gives the pieces alone, where they landed.
func (v *view) layOutPieces() {
	added := func(x, j int) *node { return v.xor(v.newColAt(x, j), v.col(x+j)) }
	v.layOut(added, func(int) *node { return v.num(0) })
}

// addFormula adds to each legal move's rating its value in the left list, times its game's weight in the right.
func (v *view) addFormula() {
	v.forList(1, func() {
		value := v.load(v.element(inLeft, 0))
		weights := v.loadWords(v.wordRow(address{space: inRight}, 0))
		var products []*node
		if v.bits == 16 {
			products = v.dot(value, v.num(0), weights)
		} else {
			products = []*node{v.mul(value, weights[0])}
		}
		sums := v.loadWords(v.sums())
		v.storeWords(v.sums(), v.eachHalf(func(i int) *node {
			isIllegal := v.onWords(opEqual, sums[i], v.word(illegal))
			return v.onWords(opAdd, sums[i], v.onWords(opAndNot, products[i], isIllegal))
		}))
	})
}

// rerank finds each game's best move again, from the ratings with formulas. The left list has the code of the turn's
// first placement in each lane. The right holds two rows: the best rating of the earlier turns, and its placement.
func (v *view) rerank() {
	bestAt := v.wordRow(address{space: inRight}, 0)
	bestPlacementAt := v.wordRow(address{space: inRight}, 1)
	v.forList(1, func() {
		placement := v.add(v.load(address{space: inLeft}), v.perX(func(x int) int { return x }))
		ratings := v.loadWords(v.sums())
		best := v.loadWords(bestAt)
		// As in keepIfBest, a later placement is the greater, so a maximum does the work of a blend.
		better := v.pairwise(opGreater, ratings, best)
		ifBetter := v.pairwise(opAnd, better, v.toWords(placement))
		v.storeWords(bestPlacementAt, v.pairwise(opMax, ifBetter, v.loadWords(bestPlacementAt)))
		v.storeWords(bestAt, v.pairwise(opMax, ratings, best))
	})
	v.storeWords(v.sifted(siftedRating), v.loadWords(bestAt))
}

// addFormulaRatings is where sift adds the formulas to its sums, as it does an optional block.
func (v *view) addFormulaRatings(func(body func())) {}
