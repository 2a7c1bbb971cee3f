package main

import (
	"fmt"
	"slices"

	"stackwright/features"
)

// The choosers are the routines that only a search needs. They keep each game's best few moves as the sieve rates
// them, and play the moves that were kept.

// topSizes are the numbers of moves that a routine Top can keep.
var topSizes = []int{4, mostTop}

// writeChoosers writes those routines.
func (b *builder) writeChoosers() {
	for _, size := range topSizes {
		b.routine(fmt.Sprint("Top", size), sieveSignature, func() { b.viewOf(whole).keepTop(size) })
	}
	b.routine("Play", outSignature, b.viewOf(whole).playAndRateMove)
}

// declareChoosers writes their fields of the kernel's description of the variant.
func (v *variant) declareChoosers(line func(format string, args ...any)) {
	line("choosers: choosers{")
	line("topAt: %d,", v.frame["top"])
	line("topFour: %sTop4,", v.prefix)
	line("topEight: %sTop8,", v.prefix)
	line("play: %sPlay,", v.prefix)
	line("},")
}

// top returns a row of the best moves so far: see mostTop.
func (v *view) top(row int) []address {
	return v.wordRow(v.variable("top", topRows*v.halves(), 0), row)
}

// keepTop inserts the quiet moves of the turn that was just sifted into each lane's sorted list of the best.
// It takes one half of the lanes at a time, so that their lists can stay in registers.
func (v *view) keepTop(size int) {
	for half := range v.halves() {
		keys := each(0, size-1, func(i int) *node { return v.load(v.top(i)[half]) })
		largest := v.load(v.top(topLargest)[half])
		for x := range columns {
			rating := v.load(v.sumsAt(x)[half])
			// The illegal rating is its own absolute value, and so changes nothing.
			largest = v.onWords(opMax, largest, v.onWords(opAbs, rating))
			key := v.keyOf(rating, x)
			v.now(largest)
			for i := range keys { // each place keeps the better key, and passes the other on
				better := v.onWords(opMax, keys[i], key)
				key = v.onWords(opMin, keys[i], key)
				keys[i] = better
				v.now(better)
			}
		}
		for i, key := range keys {
			v.store(v.top(i)[half], key)
		}
		v.store(v.top(topLargest)[half], largest)
		v.flush(nil)
	}
}

// keyOf returns the key of the turn's move at x, which has that rating.
func (v *view) keyOf(rating *node, x int) *node {
	const least = 1<<32 - topLimit // -topLimit, as a word
	shifted := v.shiftWords(opShiftLeft, v.onWords(opMax, rating, v.word(least)), placementBits)
	tie := v.onWords(opSub, v.load(v.firstTie()), v.word(uint32(x)))
	return v.onWords(opOr, shifted, tie)
}

// firstTie holds, in each word, the low bits of the key of the turn's first placement.
func (v *view) firstTie() address { return v.variable("firstTie", 1, 0) }

// readyForTop tells keepTop which turn has been sifted, and that the columns beyond its last have no move.
func (v *view) readyForTop() {
	v.store(v.firstTie(), v.word(placementMask-uint32(v.placement(0))))
	for x := v.lastX() + 1; x < columns; x++ {
		v.storeWords(v.sumsAt(x), v.eachHalf(func(int) *node { return v.word(illegal) }))
	}
}

// playAndRateMove is the rater for legal moves, if only the part of a rating that the move features give is wanted.
// The sieve can go on from the boards that it leaves in the frame.
func (v *view) playAndRateMove() {
	v.play()
	v.output(outRating, v.rateMoveFeatures())
}

// rateMoveFeatures weighs the move features of the blocks in use. Those read only the piece and the board before it,
// and no store needs the other features, so those are left out of the routine.
func (v *view) rateMoveFeatures() []*node {
	v.clearSums()
	for index, b := range blocks {
		isOfMove := func(name string) bool { return features.ByName(name).OfMove() }
		if !slices.ContainsFunc(b.features, isOfMove) {
			continue
		}
		add := func() {
			values := v.compute(b)
			for k, name := range b.features {
				if !isOfMove(name) {
					values[k] = v.num(0)
				}
			}
			v.storeWords(v.sums(), v.addValues(index, values))
		}
		if index == coreBlock {
			add()
		} else {
			v.ifBlock(index, add)
		}
	}
	return v.loadWords(v.sums())
}
