package main

import (
	"fmt"
	"math/bits"

	"stackwright/board"
)

func writeRoutines(t *variant, out emitter) {
	t.frame, t.constAt = map[string]int{}, map[string]int{}
	b := &builder{variant: t, out: out, nodes: map[string]*node{}}
	b.variable("inputs", (weightRow+weightWords())*t.halves(), 0)
	b.variable("spills", spillSlots, 0)
	routine := func(name, second string, v *view, body func(*view)) {
		v.builder = b
		out.begin(t.prefix+name, second)
		body(v)
		b.flush(nil)
		out.end()
	}
	routine("Prepare", "", &view{mode: base}, (*view).prepare)
	for i, t := range turns() {
		routine(fmt.Sprint("Sift", i), "", &view{mode: delta, width: t.shape.Width, turn: t}, (*view).sift)
	}
	routine("Score", "out", &view{mode: whole}, (*view).score)
	routine("Measure", "out", &view{mode: whole, keepValues: true}, (*view).score)
	for width := range 5 {
		routine(fmt.Sprint("Boards", width), "rows", &view{mode: base, width: width}, (*view).layOutBoards)
		if width > 0 {
			routine(fmt.Sprint("Pieces", width), "rows", &view{mode: base, width: width}, (*view).layOutPieces)
		}
	}
	for i, body := range []func(*view){(*view).addFormula, (*view).rerank} {
		out.beginList(t.prefix + []string{"AddFormula", "Rerank"}[i])
		body(&view{builder: b, mode: delta})
		b.flush(nil)
		out.end()
	}
	routine("Describe", "out", &view{mode: whole}, (*view).describe)
	if t.bits == 16 {
		out.beginList(t.prefix + "Assess")
		b.assess()
		b.flush(nil)
		out.end()
	}
	writeListRoutines(b)
	out.data(t.prefix+"Data", t.constants)
}

// wordRow returns the registers of a row of 32-bit words.
func (v *view) wordRow(at address, row int) []address {
	places := make([]address, v.halves())
	for i := range places {
		places[i] = at
		places[i].word += (row*v.halves() + i) * v.words
	}
	return places
}

func (v *view) loadWords(places []address) []*node {
	return each(0, len(places)-1, func(i int) *node { return v.load(places[i]) })
}

func (v *view) storeWords(places []address, f func(half int) *node) {
	for i, value := range each(0, len(places)-1, f) {
		v.store(places[i], value)
	}
}

func (v *view) input(row int) *node {
	return v.narrow(opNarrow, v.loadWords(v.wordRow(address{}, row)))
}

func (v *view) sifted(row int) []address {
	return v.wordRow(v.variable("sifted", siftedRows*v.halves(), 0), row)
}

// sums is where the score of the move adds up. After sift it holds the score at
// each column: the first half of the lanes for all ten columns, then the second.
func (v *view) sums() []address {
	places := make([]address, v.halves())
	for i := range places {
		places[i] = v.variable("sums", columns*v.halves(), columns*i)
		places[i].byX = v.mode == delta
	}
	return places
}

// output writes a row of the scorer's results.
func (v *view) output(row int, halves []*node) {
	v.storeWords(v.wordRow(address{space: inOut, word: row * outStride}, 0), func(i int) *node { return halves[i] })
}

// measure returns the score so far plus the weighted features of a block.
func (v *view) measure(index int) []*node {
	v.block, v.folds = blocks[index].features[0], 0
	values := append(blocks[index].measure(v), v.num(0))
	if len(values) != len(blocks[index].features)+1 {
		panic(v.block + ": the block's names and values differ in number")
	}
	for k := 0; v.keepValues && k < len(values)-1; k++ {
		v.output(outValues+2*firstWord(index)+k, v.widen(values[k], v.num(0)))
	}
	sums := v.loadWords(v.sums())
	for k := 0; k+1 < len(values); k += 2 {
		if is(values[k], 0) && is(values[k+1], 0) {
			continue
		}
		weights := v.loadWords(v.wordRow(address{}, weightRow+firstWord(index)+k/2))
		for i, product := range v.dot(values[k], values[k+1], weights) {
			sums[i] = v.onWords(opAdd, 0, sums[i], product)
		}
		if v.mode != base {
			v.now(sums...) // both halves, so that the values can leave their registers
		}
	}
	return sums
}

// measureOptional adds every block but the first, which every policy gets.
func (v *view) measureOptional(repeat func(body func())) {
	measure := func(bit, first, last int) {
		v.ifBlock(bit, func() {
			repeat(func() {
				for index := first; index <= last; index++ {
					if sums := v.measure(index); v.mode != base {
						v.storeWords(v.sums(), func(i int) *node { return sums[i] })
					}
				}
			})
		})
	}
	for index := 1; index < siftable || v.mode == whole && index < len(blocks); index++ {
		measure(index, index, index)
	}
	measure(jointBit, firstJoint, lastJoint)
}

func once(body func()) { body() }

// onlyIf lowers the score to the least there is, outside the lanes of the mask. It takes
// the minimum with the mask, whose top bit is flipped to make the greatest word or the least.
func (v *view) onlyIf(mask *node, scores []*node) []*node {
	flipped := v.xor(mask, v.num(1<<(v.bits-1)))
	if v.bits == 32 {
		mask = flipped
	}
	for i, limit := range v.widen(mask, flipped) {
		scores[i] = v.onWords(opMin, 0, scores[i], limit)
	}
	return scores
}

func (v *view) tooHigh() *node { return v.gt(v.add(v.row(), v.pieceHeight()), v.boardHeight()) }

// word returns a constant of 32-bit words, whatever the width of a lane.
func (b *builder) word(w uint32) *node {
	if b.bits == 32 {
		return b.num(int(w))
	}
	return b.pattern(w)
}

// openRows returns the rows that are not full.
func (v *view) openRows() *node {
	v.block, v.folds = "open", 0
	if v.mode == delta {
		return v.combine(singles, v.or, []*node{v.not(v.overPiece(v.and, v.col))})
	}
	return v.fold(singles, v.or, func(i int) *node { return v.not(v.col(i)) })
}

// prepare measures the boards as they are, ahead of sift.
func (v *view) prepare() {
	for i := -margin; i < columns+margin; i++ {
		col, height := v.num(-1), v.num(64)
		if !v.isWall(i) {
			col = v.input(boardRow + i)
			height = v.length(col)
		}
		v.store(v.perColumn("col", i), col)
		v.store(v.perColumn("colHeight", i), height)
	}
	v.storeWords(v.sifted(siftedScore), func(int) *node { return v.word(1 << 31) })
	v.store(v.variable("bestRow", 1, 0), v.num(0))
	v.store(v.variable("bestGaps", 1, 0), v.num(0))
	v.openRows()
	v.measure(0)
	v.measureOptional(once)
}

// sift tries one turn of one piece in every column, on every lane's board. It
// keeps the best legal move that clears no row, and marks those that clear.
func (v *view) sift() {
	overX := func(body func()) { v.forX(columns-v.width+1, body) }
	bestRow, bestGaps, clearing := v.variable("bestRow", 1, 0), v.variable("bestGaps", 1, 0), v.variable("clearing", board.Turns, v.number)
	v.store(clearing, v.num(0))
	overX(func() {
		row := v.overPiece(v.max, func(i int) *node {
			return v.plus(v.load(v.perColumn("colHeight", i)), -v.shape.Bottom[i])
		})
		v.store(v.perMove("row", 0), row)
		v.store(v.perMove("unit", 0), v.plus(v.below(row), 1))
		for i := range v.width {
			v.store(v.perMove("newCol", i), v.or(v.piece(i), v.before(i)))
		}
		v.storeWords(v.sums(), func(int) *node { return v.num(0) })
	})
	v.measureOptional(overX)
	overX(func() {
		quiet := v.eq(v.openRows(), v.num(-1))
		clears := v.without(v.perX(func(x int) int { return 1 << x }), quiet)
		v.store(clearing, v.or(clears, v.load(clearing)))

		scores := v.onlyIf(v.without(quiet, v.tooHigh()), v.measure(0))
		best := v.loadWords(v.sifted(siftedScore))
		gains := each(0, len(best)-1, func(i int) *node { return v.onWords(opGreater, 0, scores[i], best[i]) })
		gain := v.narrow(opNarrowMask, gains)
		// Moves come in rising order, so the later gain has the greater number, whatever lies in the bits below it.
		note := func(at address, bits int, value *node) {
			move := v.perX(func(x int) int { return (v.number<<4 | x) << bits })
			v.store(at, v.max(v.and(gain, v.add(value, move)), v.load(at)))
		}
		note(bestRow, landingMove, v.row())
		note(bestGaps, landingGaps, v.overPiece(v.add, v.gap))
		v.storeWords(v.sifted(siftedScore), func(i int) *node { return v.onWords(opMax, 0, scores[i], best[i]) })
		v.storeWords(v.sums(), func(i int) *node { return scores[i] })
	})
	if v.last {
		v.reportSifted(bestRow, bestGaps)
	}
}

// reportSifted lays out what the sieve found in all the turns of a piece, two numbers of 16 bits to a word.
func (v *view) reportSifted(bestRow, bestGaps address) {
	put := func(row int, low, high *node) {
		if v.bits == 32 {
			low = v.or(low, v.shl(high, 16))
		}
		v.storeWords(v.sifted(row), func(i int) *node { return v.widen(low, high)[i] })
	}
	clears := func(turn int) *node {
		if turn > v.number {
			return v.num(0)
		}
		return v.load(v.variable("clearing", board.Turns, turn))
	}
	put(siftedLanding, v.load(bestRow), v.load(bestGaps))
	put(siftedClearsLow, clears(0), clears(1))
	put(siftedClearsHigh, clears(2), clears(3))
}

// play plays each lane's own move on its own board, and gives the board that follows.
func (v *view) play() {
	full := v.drop()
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
	for i := range columns {
		v.output(i, v.widen(v.col(i), v.num(0)))
		v.store(v.perColumn("colHeight", i), v.length(v.col(i)))
	}
	stack, area := v.overPiece(v.max, v.height), v.overPiece(v.add, v.height)
	v.output(outFacts, v.widen(all(v.or, v.cleared("lines"), v.shl(stack, factsStack), v.shl(area, factsArea)), v.num(0)))
}

// score plays each lane's move, and measures the result.
func (v *view) score() {
	v.play()
	v.ifBlock(landingBit, func() {
		for i := range columns {
			v.output(outPrevious+i, v.widen(v.before(i), v.num(0)))
			v.output(outLanded+i, v.widen(v.piece(i), v.num(0)))
		}
	})
	v.ifBlock(beforeBit, func() { // put the full rows back
		for i := range columns {
			v.store(v.perColumn("col", i), v.or(v.before(i), v.piece(i)))
			v.store(v.perColumn("colHeight", i), v.length(v.col(i)))
		}
	})
	v.storeWords(v.sums(), func(int) *node { return v.num(0) })
	v.measureOptional(once)
	v.output(outScore, v.onlyIf(v.not(v.tooHigh()), v.measure(0)))
}

// drop lands the piece, and returns where the mask of the full rows is kept.
func (v *view) drop() address {
	shape := func(i int) *node { return v.nibble(v.input(moveRow+i/4), i%4) }
	// A column whose lowest cell is b up in the piece stops it at row height - b:
	// the length of the column times 4 >> b, over 4.
	reach := v.overPiece(v.or, func(i int) *node {
		v.store(v.perColumn("before", i), v.input(boardRow+i))
		return v.mul(v.before(i), v.lookupTiny(shape(i), func(cells int) int { return 4 >> bits.TrailingZeros(uint(cells)) }))
	})
	row := v.length(v.shr(reach, 2))
	unit := v.plus(v.below(row), 1)
	for i := range columns {
		v.store(v.perColumn("piece", i), v.mul(shape(i), unit))
		v.store(v.perColumn("col", i), v.or(v.before(i), v.piece(i)))
	}
	full, facts := v.overPiece(v.and, v.col), v.input(moveRow+3)
	// Bits 4-7 and 8-11 of facts hold, row by row, the piece's cells less one.
	extra := func(plane int) cells { return cells{v.and(full, v.mul(v.nibble(facts, 1+plane), unit)), plane} }
	v.store(v.perMove("row", 0), row)
	v.store(v.perMove("pieceHeight", 0), v.nibble(facts, 0))
	v.store(v.perMove("lines", 0), v.count(full))
	v.store(v.perMove("eroded", 0), v.add(v.count(full), v.weigh([]cells{extra(0), extra(1)})))
	v.store(v.perMove("full", 0), full)
	return v.perMove("full", 0)
}
