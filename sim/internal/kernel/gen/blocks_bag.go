package main

import "stackwright/board"

// bagContents says which pieces are left in the bag.
type bagContents struct {
	has   [board.Pieces]*node // 1 or 0
	count *node
	// These count the pieces that can have a bottom row of that many cells.
	ones, twos, threes *node
}

func (v *view) bagContents() (bag bagContents) {
	dealt := v.narrow(opNarrow, v.loadWords(v.wordRow(address{space: inOut, word: outDealt * outStride}, 0)))
	for p := range bag.has {
		bag.has[p] = v.without(v.num(1), v.shr(dealt, p))
	}
	bag.count = all(v.add, bag.has[:]...)
	bag.ones = v.sub(bag.count, bag.has[board.O])
	bag.twos = v.sub(bag.count, v.add(bag.has[board.I], bag.has[board.T]))
	bag.threes = all(v.add, bag.has[board.J], bag.has[board.L], bag.has[board.T])
	return bag
}

// bag is the block of the set "bag". It takes the best row from the block firstRow, which must have run.
func (v *view) bag() []*node {
	m := v.bestRowMasks()
	bag := v.bagContents()
	fitted := v.fittedGaps(m)
	taken := each(0, board.Pieces-1, func(p int) *node { return v.mul(fitted[p], bag.has[p]) })

	starts := m.atLeast[1]
	gapCount := v.count(starts)
	// These are all ones or zero, so that an intersection with one keeps a number or makes it 0.
	oneGap := v.eq(gapCount, v.num(1))
	twoGaps := v.eq(gapCount, v.num(2))
	fewerLeft := func(than int) *node { return v.gt(v.num(than), bag.count) }

	fits := v.count(taken...)
	finishes := v.and(fits, oneGap)
	laterGaps := v.and(starts, v.plus(starts, -1)) // x & (x - 1) is x without its lowest set bit
	fitLater := v.count(each(0, board.Pieces-1, func(p int) *node { return v.and(taken[p], laterGaps) })...)
	fitFirst := v.sub(fits, fitLater)
	least := v.and(v.min(fitFirst, fitLater), twoGaps)
	stuck := v.without(starts, v.or(m.atLeast[4], all(v.or, taken...)))
	cells := v.sub(v.num(columns), v.count(m.gaps))
	return []*node{
		fits,
		finishes,
		v.flag(v.eq(finishes, bag.count)),
		v.and(finishes, fewerLeft(4)),
		least,
		v.mul(least, v.max(fitFirst, fitLater)),
		v.and(v.pairsAsWide(bag, cells), oneGap),
		v.count(stuck),
		v.mul(bag.has[board.I], v.flag(m.atLeast[4])),
		v.mul(bag.threes, v.flag(m.atLeast[3])),
		v.without(gapCount, fewerLeft(5)),
		v.and(cells, fewerLeft(5)),
	}
}

// pairsAsWide counts the ordered pairs of bottom rows, of two pieces in the bag, that together are as wide as
// the only gap in a row of that many cells. It is 0 unless that gap has 4 to 7 cells.
func (v *view) pairsAsWide(bag bagContents, cells *node) *node {
	fours := bag.has[board.I]
	otherOnes := v.plus(bag.ones, -1) // every piece with a row of 3 or 4 cells can also have one of 1
	twoAndThree := v.sub(v.mul(bag.twos, bag.threes), v.add(bag.has[board.J], bag.has[board.L]))
	twoAlike := func(pieces *node) *node { return v.mul(pieces, v.plus(pieces, -1)) }
	bothOrders := func(pairs *node) *node { return v.shl(pairs, 1) }
	forWidth := func(width int, pairs *node) *node { return v.and(pairs, v.eq(cells, v.num(columns-width))) }
	return all(v.or,
		forWidth(4, v.add(twoAlike(bag.twos), bothOrders(v.mul(otherOnes, bag.threes)))),
		forWidth(5, bothOrders(v.add(twoAndThree, v.mul(otherOnes, fours)))),
		forWidth(6, v.add(twoAlike(bag.threes), bothOrders(v.mul(bag.twos, fours)))),
		forWidth(7, bothOrders(v.mul(bag.threes, fours))))
}
