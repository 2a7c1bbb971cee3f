package main

import (
	"bytes"
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	targets = append(targets, &target{
		name: "avx2", words: 8, arch: "amd64", supported: "cpu.X86.HasAVX2", proven: true,
		lower: lowerAVX2, gather: gatherX86,
		emitter: func(v *variant, _ *bytes.Buffer) emitter {
			return newAssembler(v, avx2{&x86{variant: v, size: reg.S256}}, 16)
		},
	})
}

type avx2 struct{ *x86 }

func (m avx2) test(r int) { build.VPTEST(m.register(r), m.register(r)) }

func lowerAVX2(b *builder, o operation, args []*node) *node {
	switch {
	case o.kind == opCount:
		return countByNibbles(b, args, o.table)
	case o.kind == opCountNear:
		// Copies that are four places apart cannot overlap, so the top nibble of their sum has each bit once.
		return b.lookupTiny(b.shr(b.mul(args[0], b.num(0x11111111)), o.bits-4), func(n int) int { return bits.OnesCount(uint(n)) })
	case o.kind == opBelow && o.bits == 16:
		// AVX2 cannot shift 16-bit lanes by differing amounts. So look up each
		// byte of the mask, from n in the low byte and n - 8 in the high one, both held to 0..8.
		perByte := b.instr("VPSUBUSB", b.mul(args[0], b.num(0x0101)), b.num(0x0800))
		return shuffle(b, b.instr("VPMINUB", perByte, b.num(0x0808)), func(i int) int { return 1<<i - 1 })
	}
	return lowerX86(b, o, args)
}

// countByNibbles counts bits by looking up each nibble.
func countByNibbles(b *builder, masks []*node, shifts []int) *node {
	return countByBytes(b, masks, shifts, func(mask *node, shift int) []*node {
		return each(0, 1, func(half int) *node {
			return shuffle(b, b.and(b.shr(mask, 4*half), b.num(0x0f0f0f0f)), func(n int) int { return bits.OnesCount(uint(n)) << shift })
		})
	}, func(perByte *node) *node {
		sum := b.instr("VPMADDUBSW", perByte, b.num(0x01010101))
		if b.bits == 32 {
			sum = b.instr("VPMADDWD", sum, b.num(0x00010001))
		}
		return sum
	})
}
