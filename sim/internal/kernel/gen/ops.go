package main

import "math/bits"

// opKind is an operation on lanes. Every target must lower each of them.
type opKind int

const (
	opAnd    opKind = iota
	opAndNot        // x &^ y
	opOr
	opXor
	opAdd
	opSub
	opMul // the low bits of the product
	opMin // of signed lanes
	opMax // of signed lanes
	opMinUnsigned
	opExcess  // x - y, or 0 if that is negative, for x and y from 0 to 32767
	opEqual   // all ones for true, zero for false
	opGreater // likewise, of signed lanes
	opAbs
	opShiftLeft  // by amount
	opShiftRight // by amount, bringing in zeros
	opBelow      // the mask of the x lowest bits
	opLength     // the number of bits needed to hold x, which is under 2^24
	opLookup     // table[x], for x from 1 to 7, entries of 16 bits, and table[0] = 0
	opLookupTiny // table[x], for 16 entries of 4 bits or 8 of 8 bits, and table[0] = 0; in 16 bits, of both bytes
	opCount      // the set bits of all arguments, where one of argument i counts 2^table[i]
	opCountNear  // the set bits of x, which all lie within four adjacent places

	// A register of 16-bit lanes has two halves, each a register of 32-bit words.
	// Which lanes go to which half is the target's choice.
	opWiden      // half number amount: x in each word's low bits, y in its high bits
	opNarrow     // undoes opWiden, for two halves of words under 2^16
	opNarrowMask // likewise, for words that are all ones or zero
	// opDot gives half number amount of x times the low 16 bits of the words w,
	// plus y times their high 16 bits. All four are signed 16-bit numbers.
	opDot
	opPairDot // of signed 16-bit lanes: each word gets the sum of the products in its two lanes
)

// operation is a step of a routine, before a target lowers it.
type operation struct {
	kind   opKind
	bits   int   // in a lane: 16 or 32
	amount int   // of a shift, or the number of a half
	table  []int // of a lookup or a count
}

// onConstants are the operations that are done at once, if their arguments are known.
var onConstants = map[opKind]func(x, y int) int{
	opAnd:         func(x, y int) int { return x & y },
	opOr:          func(x, y int) int { return x | y },
	opMin:         func(x, y int) int { return min(x, y) },
	opMax:         func(x, y int) int { return max(x, y) },
	opMinUnsigned: func(x, y int) int { return int(min(uint(x), uint(y))) },
	opAbs:         func(x, _ int) int { return max(x, -x) },
}

// signed returns a known value, as a signed number of a lane's width.
func (b *builder) signed(n *node) int {
	if b.bits == 16 {
		return int(int16(n.value))
	}
	return int(int32(n.value))
}

// apply does an operation on the variant's lanes.
func (b *builder) apply(kind opKind, args ...*node) *node {
	x, y := args[0], args[len(args)-1] // the same, if there is only one
	if f := onConstants[kind]; f != nil && x.known && y.known {
		return b.num(f(b.signed(x), b.signed(y)))
	}
	return b.lower(b, operation{kind: kind, bits: b.bits}, args)
}

// onWords does an operation on 32-bit words, whatever the width of a lane.
func (b *builder) onWords(kind opKind, args ...*node) *node {
	return b.lower(b, operation{kind: kind, bits: 32}, args)
}

// shiftWords is onWords, for a shift.
func (b *builder) shiftWords(kind opKind, x *node, amount int) *node {
	return b.lower(b, operation{kind: kind, bits: 32, amount: amount}, []*node{x})
}

// is reports whether a node is known to be that constant. The operations below use it to leave out idle instructions.
func is(n *node, v uint32) bool { return n.known && n.value == v }

func (b *builder) and(x, y *node) *node {
	switch {
	case is(x, 0) || is(y, b.ones()):
		return x
	case is(y, 0) || is(x, b.ones()):
		return y
	}
	return b.apply(opAnd, x, y)
}

// without returns x &^ y.
func (b *builder) without(x, y *node) *node {
	switch {
	case is(x, 0) || is(y, 0):
		return x
	case is(y, b.ones()):
		return b.num(0)
	}
	return b.apply(opAndNot, x, y)
}

// unlessZero applies an operation for which zero changes nothing.
func (b *builder) unlessZero(kind opKind, x, y *node) *node {
	switch {
	case is(x, 0):
		return y
	case is(y, 0):
		return x
	}
	return b.apply(kind, x, y)
}

func (b *builder) or(x, y *node) *node  { return b.unlessZero(opOr, x, y) }
func (b *builder) xor(x, y *node) *node { return b.unlessZero(opXor, x, y) }
func (b *builder) mul(x, y *node) *node { return b.apply(opMul, x, y) }
func (b *builder) max(x, y *node) *node { return b.apply(opMax, x, y) }
func (b *builder) min(x, y *node) *node { return b.apply(opMin, x, y) }
func (b *builder) eq(x, y *node) *node  { return b.apply(opEqual, x, y) }
func (b *builder) gt(x, y *node) *node  { return b.apply(opGreater, x, y) }
func (b *builder) abs(x *node) *node    { return b.apply(opAbs, x) }
func (b *builder) below(n *node) *node  { return b.apply(opBelow, n) }
func (b *builder) length(x *node) *node { return b.apply(opLength, x) }
func (b *builder) not(x *node) *node    { return b.xor(x, b.num(-1)) }

// split returns a value as a node and a constant, so that the constants of a sum can become one.
func (b *builder) split(x *node) (*node, int) {
	switch {
	case x.known:
		return b.num(0), b.signed(x)
	case x.offset != 0:
		return x.base, x.offset
	}
	return x, 0
}

// plus returns x plus a constant.
func (b *builder) plus(x *node, n int) *node {
	x, offset := b.split(x)
	sum := b.unlessZero(opAdd, x, b.num(offset+n))
	if sum != x && !sum.known {
		sum.base = x
		sum.offset = offset + n
	}
	return sum
}

func (b *builder) add(x, y *node) *node {
	x, first := b.split(x)
	y, second := b.split(y)
	return b.plus(b.unlessZero(opAdd, x, y), first+second)
}

func (b *builder) sub(x, y *node) *node {
	yBase, yOffset := b.split(y)
	xBase, xOffset := b.split(x)
	switch {
	case is(yBase, 0):
		return b.plus(x, -yOffset)
	case x.known:
		return b.apply(opSub, b.num(xOffset-yOffset), yBase)
	default:
		return b.plus(b.apply(opSub, xBase, yBase), xOffset-yOffset)
	}
}

// times returns x times a constant.
func (b *builder) times(x *node, n int) *node {
	switch {
	case n == 0:
		return b.num(0)
	case onesIn(n) == 1: // a power of two
		return b.shl(x, log2(n))
	}
	return b.mul(x, b.num(n))
}

// bit returns 1 << n. Not every target can shift each lane by its own amount, but all have opBelow.
func (b *builder) bit(n *node) *node { return b.plus(b.below(n), 1) }

// flag returns 1 where x is not zero, and 0 elsewhere.
func (b *builder) flag(x *node) *node { return b.apply(opMinUnsigned, x, b.num(1)) }

// excess returns x - y, or 0 if that is negative.
func (b *builder) excess(x, y *node) *node {
	if is(y, 0) {
		return x
	}
	return b.apply(opExcess, x, y)
}

func (b *builder) shift(kind opKind, x *node, n int) *node {
	if n == 0 || is(x, 0) {
		return x
	}
	return b.lower(b, operation{kind: kind, bits: b.bits, amount: n}, []*node{x})
}

func (b *builder) shr(x *node, n int) *node { return b.shift(opShiftRight, x, n) }

func (b *builder) shl(x *node, n int) *node {
	if n == 1 && !is(x, 0) { // CPUs can do more additions at once than shifts
		return b.add(x, x)
	}
	return b.shift(opShiftLeft, x, n)
}

// nibble returns bits 4k to 4k+3 of x.
func (b *builder) nibble(x *node, k int) *node {
	shifted := b.shr(x, 4*k)
	if 4*k+4 == b.bits { // the top one needs no mask
		return shifted
	}
	return b.and(shifted, b.num(0xf))
}

// each returns f of every number from first to last, both included.
func each(first, last int, f func(i int) *node) (values []*node) {
	for i := first; i <= last; i++ {
		values = append(values, f(i))
	}
	return values
}

// all combines the values with op.
func all(op func(x, y *node) *node, values ...*node) *node {
	total := values[0]
	for _, v := range values[1:] {
		total = op(total, v)
	}
	return total
}

// byTable looks up an index in a table of f, whose entry 0 is always 0.
func (b *builder) byTable(kind opKind, size int, index *node, f func(i int) int) *node {
	table := make([]int, size)
	for i := 1; i < size; i++ {
		table[i] = f(i)
	}
	if index.known {
		return b.num(table[index.value])
	}
	return b.lower(b, operation{kind: kind, bits: b.bits, table: table}, []*node{index})
}

// lookup returns f(index), as opLookup does.
func (b *builder) lookup(index *node, f func(i int) int) *node {
	return b.byTable(opLookup, 8, index, f)
}

// lookupTiny returns f(index), as opLookupTiny does.
func (b *builder) lookupTiny(index *node, f func(i int) int) *node {
	return b.byTable(opLookupTiny, 16, index, f)
}

// lookupByte returns f(index), for an index under 8, as opLookupTiny does.
func (b *builder) lookupByte(index *node, f func(i int) int) *node {
	return b.byTable(opLookupTiny, 8, index, f)
}

// widen returns registers of 32-bit words. With 16-bit lanes there are two,
// and a word has its lane of high above that of low; otherwise there is low.
func (b *builder) widen(low, high *node) []*node {
	if b.bits == 32 {
		return []*node{low}
	}
	return each(0, 1, func(half int) *node {
		return b.lower(b, operation{kind: opWiden, bits: b.bits, amount: half}, []*node{low, high})
	})
}

// toWords is widen, for a value alone.
func (b *builder) toWords(x *node) []*node { return b.widen(x, b.num(0)) }

// pack returns registers of 32-bit words with two 16-bit numbers each, whatever the width of a lane.
func (b *builder) pack(low, high *node) []*node {
	if b.bits == 32 {
		return []*node{b.or(low, b.shl(high, 16))}
	}
	return b.widen(low, high)
}

// narrow undoes widen, by opNarrow or opNarrowMask.
func (b *builder) narrow(kind opKind, halves []*node) *node {
	if b.bits == 32 {
		return halves[0]
	}
	return b.apply(kind, halves...)
}

// cells is a mask whose set bits are each worth 2^shift.
type cells struct {
	mask  *node
	shift int
}

// count returns the set bits in all the masks.
func (b *builder) count(masks ...*node) *node {
	list := make([]cells, len(masks))
	for i, m := range masks {
		list[i].mask = m
	}
	return b.weigh(list)
}

// weigh returns the worth of all the cells.
func (b *builder) weigh(list []cells) *node {
	o := operation{kind: opCount, bits: b.bits}
	var masks []*node
	for _, c := range list {
		if !is(c.mask, 0) {
			o.table = append(o.table, c.shift)
			masks = append(masks, c.mask)
		}
	}
	if len(masks) == 0 {
		return b.num(0)
	}
	return b.lower(b, o, masks)
}

// dot returns each half of opDot.
func (b *builder) dot(x, y *node, weights []*node) []*node {
	return each(0, len(weights)-1, func(half int) *node {
		return b.lower(b, operation{kind: opDot, bits: b.bits, amount: half}, []*node{x, y, weights[half]})
	})
}

// onesIn returns the number of set bits in a constant.
func onesIn(n int) int { return bits.OnesCount(uint(n)) }

// log2 returns the shift that multiplies by a power of two.
func log2(n int) int { return bits.TrailingZeros(uint(n)) }
