package main

import (
	"fmt"
	"math/bits"
	"slices"
)

// The critic's two routines. Package network defines what they compute.

// describe plays each lane's move, and lays out the critic's inputs for the board that follows.
func (v *view) describe() {
	v.play()
	row := 0
	put := func(words []*node) {
		for half, w := range words {
			v.store(v.variable("described", 2*describedRows, 2*row+half), w)
		}
		row++
	}
	// The critic sees the sets "rich" and "spawn", without their move features.
	unseen := []string{"lines", "eroded_cells", "landing_height", "landing_squared"}
	for _, blk := range blocks[:siftable] {
		if v.block, v.folds = blk.features[0], 0; v.block == "contact" {
			continue
		}
		for k, value := range blk.measure(v) {
			if !slices.Contains(unseen, blk.features[k]) {
				if v.bits == 32 {
					value = v.or(value, v.shl(value, 16))
				}
				put(v.widen(value, value))
			}
		}
		v.flush(nil)
	}
	v.outline()
	for _, mirrored := range []bool{false, true} {
		row++
		for _, index := range v.patterns(mirrored) {
			offsets := v.widen(index, v.num(0))
			put(each(0, len(offsets)-1, func(i int) *node { return v.onWords(opShiftLeft, bits.Len(2*netUnits-1), offsets[i]) }))
		}
		v.flush(nil)
	}
	if row != describedRows {
		panic("a description has another number of rows")
	}
}

// outline works out the small numbers that patterns are made of.
func (v *view) outline() {
	// A height is held to the board's, so that no board, however wrong, leads outside the network.
	height := func(i int) *node { return v.min(v.height(i), v.boardHeight()) }
	hole := func(i int) *node { return v.min(v.length(v.holes(i)), height(i)) }
	topHole := v.overPiece(v.max, hole)
	for i := range columns {
		v.store(v.perColumn("cover", i), v.mul(v.flag(hole(i)), v.min(v.sub(height(i), hole(i)), v.num(5))))
		v.store(v.perColumn("shaft", i), v.add(v.shr(v.mul(height(i), v.plus(height(i), 1)), 1), hole(i)))
		above := v.min(v.excess(v.plus(height(i), 1), topHole), v.num(5))
		v.store(v.perColumn("dig", i), v.add(above, v.and(v.eq(hole(i), topHole), v.shl(v.flag(hole(i)), 2))))
		if i+1 < columns {
			v.store(v.perColumn("step", i), v.min(v.excess(v.plus(height(i+1), 3), height(i)), v.num(6)))
		}
	}
	bit := func(row *node) *node { return v.plus(v.below(row), 1) }
	hole1, lowest := bit(v.excess(topHole, v.num(1))), bit(v.overPiece(v.min, height))
	belowTop := v.below(v.overPiece(v.max, height))
	top := v.xor(belowTop, v.shr(belowTop, 1))
	for k := range 3 {
		for group, row := range []*node{v.shl(hole1, k), v.shl(lowest, k), v.shr(top, k)} {
			v.store(v.variable("patternRows", 9, 3*group+k), row)
		}
	}
	v.flush(nil)
}

// patterns returns the row of each pattern of the board, or of its mirror image.
func (v *view) patterns(mirrored bool) (rows []*node) {
	place := func(i int) int {
		if mirrored {
			return columns - 1 - i
		}
		return i
	}
	digit := func(name string, i int) *node { return v.load(v.perColumn(name, place(i))) }
	step := func(i int) *node {
		switch {
		case i < 0 || i+1 >= columns:
			return v.num(0)
		case mirrored:
			return v.sub(v.num(6), digit("step", i+1))
		}
		return digit("step", i)
	}
	first := netPatterns
	add := func(size int, index *node) { rows, first = append(rows, v.plus(index, first)), first+size }
	number := func(radix int, digits ...*node) *node {
		return all(func(high, low *node) *node { return v.add(v.mul(high, v.num(radix)), low) }, digits...)
	}
	for i := range columns - 3 {
		add(7*7*7, number(7, step(i), step(i+1), step(i+2)))
	}
	for i := range columns {
		add(6*7*7, number(7, digit("cover", i), step(i-1), step(i)))
	}
	for i := range columns - 1 {
		add(10*10, number(10, digit("dig", i), digit("dig", i+1)))
	}
	for k := range 9 {
		row := v.load(v.variable("patternRows", 9, k))
		add(1<<columns, all(func(high, low *node) *node { return v.add(v.shl(high, 1), low) },
			each(0, columns-1, func(i int) *node { return v.flag(v.and(v.col(place(i)), row)) })...))
	}
	for i := range columns {
		add(1, v.mul(digit("shaft", i), v.num(columns)))
	}
	return rows
}

const rowWords = netUnits / 2

// netRow returns the registers of a row of the network, moved on by the word of the description that via names.
func (b *builder) netRow(number, via int) []*node {
	return each(0, rowWords/b.words-1, func(r int) *node {
		return b.load(address{space: inRight, word: number*rowWords + r*b.words, via: via})
	})
}

// inStep combines two rows, and has the result computed at once, so that they need not wait in registers.
func (b *builder) inStep(op func(x, y *node) *node, xs, ys []*node) []*node {
	results := each(0, len(xs)-1, func(r int) *node { return op(xs[r], ys[r]) })
	b.now(results...)
	return results
}

// assess judges one board. The left list is its description, and the right is the network.
// The result is a register whose words sum to the risk.
func (b *builder) assess() {
	stride := 2 * b.words
	addWords := func(x, y *node) *node { return b.onWords(opAdd, 0, x, y) }
	pairDot := func(x, y *node) *node { return b.apply(opPairDot, x, y) }
	// weigh adds a row of weights, times one word, to the sums.
	weigh := func(sums []*node, add, times func(x, y *node) *node, word *node, row int) []*node {
		return b.inStep(func(sum, weights *node) *node { return add(sum, times(word, weights)) }, sums, b.netRow(row, 0))
	}
	unitsAt := func(image, r int) address { return b.variable(fmt.Sprint("units", image), rowWords/b.words, r) }

	shared := b.netRow(netBias, 0)
	for f := range criticFeatures {
		shared = weigh(shared, b.add, b.mul, b.load(address{space: inLeft, word: f * stride, spread: true}), f)
	}
	for image := range 2 {
		sums := shared
		for p := range criticPatterns {
			sums = b.inStep(b.add, sums, b.netRow(0, 1+(criticFeatures+image*criticPatterns+p)*stride))
		}
		for r, units := range b.inStep(b.max, sums, b.netRow(netFloor, 0)) {
			b.store(unitsAt(image, r), units)
		}
	}
	b.flush(nil)

	// Both images go through the second layer together, which gives the CPU more sums to work on at once.
	biases := each(0, rowWords/b.words-1, func(r int) *node { return pairDot(b.netRow(netSecondBias, 0)[r], b.word(1<<netUnitBits)) })
	second := [2][]*node{biases, biases}
	for pair := range rowWords {
		for image := range second {
			from := unitsAt(image, 0)
			from.word, from.spread = from.word+pair, true
			second[image] = weigh(second[image], addWords, pairDot, b.load(from), netSecond+pair)
		}
	}
	var parts []*node
	for image, sums := range second {
		for r, sum := range sums {
			unit := b.onWords(opShiftRight, netUnitBits, b.onWords(opMax, 0, sum, b.num(0)))
			parts = append(parts, pairDot(unit, b.netRow(netSecondOutput, 0)[r]), pairDot(b.load(unitsAt(image, r)), b.netRow(netOutput, 0)[r]))
		}
	}
	b.store(address{space: inOut}, all(addWords, parts...))
}
