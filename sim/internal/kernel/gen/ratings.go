package main

// Inputs, results and ratings have a 32-bit word for each lane. With lanes of 16 bits that is two registers, the
// halves, and otherwise it is one. So here such a row is a slice of addresses or of nodes, one for each half.

// illegal is the rating of an illegal move, as a word: the least signed number.
const illegal = 1 << 31

// boardGroups is the number of groups of words that hold a board's columns.
const boardGroups = (columns + groupWords - 1) / groupWords

// wordRow returns the registers of a row of words, among the rows that begin at an address.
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

func (v *view) storeWords(places []address, halves []*node) {
	for i, half := range halves {
		v.store(places[i], half)
	}
}

// eachHalf returns f of each half.
func (v *view) eachHalf(f func(half int) *node) []*node { return each(0, v.halves()-1, f) }

// pairwise does an operation on two rows of words.
func (v *view) pairwise(kind opKind, xs, ys []*node) []*node {
	return v.eachHalf(func(i int) *node { return v.onWords(kind, xs[i], ys[i]) })
}

// addWords adds two rows of words, of which the first may be known to be zero.
func (v *view) addWords(xs, ys []*node) []*node {
	if is(xs[0], 0) {
		return ys
	}
	return v.pairwise(opAdd, xs, ys)
}

// inputWords returns a row of the frame's inputs.
func (v *view) inputWords(row int) []*node {
	return v.loadWords(v.wordRow(address{space: inFrame}, row))
}

// input returns a row of the frame's inputs, as lanes.
func (v *view) input(row int) *node { return v.narrow(opNarrow, v.inputWords(row)) }

// output writes a row of the rater's results.
func (v *view) output(row int, halves []*node) {
	v.storeWords(v.wordRow(address{space: inOut, word: row * outStride}, 0), halves)
}

// sums is where the rating of the move adds up. After sift it holds the rating at
// each column: the first half of the lanes for all ten columns, then the second.
func (v *view) sums() []address {
	places := v.sumsAt(0)
	for i := range places {
		places[i].byX = v.mode == delta
	}
	return places
}

// sumsAt is where sift leaves the rating of the move at column x.
func (v *view) sumsAt(x int) []address {
	places := make([]address, v.halves())
	for i := range places {
		places[i] = v.variable("sums", columns*v.halves(), columns*i+x)
	}
	return places
}

func (v *view) clearSums() {
	v.storeWords(v.sums(), v.eachHalf(func(int) *node { return v.num(0) }))
}

// addBlock returns the rating so far plus the weighted features of a block.
func (v *view) addBlock(index int) []*node {
	return v.addValues(index, v.compute(blocks[index]))
}

// addValues returns the rating so far plus the weighted values of the features of a block.
func (v *view) addValues(index int, values []*node) []*node {
	zero := v.num(0)
	if v.keepValues {
		for k, value := range values {
			v.output(outValues+2*firstWord(index)+k, v.toWords(value))
		}
	}
	// A word has two weights, and one operation weighs two features. An odd one out is paired with zero.
	values = append(values, zero)
	sums := v.loadWords(v.sums())
	for k := 0; k+1 < len(values); k += 2 {
		if is(values[k], 0) && is(values[k+1], 0) {
			continue
		}
		weights := v.inputWords(weightRow + firstWord(index) + k/2)
		sums = v.addWords(sums, v.dot(values[k], values[k+1], weights))
		if v.mode != base {
			v.now(sums...) // both halves, so that the values can leave their registers
		}
	}
	return sums
}

// addWellsAndFurtherBlocks adds to the sums each block that is in use, apart from the core, which always is.
func (v *view) addWellsAndFurtherBlocks() {
	v.ifBlock(wellsBlock, func() { v.addBlocks(wellsBlock, wellsBlock) })
	v.addFurtherBlocks(once)
}

// addFurtherBlocks adds those in use that come after the wells. One test skips them all, since each skip is a jump.
// It wraps the code of each in loop, which is where the sieve goes over the columns.
func (v *view) addFurtherBlocks(loop func(body func())) {
	addIf := func(bit, first, last int) {
		v.ifBlock(bit, func() {
			loop(func() { v.addBlocks(first, last) })
		})
	}
	count := siftable
	if v.mode == whole {
		count = len(blocks)
	}
	v.ifBlock(furtherBit, func() {
		for index := wellsBlock + 1; index < count; index++ {
			addIf(index, index, index)
		}
		addIf(jointBit, firstJoint, lastJoint)
	})
}

// addBlocks adds those from first to last to the sums. In base mode only their partial results are wanted.
func (v *view) addBlocks(first, last int) {
	for index := first; index <= last; index++ {
		sums := v.addBlock(index)
		if v.mode != base {
			v.storeWords(v.sums(), sums)
		}
	}
}

// once is the loop of a routine that has one move in each lane.
func once(body func()) { body() }

// onlyIf makes the ratings illegal outside the lanes of the mask. A word of the mask is all ones or zero. With its
// top bit flipped, that is the greatest signed word or the least, and the result is the minimum with it.
func (v *view) onlyIf(mask *node, ratings []*node) []*node {
	flipped := v.xor(mask, v.num(1<<(v.bits-1)))
	limits := []*node{flipped}
	if v.bits == 16 { // the flipped lane is the word's high half
		limits = v.widen(mask, flipped)
	}
	return v.pairwise(opMin, ratings, limits)
}

// tooHigh marks the lanes whose piece sticks out at the top.
func (v *view) tooHigh() *node { return v.gt(v.pieceTop(), v.boardHeight()) }
