package main

import "fmt"

// These are the interpreter's operations that compute formulas. Package formula defines what they mean.

// laneOp computes a register of a row from those of the left and the right row. One with a single operand ignores y.
type laneOp func(b *builder, x, y *node) *node

// onEach returns the operation that does op on every register of a row.
func onEach(name string, loop rowLoop, op laneOp) rowOp {
	return rowOp{name: name, body: func(b *builder) {
		loop(b, func(at func(space) address) {
			b.store(at(inOut), op(b, b.load(at(inLeft)), b.load(at(inRight))))
		})
	}}
}

func elementwiseOps() []rowOp {
	ops := []rowOp{
		onEach("Copy", unrolled, func(_ *builder, x, _ *node) *node { return x }),
		onEach("Add", unrolled, (*builder).add),
		onEach("Sub", unrolled, (*builder).sub),
		onEach("Mul", unrolled, (*builder).mul),
		onEach("Min", unrolled, (*builder).min),
		onEach("Max", unrolled, (*builder).max),
		onEach("And", unrolled, (*builder).and),
		onEach("Or", unrolled, (*builder).or),
		onEach("Xor", unrolled, (*builder).xor),
		// A comparison gives all ones, of which the shift leaves one.
		onEach("Equal", unrolled, func(b *builder, x, y *node) *node { return b.shr(b.eq(x, y), b.bits-1) }),
		onEach("Less", unrolled, func(b *builder, x, y *node) *node { return b.shr(b.gt(y, x), b.bits-1) }),
		onEach("Abs", unrolled, func(b *builder, x, _ *node) *node { return b.abs(x) }),
		onEach("Length", looped, func(b *builder, x, _ *node) *node { return b.length(x) }),
		onEach("Below", looped, func(b *builder, x, _ *node) *node { return b.below(x) }),
		onEach("Count", looped, func(b *builder, x, _ *node) *node { return b.count(x) }),
		onEach("Pairs", looped, (*builder).pairs),
		onEach("Runs", looped, (*builder).runsBelow),
		onEach("ClearRows", looped, (*builder).clearRows),
	}
	for rows := 1; rows <= 16; rows *= 2 {
		loop := looped
		if rows == 1 { // the others are rare
			loop = unrolled
		}
		ops = append(ops,
			onEach(fmt.Sprint("ShiftUp", rows), loop, func(b *builder, x, _ *node) *node { return b.shl(x, rows) }),
			onEach(fmt.Sprint("ShiftDown", rows), loop, func(b *builder, x, _ *node) *node { return b.shr(x, rows) }))
	}
	return ops
}

// reduction is a way to combine a list of terms.
type reduction struct {
	name    string
	combine laneOp
	// limit leaves out a term. Given the number that combine ignores, such as 0 for a sum, it returns that number.
	// Given the complement of that number, it returns the term.
	limit laneOp
}

var (
	summing    = reduction{name: "Add", combine: (*builder).add, limit: (*builder).and}
	reductions = []reduction{
		summing,
		{name: "Or", combine: (*builder).or, limit: (*builder).and},
		{name: "And", combine: (*builder).and, limit: (*builder).or},
		{name: "Min", combine: (*builder).min, limit: (*builder).max},
		{name: "Max", combine: (*builder).max, limit: (*builder).min},
	}
)

func reducingOps() []rowOp {
	countedBits := func(b *builder, x, limit *node) *node { return b.count(b.and(x, limit)) }
	counting := reduction{name: "Count", combine: summing.combine, limit: countedBits}
	ops := []rowOp{counting.fold(looped), {name: "RowCounts", body: (*builder).countRows}}
	for _, r := range reductions {
		ops = append(ops, r.fold(unrolled), rowOp{name: "Scan" + r.name, body: r.scan})
	}
	return ops
}

// fold combines all the left rows, within the limits on the right, into the one row that is at out already.
func (r reduction) fold(loop rowLoop) rowOp {
	return rowOp{name: "Fold" + r.name, outStays: true, body: func(b *builder) {
		loop(b, func(at func(space) address) {
			term := r.limit(b, b.load(at(inLeft)), b.load(at(inRight)))
			b.store(at(inOut), r.combine(b, term, b.load(at(inOut))))
			b.flush(nil) // or else each store would wait for all the others' values: see schedule
		})
	}}
}

// scan takes the registers of the left row for terms, within the limits on the right. It writes two rows. Register x
// of the first combines the terms before x, and is left as it is for x = 0. That of the second has those from x on.
func (r reduction) scan(b *builder) {
	terms := each(0, rowRegisters-1, func(x int) *node {
		return r.limit(b, b.load(b.inRow(inLeft, 0, x)), b.load(b.inRow(inRight, 0, x)))
	})
	combine := func(x, y *node) *node { return r.combine(b, x, y) }
	for x := 1; x < rowRegisters; x++ {
		b.store(b.inRow(inOut, 0, x), all(combine, terms[:x]...))
	}
	total := terms[rowRegisters-1]
	for x := rowRegisters - 1; x > 0; x-- {
		b.store(b.inRow(inOut, 1, x), total)
		total = combine(total, terms[x-1])
	}
	b.store(b.inRow(inOut, 1, 0), total)
}

// countRows adds up ten rows of masks by binary addition, in all of the board's rows at once. Row k of the result is
// digit k of the counts. It is the sum of some masks, whose carries are the masks for the next digit.
func (b *builder) countRows() {
	b.forX(rowRegisters, func() {
		masks := each(0, columns-1, func(i int) *node { return b.load(byX(b.inRow(inLeft, i, 0))) })
		for k := range countDigits {
			sum := masks[0]
			rest := append(masks[1:], b.num(0)) // which is the partner of an odd one out
			var carries []*node
			for i := 0; i+1 < len(rest); i += 2 {
				var carry *node
				sum, carry = b.fullAdder(sum, rest[i], rest[i+1])
				carries = append(carries, carry)
			}
			b.store(byX(b.inRow(inOut, k, 0)), sum)
			masks = carries
		}
	})
}

// fullAdder adds three masks, bit by bit.
func (b *builder) fullAdder(x, y, z *node) (sum, carry *node) {
	either := b.xor(y, z)
	return b.xor(x, either), b.or(b.and(y, z), b.and(x, either))
}

// untilEmpty repeats a step on a mask and a result, until the mask is empty in every lane.
// The step is a run of its own, so it has to load again any operand that it needs.
func (b *builder) untilEmpty(mask, result *node, step func(mask, result *node) (*node, *node)) *node {
	maskAt := b.variable("loop", 2, 0)
	resultAt := b.variable("loop", 2, 1)
	b.store(maskAt, mask)
	b.store(resultAt, result)
	b.ifAny(mask, func() {
		b.repeat(func() *node {
			mask, result := step(b.load(maskAt), b.load(resultAt))
			b.store(resultAt, result)
			b.store(maskAt, mask)
			return mask
		})
	})
	return b.load(resultAt)
}

// pairs counts, for each bit of x, the bits of y above it. A round takes at once all the bits of x that lie under
// the same next bit of y, so a run of holes costs one round. The first round is not worth a branch.
//
// A number and its negative agree up to the lowest set bit, and differ above it. So n ^ -n is all the bits above
// that one, and n | -n is those with the bit itself.
func (b *builder) pairs(x, y *node) *node {
	if b.bits == 16 {
		return b.pairsByHalves(x, y)
	}
	negative := func(n *node) *node { return b.sub(b.num(0), n) }
	round := func(x, sum *node) (*node, *node) {
		y := b.load(byX(b.inRow(inRight, 0, 0)))
		higher := b.and(y, b.xor(x, negative(x)))        // the bits of y above the lowest of x
		rest := b.and(x, b.or(higher, negative(higher))) // the bits of x from the lowest of those up
		taken := b.xor(x, rest)
		return rest, b.add(sum, b.mul(b.count(taken), b.count(higher)))
	}
	rest, sum := round(x, b.num(0))
	return b.untilEmpty(rest, sum, round)
}

// pairsByHalves is pairs for 16-bit lanes, with no branch to mispredict. The two rows of a pair lie in the lower and
// the upper half of just one block of 2, 4, 8 or 16 rows. So it adds up, over all those blocks, the bits of x in the
// lower half times those of y in the upper. Each byte holds the counts for its own rows.
func (b *builder) pairsByHalves(x, y *node) *node {
	const lowNibbles = 0x0f0f
	ofLow := func(mask *node, f func(int) int) *node { return b.lookupTiny(b.and(mask, b.num(lowNibbles)), f) }
	ofHigh := func(mask *node, f func(int) int) *node { return ofLow(b.shr(mask, 4), f) }

	adjacent := b.and(b.and(x, b.shr(y, 1)), b.num(0x5555))
	inTwos := ofLow(b.or(adjacent, b.shr(adjacent, 3)), onesIn) // the high nibble's bits go between the low one's

	halves := b.or(b.and(x, b.num(0x3333)), b.and(y, b.num(0xcccc)))
	product := func(nibble int) int { return onesIn(nibble&0b0011) * onesIn(nibble&0b1100) }
	inFours := b.add(ofLow(halves, product), ofHigh(halves, product))

	// The high byte of a product is the low byte of each factor times the high byte of the other, added up.
	// So each of these three has its sum there, and too little in the low byte to carry.
	lowerX, upperY := ofLow(x, onesIn), ofHigh(y, onesIn)
	inNibbles := b.mul(b.add(inTwos, inFours), b.num(inBothBytes))
	inEights := b.mul(lowerX, b.or(b.shl(upperY, 8), b.shr(upperY, 8)))
	bytesOfX := b.add(lowerX, ofHigh(x, onesIn))
	bytesOfY := b.add(upperY, ofLow(y, onesIn))
	inSixteen := b.mul(bytesOfX, b.and(bytesOfY, b.num(0xff00)))
	return b.shr(all(b.add, inNibbles, inEights, inSixteen), 8)
}

// runsBelow counts, for each bit of x, the unbroken bits of y just below it.
// Each round moves the bits down a row, and keeps and counts those that are still on y.
func (b *builder) runsBelow(x, y *node) *node {
	first := b.and(b.shr(x, 1), y)
	return b.untilEmpty(first, b.num(0), func(cells, sum *node) (*node, *node) {
		next := b.and(b.shr(cells, 1), b.load(byX(b.inRow(inRight, 0, 0))))
		return next, b.add(sum, b.count(cells))
	})
}

// clearRows takes the full rows out of x, one each round.
func (b *builder) clearRows(x, full *node) *node {
	return b.untilEmpty(full, x, func(full, x *node) (*node, *node) {
		return b.rowsLeft(full), b.withoutLowest(x, full)
	})
}
