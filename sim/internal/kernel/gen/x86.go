package main

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// This file is what the AVX2 and AVX-512 targets share. avo writes their assembly, to one file.

func init() {
	build.ConstraintExpr("amd64,!noasm")
	finishers = append(finishers, build.Generate)
}

var x86Names = map[opKind]string{
	opAnd: "VPAND", opOr: "VPOR", opXor: "VPXOR", opExcess: "VPSUBUSW", opNarrow: "VPACKUSDW", opNarrowMask: "VPACKSSDW",
	// The rest take a letter for the width of a lane.
	opAdd: "VPADD", opSub: "VPSUB", opMul: "VPMULL", opMin: "VPMINS", opMax: "VPMAXS", opMinUnsigned: "VPMINU",
	opEqual: "VPCMPEQ", opGreater: "VPCMPGT", opAbs: "VPABS", opShiftLeft: "VPSLL", opShiftRight: "VPSRL",
}

// sized completes an instruction's name for the width of a lane.
func sized(name string, o operation) string { return name + map[int]string{16: "W", 32: "D"}[o.bits] }

func lowerX86(b *builder, o operation, args []*node) *node {
	switch x := args[0]; o.kind {
	case opAnd, opOr, opXor, opExcess, opNarrow, opNarrowMask:
		return b.instr(x86Names[o.kind], args...)
	case opAndNot:
		return b.instr("VPANDN", args[1], x)
	case opShiftLeft, opShiftRight:
		return b.instrWith(sized(x86Names[o.kind], o), o.amount, x)
	case opBelow:
		return b.not(b.instr(sized("VPSLLV", o), b.num(-1), x))
	case opLength:
		// As a float, x has the exponent 126 + its length, or 0 if it is 0.
		exponents := b.widen(x, b.num(0))
		for i, half := range exponents {
			exponents[i] = b.onWords(opShiftRight, 23, b.instr("VCVTDQ2PS", half))
		}
		return b.excess(b.narrow(opNarrow, exponents), b.num(126))
	case opLookup:
		return shuffle(b, b.plus(b.instr("VPMULLW", x, b.num(0x0101)), 0x0800), o.entryByte)
	case opLookupTiny:
		return shuffle(b, x, o.entry)
	case opWiden:
		return b.instr([]string{"VPUNPCKLWD", "VPUNPCKHWD"}[o.amount], args...)
	case opPairDot:
		return b.instr("VPMADDWD", args...)
	case opDot:
		return dotByPairs(b, o, args)
	default:
		return b.instr(sized(x86Names[o.kind], o), args...)
	}
}

// shuffle replaces each byte of index with f of its low four bits.
func shuffle(b *builder, index *node, f func(i int) int) *node {
	return b.instr("VPSHUFB", b.bytePattern(f), index)
}

// x86 is the part of a machine that does not depend on the size of a register.
type x86 struct {
	*variant
	size reg.Spec
	via  int // of the address whose offset x86Offset holds
}

var (
	x86Bases  = [...]reg.Register{inFrame: reg.RDI, inOut: reg.RSI, inRows: reg.RSI, inConst: reg.RDX, inLeft: reg.R8, inRight: reg.R9}
	x86Blocks = reg.RBX
	x86X      = reg.RCX // the piece's column, in bytes of registers
	x86Offset = reg.RAX
)

// constBias moves the constants' base so that more of them have short offsets.
const constBias = 128

func vectorRegister(spec reg.Spec, i int) reg.Register { return reg.Vector.Lookup(reg.Index(i), spec) }

func (m *x86) register(i int) reg.Register { return vectorRegister(m.size, i) }

func (m *x86) memory(at address) operand.Mem {
	place := operand.Mem{Base: x86Bases[at.space], Disp: 4 * at.word}
	if at.space == inConst {
		place.Disp -= constBias
	}
	if at.byX {
		place.Index, place.Scale = x86X, 1
	}
	if at.via != 0 {
		if at.via != m.via {
			build.MOVL(m.memory(address{space: inLeft, word: at.via - 1}), x86Offset.As32())
		}
		place.Index, place.Scale, m.via = x86Offset, 1, at.via
	}
	return place
}

func (m *x86) begin(name, second string) {
	params := strings.TrimSuffix("frame, "+second, ", ")
	build.TEXT(name, attr.NOSPLIT, fmt.Sprintf("func(%s *uint32, blocks uint64)", params))
	build.Pragma("noescape")
	build.Load(build.Param("frame"), x86Bases[inFrame])
	if second != "" {
		build.Load(build.Param(second), x86Bases[inOut])
	}
	build.Load(build.Param("blocks"), x86Blocks)
	build.LEAQ(operand.NewDataAddr(operand.NewStaticSymbol(m.prefix+"Data"), constBias), x86Bases[inConst])
}

func (m *x86) beginList(name string) {
	build.TEXT(name, attr.NOSPLIT, "func(frame, out, left, right *uint32, words uint64)")
	build.Pragma("noescape")
	for space, param := range []string{inFrame: "frame", inOut: "out", inLeft: "left", inRight: "right"} {
		if param != "" {
			build.Load(build.Param(param), x86Bases[space])
		}
	}
	build.Load(build.Param("words"), x86Blocks)
	build.SHLQ(operand.U8(2), x86Blocks)
	build.LEAQ(operand.NewDataAddr(operand.NewStaticSymbol(m.prefix+"Data"), constBias), x86Bases[inConst])
}

func (m *x86) end() {
	build.VZEROUPPER()
	build.RET()
}

func (m *x86) data(name string, words []uint32) {
	build.GLOBL(name, attr.RODATA|attr.NOPTR)
	for i := 0; i < len(words); i += 2 {
		build.DATA(4*i, operand.U64(uint64(words[i])|uint64(words[i+1])<<32))
	}
}

func (m *x86) load(from address, to int)   { build.VMOVDQU(m.memory(from), m.register(to)) }
func (m *x86) store(from int, to address)  { build.VMOVDQU(m.register(from), m.memory(to)) }
func (m *x86) testBlock(bit int)           { build.TESTQ(operand.U32(1<<bit), x86Blocks) }
func (m *x86) spread(from address, to int) { build.VPBROADCASTD(m.memory(from), m.register(to)) }
func (m *x86) firstX()                     { build.XORQ(x86X, x86X) }
func (m *x86) label(name string)           { build.Label(name) }

func (m *x86) nextX(count int) {
	build.ADDQ(operand.U32(4*m.words*max(1, -count)), x86X)
	if count < 0 {
		build.CMPQ(x86X, x86Blocks)
	} else {
		build.CMPQ(x86X, operand.U32(4*m.words*count))
	}
}

func (m *x86) jump(when bool, label string) {
	if when {
		build.JNZ(operand.LabelRef(label))
	} else {
		build.JZ(operand.LabelRef(label))
	}
}

// operands lists an instruction's inputs as Go's assembler wants them: the last first.
func (m *x86) operands(i instruction, sources []source) (list []operand.Op) {
	if i.immediate >= 0 {
		list = append(list, operand.U8(i.immediate))
	}
	for _, s := range slices.Backward(sources) {
		if s.at != nil {
			list = append(list, m.memory(*s.at))
		} else {
			list = append(list, m.register(s.register))
		}
	}
	return list
}

func (m *x86) compute(i instruction, sources []source, to int) {
	call(i.name, append(m.operands(i, sources), m.register(to))...)
}

func (m *x86) readsMemory(instruction) bool { return true }

func (m *x86) commutes(i instruction) bool {
	for _, prefix := range []string{"VPADD", "VPAND", "VPOR", "VPXOR", "VPMAX", "VPMIN", "VPMULL", "VPCMPEQ", "VPMADDWD"} {
		if strings.HasPrefix(i.name, prefix) && !strings.HasPrefix(i.name, "VPANDN") {
			return true
		}
	}
	return false
}

// call adds the named instruction to the function that avo is building.
func call(op string, operands ...operand.Op) {
	args := make([]reflect.Value, len(operands))
	for i, o := range operands {
		args[i] = reflect.ValueOf(o)
	}
	if instructions[op] == nil {
		panic("unlisted instruction " + op)
	}
	reflect.ValueOf(instructions[op]).Call(args)
}

var instructions = map[string]any{
	"VPAND": build.VPAND, "VPANDD": build.VPANDD, "VPANDN": build.VPANDN, "VPANDND": build.VPANDND,
	"VPOR": build.VPOR, "VPORD": build.VPORD, "VPXOR": build.VPXOR, "VPXORD": build.VPXORD,
	"VPADDW": build.VPADDW, "VPADDD": build.VPADDD, "VPSUBW": build.VPSUBW, "VPSUBD": build.VPSUBD,
	"VPSUBUSW": build.VPSUBUSW, "VPSUBUSB": build.VPSUBUSB, "VPMAXSW": build.VPMAXSW, "VPMAXSD": build.VPMAXSD,
	"VPMINSW": build.VPMINSW, "VPMINSD": build.VPMINSD, "VPMINUB": build.VPMINUB, "VPMINUW": build.VPMINUW,
	"VPMINUD": build.VPMINUD, "VPMULLW": build.VPMULLW, "VPMULLD": build.VPMULLD, "VPMADDWD": build.VPMADDWD,
	"VPMADDUBSW": build.VPMADDUBSW, "VPCMPEQW": build.VPCMPEQW, "VPCMPEQD": build.VPCMPEQD, "VPCMPGTW": build.VPCMPGTW,
	"VPCMPGTD": build.VPCMPGTD, "VPMOVM2W": build.VPMOVM2W, "VPMOVM2D": build.VPMOVM2D, "VPABSW": build.VPABSW,
	"VPABSD": build.VPABSD, "VPSLLW": build.VPSLLW, "VPSLLD": build.VPSLLD, "VPSRLW": build.VPSRLW,
	"VPSRLD": build.VPSRLD, "VPSLLVW": build.VPSLLVW, "VPSLLVD": build.VPSLLVD, "VPSHUFB": build.VPSHUFB,
	"VCVTDQ2PS": build.VCVTDQ2PS, "VPUNPCKLWD": build.VPUNPCKLWD, "VPUNPCKHWD": build.VPUNPCKHWD, "VPACKUSDW": build.VPACKUSDW,
	"VPACKSSDW": build.VPACKSSDW, "VPOPCNTW": build.VPOPCNTW, "VPOPCNTD": build.VPOPCNTD,
}
