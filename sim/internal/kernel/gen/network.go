package main

import (
	"fmt"
	"slices"

	"stackwright/weights/network"
)

// The routine assess runs the critic's network, which package network defines, on assessedBoards boards.
// Here a lane is not a board but a unit of the network, so a row of the network is a few registers.
//
// Its speed is bound by loads. So the boards go through together, and share the loads of the weights. The
// patterns' tables do not fit in the nearer caches, so each call prefetches the rows of the next call's boards.

const (
	rowWords = netUnits / 2
	images   = network.Images

	allImages = assessedBoards * images // of one call
)

// assess has the description of the first of its boards as its left operand, and the network as its right.
// Its result is a register for each board, with the risk in every word.
func (b *builder) assess() {
	b.firstLayer()
	b.flush(nil)

	const together = 2 // the sums of more boards would not fit in the registers
	partsOf := func(board int) address { return b.variable("riskParts", assessedBoards, board) }
	for first := 0; first < assessedBoards; first += together {
		sums := b.secondLayer(images*first, images*together)
		for i := range together {
			b.store(partsOf(first+i), b.outputLayer(first+i, sums[images*i:][:images]))
		}
	}
	b.flush(nil)

	for board := range assessedBoards {
		parts := each(0, b.words-1, func(word int) *node { return b.spreadWord(partsOf(board), word) })
		b.store(address{space: inOut, word: board * b.words}, all(b.addWords, parts...))
	}
}

// spreadWord loads the word that lies so many after an address into every word of a register.
func (b *builder) spreadWord(at address, word int) *node {
	at.word += word
	at.spread = true
	return b.load(at)
}

// netRow returns the registers of a row of the network.
func (b *builder) netRow(number int) []*node { return b.netRowVia(number, 0) }

// netRowVia is netRow, moved on by the word of the description that via names: see address.
func (b *builder) netRowVia(number, via int) []*node {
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

func (b *builder) addWords(x, y *node) *node { return b.onWords(opAdd, x, y) }
func (b *builder) pairDot(x, y *node) *node  { return b.apply(opPairDot, x, y) }

// firstUnits is where register r of an image's first layer is kept. The images are counted through all the boards.
func (b *builder) firstUnits(image, r int) address {
	return b.variable(fmt.Sprint("units", image), rowWords/b.words, r)
}

// describedWord returns the word of the description that holds one of its rows for a board.
func describedWord(row, board int) int { return row*describedStride + board }

// firstLayer stores each image's units. The features are the same in a board's images, so they are weighed once.
// That is mostly arithmetic, while adding the patterns' rows is mostly loads. They take turns, so that the CPU can do
// both at once.
func (b *builder) firstLayer() {
	const steps = assessedBoards * criticPatterns
	featureSums := slices.Repeat([][]*node{b.netRow(netBias)}, assessedBoards)
	var patternSums [allImages][]*node
	weighed := 0
	for step := range steps {
		board, pattern := step/criticPatterns, step%criticPatterns
		b.prefetchShare(0, step, steps)
		for side := range images {
			image := images*board + side
			row := b.netRowVia(side, patternVia(board, pattern))
			if pattern > 0 {
				row = b.inStep(b.add, patternSums[image], row)
			}
			patternSums[image] = row
		}

		for ; weighed < criticFeatures*(step+1)/steps; weighed++ {
			b.weighFeature(weighed, featureSums)
		}
	}
	for image := range patternSums {
		sums := b.inStep(b.add, featureSums[image/images], patternSums[image])
		for r, units := range b.inStep(b.max, sums, b.netRow(netFloor)) {
			b.store(b.firstUnits(image, r), units)
		}
	}
}

// patternVia returns the via of the pair that a board picks for a pattern.
func patternVia(board, pattern int) int { return 1 + describedWord(criticFeatures+pattern, board) }

// prefetchShare asks for some pairs of the next call, at one of the steps of layer 0 or 1. The CPU can wait for only
// a few at a time, so each layer takes half of the boards, and spreads their pairs evenly over its steps.
func (b *builder) prefetchShare(layer, step, steps int) {
	// The first pattern is the bag's, and the last are one for each column. Their small tables stay in the cache.
	const patterns = criticPatterns - 1 - columns
	const half = assessedBoards / 2
	const pairs = half * patterns
	for n := pairs * step / steps; n < pairs*(step+1)/steps; n++ {
		board := assessedBoards + layer*half + n%half
		for side := range images {
			b.prefetch(address{space: inRight, word: side * rowWords, via: patternVia(board, 1+n/half)})
		}
	}
}

// weighFeature adds feature f, times its weights, to each board's sums.
func (b *builder) weighFeature(f int, sums [][]*node) {
	for board := range sums {
		value := b.spreadWord(address{space: inLeft}, describedWord(f, board))
		addWeighted := func(sum, weights *node) *node { return b.add(sum, b.mul(value, weights)) }
		sums[board] = b.inStep(addWeighted, sums[board], b.netRow(f))
	}
}

// secondLayer returns the sums, of 32 bits, of count images from the first.
// A word of the first layer is two units, and one operation weighs both.
func (b *builder) secondLayer(first, count int) [][]*node {
	var biases []*node
	for _, bias := range b.netRow(netSecondBias) { // the product widens it, and moves its point to that of the sums
		biases = append(biases, b.pairDot(bias, b.word(1<<netUnitBits)))
	}
	sums := slices.Repeat([][]*node{biases}, count)
	for pair := range rowWords {
		for i := range sums {
			b.prefetchShare(1, first*rowWords+pair*count+i, allImages*rowWords)
			units := b.spreadWord(b.firstUnits(first+i, 0), pair)
			addWeighted := func(sum, weights *node) *node { return b.addWords(sum, b.pairDot(units, weights)) }
			sums[i] = b.inStep(addWeighted, sums[i], b.netRow(netSecond+pair))
		}
	}
	return sums
}

// outputLayer weighs the units of both layers, in both images of a board. The result's words add up to the risk.
func (b *builder) outputLayer(board int, secondSums [][]*node) *node {
	var parts []*node
	for image, sums := range secondSums {
		for r, sum := range sums {
			rectified := b.onWords(opMax, sum, b.num(0))
			secondUnits := b.shiftWords(opShiftRight, rectified, netUnitBits)
			fromSecond := b.pairDot(secondUnits, b.netRow(netSecondOutput)[r])
			firstUnits := b.load(b.firstUnits(images*board+image, r))
			parts = append(parts, fromSecond, b.pairDot(firstUnits, b.netRow(netOutput)[r]))
		}
	}
	return all(b.addWords, parts...)
}
