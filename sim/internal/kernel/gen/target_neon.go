package main

import (
	"bytes"
	"fmt"
	"math/bits"
)

func init() {
	targets = append(targets, &target{
		name: "neon", words: 4, arch: "arm64", supported: "cpu.ARM64.HasASIMD",
		lower: lowerNEON, gather: gatherNEON,
		emitter: func(v *variant, _ *bytes.Buffer) emitter { return newAssembler(v, &arm64{variant: v}, neonScratch) },
	})
}

var neonNames = map[opKind]string{
	opAdd: "add", opSub: "sub", opMul: "mul", opMin: "smin", opMax: "smax", opMinUnsigned: "umin", opExcess: "uqsub",
	opEqual: "cmeq", opGreater: "cmgt", opAbs: "abs", opNarrow: "uzp1", opNarrowMask: "uzp1",
}

var neonBitwise = map[opKind]string{opAnd: "and", opAndNot: "bic", opOr: "orr", opXor: "eor"}

// neon names an instruction on lanes of that many bits, as in "add.16".
func neon(name string, laneBits int) string { return fmt.Sprint(name, ".", laneBits) }

func lowerNEON(b *builder, o operation, args []*node) *node {
	switch x := args[0]; o.kind {
	case opAnd, opAndNot, opOr, opXor:
		return b.instr(neon(neonBitwise[o.kind], 8), args...)
	case opShiftLeft, opShiftRight:
		if o.amount >= o.bits { // which no instruction can say
			return b.num(0)
		}
		return b.instrWith(neon(map[opKind]string{opShiftLeft: "shl", opShiftRight: "ushr"}[o.kind], o.bits), o.amount, x)
	case opBelow:
		return b.plus(b.instr(neon("ushl", o.bits), b.num(1), x), -1)
	case opLength:
		return b.sub(b.num(o.bits), b.instr(neon("clz", o.bits), x))
	case opLookup:
		return b.instr(neon("tbl", 8), b.bytePattern(o.entryByte), b.plus(b.mul(x, b.num(0x0101)), 0x0800))
	case opLookupTiny:
		return b.instr(neon("tbl", 8), b.bytePattern(o.entry), x)
	case opCountNear:
		return b.count(x)
	case opCount:
		return countByBytes(b, args, o.table, func(mask *node, shift int) []*node {
			return []*node{b.shl(b.instr(neon("cnt", 8), mask), shift)}
		}, func(sum *node) *node {
			for laneBits := 8; laneBits < b.bits; laneBits *= 2 {
				sum = b.instr(neon("uaddlp", laneBits), sum)
			}
			return sum
		})
	case opWiden:
		return b.instr(neon([]string{"zip1", "zip2"}[o.amount], 16), args...)
	case opPairDot:
		return b.instr(neon("addp", 32), b.instr(neon("smull", 16), args...), b.instr(neon("smull2", 16), args...))
	case opDot:
		return dotByPairs(b, o, args)
	default:
		return b.instr(neon(neonNames[o.kind], o.bits), args...)
	}
}

// neonOpcodes holds each instruction with zeros for its registers and its size, from the Arm Architecture
// Reference Manual. Go's assembler knows only some of them by name, so all are written as words.
var neonOpcodes = map[string]uint32{
	"and": 0x4e201c00, "bic": 0x4e601c00, "orr": 0x4ea01c00, "eor": 0x6e201c00, "tbl": 0x4e000000,
	"add": 0x4e208400, "sub": 0x6e208400, "mul": 0x4e209c00, "uqsub": 0x6e202c00, "addp": 0x4e20bc00,
	"smin": 0x4e206c00, "smax": 0x4e206400, "umin": 0x6e206c00, "umaxp": 0x6e20a400, "cmeq": 0x6e208c00, "cmgt": 0x4e203400,
	"abs": 0x4e20b800, "clz": 0x6e204800, "cnt": 0x4e205800, "uaddlp": 0x6e202800,
	"ushl": 0x6e204400, "shl": 0x4f005400, "ushr": 0x6f000400,
	"zip1": 0x4e003800, "zip2": 0x4e007800, "uzp1": 0x4e001800, "smull": 0x0e20c000, "smull2": 0x4e20c000,
}

// encodeNEON returns an instruction's word. Its registers are the result, and then one or two sources.
func encodeNEON(name string, laneBits, immediate int, registers ...int) uint32 {
	word, known := neonOpcodes[name]
	if !known {
		panic("unlisted instruction " + name)
	}
	for i, r := range registers {
		word |= uint32(r) << []int{0, 5, 16}[i]
	}
	switch name { // a shift's one field gives both the size of a lane and the amount
	case "shl":
		return word | uint32(laneBits+immediate)<<16
	case "ushr":
		return word | uint32(2*laneBits-immediate)<<16
	}
	return word | uint32(bits.TrailingZeros(uint(laneBits/8)))<<22
}
