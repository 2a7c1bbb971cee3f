package main

import "fmt"

// These operations of the interpreter join a program to the sieve. The program runs before each turn is sifted.
// Register x of a row then has the piece dropped at x, with a game in each lane.

func sieveOps() []rowOp {
	ops := []rowOp{
		{name: "WeighGames", body: func(b *builder) { b.viewOf(delta).weighGames() }},
		{name: "Repeat", body: (*builder).repeatRegister},
		{name: "Diagonal", body: (*builder).copyToDiagonal},
		{name: "Columns", body: func(b *builder) { b.viewOf(base).layOutColumns() }},
	}
	for i, t := range turns() {
		drop := func(b *builder) {
			v := &view{builder: b, mode: delta, width: t.shape.Width, turn: t}
			v.layOutDrops()
		}
		ops = append(ops, rowOp{name: fmt.Sprint("Drop", i), body: drop})
	}
	return ops
}

// layOutColumn gives a program what the sieve knows of column i: its cells, its height and its holes.
// Those go to the call's three operands.
func (v *view) layOutColumn(i int, at func(space) address) {
	v.store(at(inOut), v.col(i))
	v.store(at(inLeft), v.height(i))
	v.store(at(inRight), v.holes(i))
}

// layOutColumns lays out the boards before the move, with column x in register x of one row.
func (v *view) layOutColumns() {
	for x := range columns {
		v.layOutColumn(x, func(operand space) address { return v.inRow(operand, 0, x) })
	}
}

// layOutDrops lays out the columns that a turn changes, with a row for each column of the piece.
func (v *view) layOutDrops() {
	v.forX(columns-v.width+1, func() {
		v.dropAtX()
		for i := range v.width {
			v.layOutColumn(i, func(operand space) address { return byX(v.inRow(operand, i, 0)) })
		}
		v.dropStores(inFrame) // sift drops the piece again
	})
}

// repeatRegister fills a row with the first register on the left.
func (b *builder) repeatRegister() {
	for x := range rowRegisters {
		b.store(b.inRow(inOut, 0, x), b.load(b.inRow(inLeft, 0, 0)))
	}
}

// copyToDiagonal copies register x of the left row to that of the row which is x further on.
func (b *builder) copyToDiagonal() {
	for x := range rowRegisters {
		b.store(b.inRow(inOut, x, x), b.load(b.inRow(inLeft, 0, x)))
	}
}

// weighGames weighs the left row and the right. The weights are at out, with a word for each lane.
func (v *view) weighGames() {
	looped(v.builder, func(at func(space) address) {
		v.weighPair(at(inLeft), at(inRight), v.wordsAt(inOut, 0), v.formulaRatingsAtX())
	})
}

func (v *view) formulaRatingsAtX() []address {
	places := v.formulaRatings(0)
	for i := range places {
		places[i].byX = true
	}
	return places
}

// addFormulaRatings adds the formulas to the sums of sift, as if they were an optional block.
func (v *view) addFormulaRatings(loop func(body func())) {
	v.ifBlock(formulasBit, func() {
		loop(func() {
			v.storeWords(v.sums(), v.pairwise(opAdd, v.loadWords(v.sums()), v.loadWords(v.formulaRatingsAtX())))
		})
	})
}
