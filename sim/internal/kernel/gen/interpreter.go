package main

import (
	"bytes"
	"fmt"
	"slices"
)

// The routine Interpret runs a formula's program, which is a list of calls. A call does one operation on some rows,
// and a row is ten registers. The kernel's draft.go builds the calls, and finds each operation by its name here.
//
// Most calls have only a few rows. So they are all run within one routine, since a call from Go to assembly costs as
// much as two rows do.

// rowRegisters is enough for a register for each column that a piece can be dropped in.
const rowRegisters = columns

// These are the offsets in bytes of the fields of the kernel's type call, on a 64-bit CPU.
const (
	callCode        = 0
	callRows        = 4
	callLeftStride  = 8
	callRightStride = 12
	callOut         = 16
	callLeft        = 24
	callRight       = 32
	callBytes       = 40
)

// rowOp is an operation of the interpreter.
type rowOp struct {
	name string
	body func(b *builder) // for one row
	// outStays says that all the rows go to the same row at out. By default, each goes to the next.
	outStays bool
}

// rowOps returns all the operations. The code of each is its index.
func rowOps() []rowOp { return slices.Concat(elementwiseOps(), reducingOps(), ratingOps(), sieveOps()) }

// writeCallCodes tells the kernel what the interpreter can do.
func writeCallCodes() {
	out := bytes.NewBufferString(header)
	fmt.Fprintf(out, `package kernel

const rowRegisters = %d // in a row of a formula's program

// callCodes numbers the operations of the interpreter.
var callCodes = map[string]uint32{
`, rowRegisters)
	for code, op := range rowOps() {
		fmt.Fprintf(out, "%q: %d,\n", op.name, code)
	}
	out.WriteString("}\n")
	writeGo("calls_gen.go", out)
}

// interpret writes the body of Interpret.
func (b *builder) interpret() {
	var bodies []func()
	for _, op := range rowOps() {
		outWords := rowRegisters * b.words
		if op.outStays {
			outWords = 0
		}
		bodies = append(bodies, func() {
			b.out.forRows(outWords, b.asRuns(func() { op.body(b) }))
		})
	}
	b.out.forCalls(bodies)
}

// inRow returns register x of a row of a call's operand. Rows count from the one that the call has got to.
func (b *builder) inRow(operand space, row, x int) address {
	return address{space: operand, word: (row*rowRegisters + x) * b.words}
}

// rowLoop runs body for each register of a row. That finds each operand's register through at.
type rowLoop func(b *builder, body func(at func(space) address))

// unrolled is the rowLoop for operations that cost no more than a round of a loop does.
func unrolled(b *builder, body func(at func(space) address)) {
	for x := range rowRegisters {
		body(func(operand space) address { return b.inRow(operand, 0, x) })
	}
}

// looped is the rowLoop for the others.
func looped(b *builder, body func(at func(space) address)) {
	b.forX(rowRegisters, func() {
		body(func(operand space) address { return byX(b.inRow(operand, 0, 0)) })
	})
}

// ratingOps take a program's inputs from rows of 32-bit words, and turn its results into ratings.
func ratingOps() []rowOp {
	forEachX := func(name string, body func(v *view, x int)) rowOp {
		return rowOp{name: name, body: func(b *builder) {
			for x := range rowRegisters {
				body(b.viewOf(whole), x)
				b.flush(nil) // or else each store would wait for all the others' values: see schedule
			}
		}}
	}
	return []rowOp{
		forEachX("Narrow", (*view).narrowAt),
		forEachX("Widen", (*view).widenAt),
		forEachX("ClearRatings", (*view).clearRatingsAt),
		forEachX("WeighMoves", (*view).weighMovesAt),
		forEachX("AddRatings", (*view).addRatingsAt),
	}
}

// wordsAt returns the words that stand for register x of a row, in an operand that has a word for each lane.
func (v *view) wordsAt(operand space, x int) []address { return v.wordRow(address{space: operand}, x) }

func (v *view) narrowAt(x int) {
	v.store(v.inRow(inOut, 0, x), v.narrow(opNarrow, v.loadWords(v.wordsAt(inLeft, x))))
}

// widenAt keeps the sign of each lane.
func (v *view) widenAt(x int) {
	value := v.load(v.inRow(inLeft, 0, x))
	v.storeWords(v.wordsAt(inOut, x), v.widen(value, v.gt(v.num(0), value)))
}

// formulaRatings is where the weighted formulas add up, for register x of a row. It is laid out as sums is.
func (v *view) formulaRatings(x int) []address {
	places := make([]address, v.halves())
	for i := range places {
		places[i] = v.variable("formulaRatings", rowRegisters*v.halves(), rowRegisters*i+x)
	}
	return places
}

func (v *view) clearRatingsAt(x int) {
	v.storeWords(v.formulaRatings(x), v.eachHalf(func(int) *node { return v.num(0) }))
}

// weighMovesAt weighs the left row and the right. The weights are at out, with a word for each move.
func (v *view) weighMovesAt(x int) {
	v.weighPair(v.inRow(inLeft, 0, x), v.inRow(inRight, 0, x), v.wordsAt(inOut, x), v.formulaRatings(x))
}

// weighPair adds two formulas' values to some ratings. A word has the weights of both.
func (v *view) weighPair(first, second address, weightsAt, ratings []address) {
	x := v.load(first)
	y := v.load(second)
	weights := v.loadWords(weightsAt)
	var products []*node
	if v.bits == 16 {
		products = v.dot(x, y, weights)
	} else { // the values may be too large for dot, which serves here only to part the two weights
		low := v.dot(v.num(1), v.num(0), weights)[0]
		high := v.dot(v.num(0), v.num(1), weights)[0]
		products = []*node{v.add(v.mul(x, low), v.mul(y, high))}
	}
	v.storeWords(ratings, v.pairwise(opAdd, products, v.loadWords(ratings)))
}

// addRatingsAt adds the formulas to the ratings at out. That of an illegal move must stay the least.
func (v *view) addRatingsAt(x int) {
	ratings := v.loadWords(v.wordsAt(inOut, x))
	isIllegal := v.eachHalf(func(i int) *node { return v.onWords(opEqual, ratings[i], v.word(illegal)) })
	added := v.pairwise(opAndNot, v.loadWords(v.formulaRatings(x)), isIllegal)
	v.storeWords(v.wordsAt(inOut, x), v.pairwise(opAdd, ratings, added))
}
