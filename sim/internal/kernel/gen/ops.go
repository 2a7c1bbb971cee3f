package main

import (
	"fmt"
	"slices"
)

// Arithmetic on lanes. A comparison gives all ones for true and zero for false.

// sized completes an instruction's name for the width of a lane.
func (b *builder) sized(op string) string {
	if b.bits == 16 {
		return op + "W"
	}
	return op + "D"
}

func (b *builder) binary(op, expr string, x, y *node) *node {
	if b.scalar() {
		op = expr
	}
	return b.instr(op, -1, x, y)
}

func (b *builder) logic(op, expr string, x, y *node) *node {
	if b.avx512() {
		op += "D"
	}
	return b.binary(op, expr, x, y)
}

func is(n *node, v uint32) bool { return n.known && n.value == v }

func (b *builder) and(x, y *node) *node {
	switch {
	case is(x, 0) || is(y, b.ones()):
		return x
	case is(y, 0) || is(x, b.ones()):
		return y
	}
	return b.logic("VPAND", "%s & %s", x, y)
}

// without returns x &^ y.
func (b *builder) without(x, y *node) *node {
	switch {
	case is(x, 0) || is(y, 0):
		return x
	case is(y, b.ones()):
		return b.num(0)
	}
	return b.logic("VPANDN", "^%s & %s", y, x)
}

// unlessZero applies an operation for which zero changes nothing.
func unlessZero(x, y *node, op func() *node) *node {
	switch {
	case is(x, 0):
		return y
	case is(y, 0):
		return x
	}
	return op()
}

func (b *builder) or(x, y *node) *node {
	return unlessZero(x, y, func() *node { return b.logic("VPOR", "%s | %s", x, y) })
}

func (b *builder) xor(x, y *node) *node {
	return unlessZero(x, y, func() *node { return b.logic("VPXOR", "%s ^ %s", x, y) })
}

func (b *builder) add(x, y *node) *node {
	return unlessZero(x, y, func() *node { return b.binary(b.sized("VPADD"), "%s + %s", x, y) })
}

// max is for lanes that are not negative, or for one such lane and any other.
func (b *builder) max(x, y *node) *node      { return b.binary(b.sized("VPMAXS"), goMax, x, y) }
func (b *builder) min(x, y *node) *node      { return b.binary(b.sized("VPMINS"), goMin, x, y) }
func (b *builder) sub(x, y *node) *node      { return b.binary(b.sized("VPSUB"), "%s - %s", x, y) }
func (b *builder) mul(x, y *node) *node      { return b.binary(b.sized("VPMULL"), "%s * %s", x, y) }
func (b *builder) not(x *node) *node         { return b.xor(x, b.num(-1)) }
func (b *builder) plus(x *node, n int) *node { return b.add(x, b.num(n)) }

const (
	goMax     = "uint32(max(int32(%s), int32(%s)))"
	goMin     = "uint32(min(int32(%s), int32(%s)))"
	goGreater = "uint32((int64(int32(%[2]s)) - int64(int32(%[1]s))) >> 63)"
)

// excess returns x - y, or 0 if that is negative, for x and y from 0 to 32767.
func (b *builder) excess(x, y *node) *node {
	if is(y, 0) {
		return x
	}
	return b.binary("VPSUBUSW", "uint32(max(int32(%s-%s), 0))", x, y)
}

func (b *builder) eq(x, y *node) *node {
	return b.binary(b.sized("VPCMPEQ"), "uint32((int64(%s^%s) - 1) >> 63)", x, y)
}

func (b *builder) gt(x, y *node) *node { return b.binary(b.sized("VPCMPGT"), goGreater, x, y) }

// flag returns 1 where x is not zero.
func (b *builder) flag(x *node) *node {
	return b.binary(b.sized("VPMINU"), "min(%s, %s)", x, b.num(1))
}

func (b *builder) abs(x *node) *node {
	if b.scalar() {
		return b.instr("uint32(max(int32(%[1]s), -int32(%[1]s)))", -1, x)
	}
	return b.instr(b.sized("VPABS"), -1, x)
}

func (b *builder) shift(op, symbol string, x *node, n int) *node {
	if n == 0 || is(x, 0) {
		return x
	}
	if b.scalar() {
		return b.instr(fmt.Sprintf("%%s%s%d", symbol, n), -1, x)
	}
	return b.instr(op, n, x)
}

func (b *builder) shr(x *node, n int) *node { return b.shift(b.sized("VPSRL"), ">>", x, n) }

func (b *builder) shl(x *node, n int) *node {
	if n == 1 { // adds have more ports than shifts
		return b.add(x, x)
	}
	return b.shift(b.sized("VPSLL"), "<<", x, n)
}

// nibble returns bits 4k to 4k+3 of x.
func (b *builder) nibble(x *node, k int) *node {
	if 4*k+4 == b.bits {
		return b.shr(x, 4*k)
	}
	return b.and(b.shr(x, 4*k), b.num(15))
}

// all combines the values with op.
func all(op func(x, y *node) *node, values ...*node) *node {
	total := values[0]
	for _, v := range values[1:] {
		total = op(total, v)
	}
	return total
}

// shuffle replaces each byte of index with f of its low four bits.
func (b *builder) shuffle(index *node, f func(i int) int) *node {
	words := make([]uint32, 4)
	for i := range 16 {
		words[i/4] |= uint32(f(i)) & 0xff << (i % 4 * 8)
	}
	return b.instr("VPSHUFB", -1, b.pattern(words...), index)
}

// lookup returns f(index), for an index from 1 to 7 and a 16-bit result.
func (b *builder) lookup(index *node, f func(i int) int) *node {
	if b.scalar() {
		words := make([]uint32, 8)
		for i := 1; i < 8; i++ {
			words[i] = uint32(f(i))
		}
		return b.instr(fmt.Sprintf("plainData[%d+%%s&7]", b.pool(words).word), -1, index)
	}
	both := b.plus(b.instr("VPMULLW", -1, index, b.num(0x0101)), 0x0800)
	return b.shuffle(both, func(i int) int {
		if i%8 == 0 {
			return 0
		}
		return f(i%8) >> (i / 8 * 8)
	})
}

// below returns the mask of the n lowest bits.
func (b *builder) below(n *node) *node {
	switch {
	case b.scalar():
		return b.instr("uint32(1)<<(%s&31) - 1", -1, n)
	case b.bits == 32 || b.avx512():
		return b.not(b.instr(b.sized("VPSLLV"), -1, b.num(-1), n))
	}
	perByte := b.instr("VPSUBUSB", -1, b.mul(n, b.num(0x0101)), b.num(0x0800))
	return b.shuffle(b.instr("VPMINUB", -1, perByte, b.num(0x0808)), func(i int) int { return 1<<i - 1 })
}

// length returns the number of bits needed to hold x, which is under 2^24:
// the exponent of x as a float.
func (b *builder) length(x *node) *node {
	if b.scalar() {
		return b.instr("uint32(bits.Len32(%s))", -1, x)
	}
	exponents := b.widen(x, b.num(0))
	for i, half := range exponents {
		exponents[i] = b.instr("VPSRLD", 23, b.instr("VCVTDQ2PS", -1, half))
	}
	return b.excess(b.narrow(exponents), b.num(126))
}

// widen returns registers of 32-bit words. With 16-bit lanes there are two,
// and a word has its lane of high above that of low; otherwise there is low.
func (b *builder) widen(low, high *node) []*node {
	if b.bits == 32 {
		return []*node{low}
	}
	return []*node{b.instr("VPUNPCKLWD", -1, low, high), b.instr("VPUNPCKHWD", -1, low, high)}
}

// narrow undoes widen, for words under 2^16.
func (b *builder) narrow(halves []*node) *node {
	if b.bits == 32 {
		return halves[0]
	}
	return b.instr("VPACKUSDW", -1, halves[0], halves[1])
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
	total, perByte, bound := b.num(0), b.num(0), 0
	carry := func() {
		if bound > 0 {
			sum := b.instr("VPMADDUBSW", -1, perByte, b.num(0x01010101))
			if b.bits == 32 {
				sum = b.instr("VPMADDWD", -1, sum, b.num(0x00010001))
			}
			total, perByte, bound = b.add(total, sum), b.num(0), 0
		}
	}
	list = slices.DeleteFunc(slices.Clone(list), func(c cells) bool { return is(c.mask, 0) })
	for len(list) > 0 {
		c := list[0]
		list = list[1:]
		switch {
		case b.scalar():
			count := b.instr("uint32(bits.OnesCount32(%s))", -1, c.mask)
			if i := slices.IndexFunc(list, func(o cells) bool { return o.shift == c.shift }); i >= 0 { // two at once
				count = b.instr("uint32(bits.OnesCount64(uint64(%s)<<32 | uint64(%s)))", -1, c.mask, list[i].mask)
				list = slices.Delete(list, i, i+1)
			}
			total = b.add(total, b.shl(count, c.shift))
		case b.avx512():
			total = b.add(total, b.shl(b.instr(b.sized("VPOPCNT"), -1, c.mask), c.shift))
		default: // AVX2 counts a nibble at a time, by table
			if bound+8<<c.shift > 255 {
				carry()
			}
			for _, nibbles := range []*node{c.mask, b.shr(c.mask, 4)} {
				perByte = b.add(perByte, b.shuffle(b.and(nibbles, b.num(0x0f0f0f0f)), func(i int) int {
					return (i&1 + i>>1&1 + i>>2&1 + i>>3) << c.shift
				}))
			}
			bound += 8 << c.shift
		}
	}
	carry()
	return total
}

// dot returns x times the low half of each word of weights plus y times the
// high half, as 32-bit words.
func (b *builder) dot(x, y *node, weights []*node) []*node {
	if b.scalar() {
		return []*node{b.instr("%[1]s*uint32(int16(%[3]s)) + %[2]s*uint32(int32(%[3]s)>>16)", -1, x, y, weights[0])}
	}
	if b.bits == 32 {
		x = b.or(x, b.shl(y, 16))
	}
	pairs := b.widen(x, y)
	for i := range pairs {
		pairs[i] = b.instr("VPMADDWD", -1, pairs[i], weights[i])
	}
	return pairs
}
