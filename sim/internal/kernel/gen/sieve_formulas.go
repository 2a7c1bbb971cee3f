package main

import "fmt"

// These routines join a formula's program to the sieve, after a turn is sifted.
// A row of the program has a register for each place that the piece is dropped.

// layOut writes a row for each column of the board, from what a piece of the
// view's width changes there, and what it leaves.
func (v *view) layOut(changed func(x, j int) *node, left func(column int) *node) {
	for column := range columns {
		for x := range columns {
			value := left(column)
			if j := column - x; j >= 0 && j < v.width && x+v.width <= columns {
				value = changed(x, j)
			}
			v.store(address{space: inRows, word: (column*columns + x) * v.words}, value)
		}
	}
}

// layOutBoards gives the boards after the moves; with a width of 0, those before.
func (v *view) layOutBoards() { v.layOut(v.newColAt, v.col) }

// newColAt returns the piece's column j, with the piece dropped at x.
func (v *view) newColAt(x, j int) *node {
	return v.load(v.variable(fmt.Sprint("newCol", j), columns, x))
}

func (v *view) layOutPieces() {
	v.layOut(func(x, j int) *node { return v.xor(v.newColAt(x, j), v.col(x+j)) }, func(int) *node { return v.num(0) })
}

// addFormula adds to each legal move's score its value in the left list, times its game's weight in the right.
func (v *view) addFormula() {
	v.forX(-1, func() {
		value, weights := v.load(listElement(inLeft)), v.loadWords(v.wordRow(address{space: inRight}, 0))
		products, sums := []*node{v.mul(value, weights[0])}, v.loadWords(v.sums())
		if v.bits == 16 {
			products = v.dot(value, v.num(0), weights)
		}
		v.storeWords(v.sums(), func(i int) *node {
			return v.onWords(opAdd, 0, sums[i], v.onWords(opAndNot, 0, products[i], v.onWords(opEqual, 0, sums[i], v.word(1<<31))))
		})
	})
}

// rerank finds each game's best move again, from the scores with formulas. The left list has the
// number of the turn's first move in each lane, and the right holds two rows: the best score and move of the earlier turns.
func (v *view) rerank() {
	scoreAt, moveAt := v.wordRow(address{space: inRight}, 0), v.wordRow(address{space: inRight}, 1)
	v.forX(-1, func() {
		move := v.add(v.load(address{space: inLeft}), v.perX(func(x int) int { return x }))
		scores, best, moves := v.loadWords(v.sums()), v.loadWords(scoreAt), v.loadWords(moveAt)
		v.storeWords(moveAt, func(i int) *node { // as in sift, the later gain has the greater number
			return v.onWords(opMax, 0, v.onWords(opAnd, 0, v.onWords(opGreater, 0, scores[i], best[i]), v.widen(move, v.num(0))[i]), moves[i])
		})
		v.storeWords(scoreAt, func(i int) *node { return v.onWords(opMax, 0, scores[i], best[i]) })
	})
	v.storeWords(v.sifted(siftedScore), func(i int) *node { return v.load(scoreAt[i]) })
}
