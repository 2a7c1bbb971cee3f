package main

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// asmEmitter writes routines as assembly. It assigns the vector registers
// itself, because avo cannot spill them.
type asmEmitter struct {
	*target
	labels int
	// State of the current run.
	uses    map[*node][]int // the steps that still need a value
	holds   []*node         // by register
	spilled map[*node]address
}

var (
	bases     = [...]reg.Register{inFrame: reg.RDI, inShape: reg.RSI, inOut: reg.RSI, inConst: reg.RDX}
	blocksReg = reg.RBX
	xReg      = reg.RCX // the piece's column, in bytes of registers
)

// constBias moves the constants' base so that more of them have short offsets.
const constBias = 128

func vectorRegister(spec reg.Spec, i int) reg.Register { return reg.Vector.Lookup(reg.Index(i), spec) }

func (e *asmEmitter) register(i int) reg.Register {
	if e.avx512() {
		return vectorRegister(reg.S512, i)
	}
	return vectorRegister(reg.S256, i)
}

func (e *asmEmitter) memory(at address) operand.Mem {
	m := operand.Mem{Base: bases[at.space], Disp: 4 * at.word}
	if at.space == inConst {
		m.Disp -= constBias
	}
	if at.byX {
		m.Index, m.Scale = xReg, 1
	}
	return m
}

func (e *asmEmitter) move(from, to operand.Op) {
	if e.avx512() {
		build.VMOVDQU32(from, to)
	} else {
		build.VMOVDQU(from, to)
	}
}

func (e *asmEmitter) begin(name, second string) {
	params := strings.TrimSuffix("frame, "+second, ", ")
	build.TEXT(name, attr.NOSPLIT, fmt.Sprintf("func(%s *uint32, blocks uint64)", params))
	build.Pragma("noescape")
	build.Load(build.Param("frame"), bases[inFrame])
	if second != "" {
		build.Load(build.Param(second), bases[inOut])
	}
	build.Load(build.Param("blocks"), blocksReg)
	build.LEAQ(operand.NewDataAddr(operand.NewStaticSymbol(e.name+"Data"), constBias), bases[inConst])
}

func (e *asmEmitter) end() {
	build.VZEROUPPER()
	build.RET()
}

func (e *asmEmitter) data(name string, words []uint32) {
	build.GLOBL(name, attr.RODATA|attr.NOPTR)
	for i := 0; i < len(words); i += 2 {
		build.DATA(4*i, operand.U64(uint64(words[i])|uint64(words[i+1])<<32))
	}
}

func (e *asmEmitter) label() operand.LabelRef {
	e.labels++
	return operand.LabelRef(fmt.Sprint("l", e.labels))
}

func (e *asmEmitter) ifBlock(bit int, body func()) {
	build.TESTQ(operand.U32(1<<bit), blocksReg)
	e.ifSet(body)
}

func (e *asmEmitter) ifSet(body func()) {
	skip := e.label()
	build.JZ(skip)
	body()
	build.Label(string(skip))
}

func (e *asmEmitter) whileSet(body func()) {
	top := e.label()
	build.Label(string(top))
	body()
	build.JNZ(top)
}

func (e *asmEmitter) forX(count int, body func()) {
	build.XORQ(xReg, xReg)
	e.whileSet(func() {
		body()
		build.ADDQ(operand.U8(4*e.words), xReg)
		build.CMPQ(xReg, operand.U32(4*e.words*count))
	})
}

func (e *asmEmitter) run(stores []store, cond *node) {
	actions := schedule(stores, cond)
	e.uses, e.spilled, e.holds = map[*node][]int{}, map[*node]address{}, make([]*node, 2*e.words)
	for i, a := range actions {
		needs := a.value.args
		if a.to != nil {
			needs = []*node{a.value}
		}
		for _, n := range needs {
			e.uses[n] = append(e.uses[n], i)
		}
	}
	if cond != nil {
		e.uses[cond] = append(e.uses[cond], len(actions))
	}
	for _, a := range actions {
		if a.to == nil {
			e.compute(a.value)
			continue
		}
		e.move(e.inRegister(a.value), e.memory(*a.to))
		e.used(a.value)
	}
	switch {
	case cond == nil:
	case e.avx512():
		r := e.inRegister(cond)
		build.VPTESTMD(r, r, reg.K1)
		build.KORTESTW(reg.K1, reg.K1)
	default:
		r := e.inRegister(cond)
		build.VPTEST(r, r)
	}
}

func (e *asmEmitter) compute(n *node) {
	args := slices.Clone(n.args)
	if len(args) == 2 && commutes(n.op) && !slices.Contains(e.holds, args[0]) && slices.Contains(e.holds, args[1]) {
		slices.Reverse(args)
	}
	ops := []operand.Op{e.inRegister(args[0], args...)}
	switch {
	case n.imm >= 0:
		ops = slices.Insert(ops, 0, operand.Op(operand.U8(n.imm)))
	case len(args) == 1:
	case slices.Contains(e.holds, args[1]) || len(e.uses[args[1]]) > 2 && slices.Contains(e.holds, nil):
		ops = slices.Insert(ops, 0, operand.Op(e.inRegister(args[1], args...)))
	default:
		ops = slices.Insert(ops, 0, operand.Op(e.memory(e.home(args[1]))))
	}
	for _, a := range args {
		e.used(a)
	}
	dst := e.claim(n, nil)
	// Only now may the operands' spill slots be reused.
	maps.DeleteFunc(e.spilled, func(v *node, _ address) bool { return len(e.uses[v]) == 0 })
	if e.avx512() && strings.HasPrefix(n.op, "VPCMP") { // these give a mask register
		call(n.op, append(ops, reg.K1)...)
		call("VPMOVM2"+n.op[len(n.op)-1:], reg.K1, dst)
		return
	}
	call(n.op, append(ops, dst)...)
}

func (e *asmEmitter) home(n *node) address {
	if n.isLoad() {
		return n.at
	}
	at, ok := e.spilled[n]
	if !ok {
		panic("lost a value: " + n.op)
	}
	return at
}

func (e *asmEmitter) used(n *node) {
	e.uses[n] = e.uses[n][1:]
	if len(e.uses[n]) == 0 {
		if i := slices.Index(e.holds, n); i >= 0 {
			e.holds[i] = nil
		}
	}
}

func (e *asmEmitter) inRegister(n *node, keep ...*node) reg.Register {
	if i := slices.Index(e.holds, n); i >= 0 {
		return e.register(i)
	}
	r := e.claim(n, keep)
	e.move(e.memory(e.home(n)), r)
	return r
}

// claim gives n a register. If none is free it evicts the value needed last,
// preferring one that is already in memory.
func (e *asmEmitter) claim(n *node, keep []*node) reg.Register {
	victim := slices.Index(e.holds, nil)
	if victim < 0 {
		latest := -1
		for i, held := range e.holds {
			next := e.uses[held][0]
			if _, saved := e.spilled[held]; saved || held.isLoad() {
				next += 30
			}
			if next > latest && !slices.Contains(keep, held) {
				victim, latest = i, next
			}
		}
		e.spill(victim)
	}
	e.holds[victim] = n
	return e.register(victim)
}

func (e *asmEmitter) spill(i int) {
	n := e.holds[i]
	if _, saved := e.spilled[n]; saved || n.isLoad() {
		return
	}
	taken := map[address]bool{}
	for _, at := range e.spilled {
		taken[at] = true
	}
	at := address{word: e.frame["spills"]}
	for taken[at] {
		at.word += e.words
	}
	if at.word >= e.frame["spills"]+spillSlots*e.words {
		panic("out of spill slots")
	}
	e.spilled[n] = at
	e.move(e.register(i), e.memory(at))
}

func commutes(op string) bool {
	for _, prefix := range []string{"VPADD", "VPAND", "VPOR", "VPXOR", "VPMAX", "VPMIN", "VPMULL", "VPCMPEQ", "VPMADDWD"} {
		if strings.HasPrefix(op, prefix) && !strings.HasPrefix(op, "VPANDN") {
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
