package main

import (
	"bytes"
	"log"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// x86Backend is the backend of an x86 target. The library avo checks and prints its instructions.
type x86Backend struct {
	asm    *build.Context
	goFile *bytes.Buffer

	size      reg.Spec // of a vector register
	registers int      // how many there are
	// complete adds what is particular to the target to the common part of a machine.
	complete func(common *x86) machine
}

func (f *x86Backend) emitter(v *variant) emitter {
	return newAssembler(v, f.goFile, f.complete(&x86{x86Backend: f, variant: v}), f.registers)
}

func (f *x86Backend) assembly() []byte {
	f.asm.ConstraintExpr("!noasm")
	file, err := f.asm.Result()
	if err != nil {
		log.Fatal(err)
	}
	if err := pass.Compile.Execute(file); err != nil {
		log.Fatal(err)
	}
	code, err := printer.NewGoAsm(printer.Config{Name: "gen"}).Print(file)
	if err != nil {
		log.Fatal(err)
	}
	return withoutPadding(code)
}

var spaces = regexp.MustCompile(" +")

// withoutPadding takes out the spaces that line up the operands or follow a comma, which are a sixth of the file.
func withoutPadding(code []byte) []byte {
	var short []byte
	for line := range bytes.Lines(code) {
		if isInstruction := line[0] == '\t'; isInstruction {
			line = spaces.ReplaceAll(line, []byte(" "))
			line = bytes.ReplaceAll(line, []byte(", "), []byte(","))
		}
		short = append(short, line...)
	}
	return short
}

// function starts a routine.
func (f *x86Backend) function(name string, s signature) {
	f.asm.Function(name)
	f.asm.Attributes(attr.NOSPLIT)
	f.asm.SignatureExpr("func" + s.String())
}

func (f *x86Backend) loadParam(name string, to reg.Register) { f.asm.Load(f.asm.Param(name), to) }

func (f *x86Backend) end() {
	f.asm.VZEROUPPER() // or else the SSE instructions of Go's own code would be slow
	f.asm.RET()
}

// emit adds the instruction of that name. avo has a method for each.
func (f *x86Backend) emit(name string, operands ...operand.Op) {
	method := reflect.ValueOf(f.asm).MethodByName(name)
	if !method.IsValid() {
		panic("unknown instruction " + name)
	}
	args := make([]reflect.Value, len(operands))
	for i, o := range operands {
		args[i] = reflect.ValueOf(o)
	}
	method.Call(args)
}

// x86 is the part of a machine that AVX2 and AVX-512 share.
type x86 struct {
	*x86Backend
	*variant
	via int // of the address whose offset x86Offset holds
}

// The general registers.
var (
	x86Bases = [...]reg.Register{
		inFrame: reg.RDI, inOut: reg.RSI, inCalls: reg.R10, inConst: reg.RDX, inLeft: reg.R8, inRight: reg.R9,
	}
	x86Number = reg.RBX // the routine's blocks, or the calls that are left
	x86X      = reg.RCX
	x86Offset = reg.RAX // see address.via

	// These hold fields of a call.
	x86Code        = x86Offset // the interpreter has no address with a via
	x86Rows        = reg.R11
	x86LeftStride  = reg.R12
	x86RightStride = reg.R13
)

// constBias moves the constants' base. An offset from -128 to 127 takes one byte, so more of them have short ones.
const constBias = 128

func vectorRegister(spec reg.Spec, i int) reg.Register { return reg.Vector.Lookup(reg.Index(i), spec) }

func (m *x86) register(i int) reg.Register { return vectorRegister(m.size, i) }

// memory returns the operand for an address. For one with a via, it first loads the offset if that is not at hand.
func (m *x86) memory(at address) operand.Mem {
	place := operand.Mem{Base: x86Bases[at.space], Disp: wordBytes * at.word}
	if at.space == inConst {
		place.Disp -= constBias
	}
	if at.byX {
		place = place.Idx(x86X, 1)
	}
	if at.via != 0 {
		if at.via != m.via {
			m.asm.MOVL(m.memory(address{space: inLeft, word: at.via - 1}), x86Offset.As32())
			m.via = at.via
		}
		place = place.Idx(x86Offset, 1)
	}
	return place
}

func (m *x86) begin(name string, s signature) {
	m.function(name, s)
	for _, pointer := range s.pointers {
		m.loadParam(pointer, x86Bases[spaceOf[pointer]])
	}
	m.loadParam(s.number, x86Number)
	constants := operand.NewStaticSymbol(m.prefix + "Data")
	m.asm.LEAQ(operand.NewDataAddr(constants, constBias), x86Bases[inConst])
}

func (m *x86) data(name string, words []uint32) {
	m.asm.StaticGlobal(name)
	m.asm.DataAttributes(attr.RODATA | attr.NOPTR)
	for i := 0; i < len(words); i += 2 {
		m.asm.AddDatum(wordBytes*i, operand.U64(uint64(words[i])|uint64(words[i+1])<<32))
	}
}

func (m *x86) load(from address, to int)   { m.asm.VMOVDQU(m.memory(from), m.register(to)) }
func (m *x86) store(from int, to address)  { m.asm.VMOVDQU(m.register(from), m.memory(to)) }
func (m *x86) spread(from address, to int) { m.asm.VPBROADCASTD(m.memory(from), m.register(to)) }
func (m *x86) prefetch(at address)         { m.asm.PREFETCHT0(m.memory(at)) }
func (m *x86) testBlock(bit int)           { m.asm.TESTQ(operand.U32(1<<bit), x86Number) }
func (m *x86) firstX()                     { m.asm.XORQ(x86X, x86X) }
func (m *x86) label(name string)           { m.asm.Label(name) }

func (m *x86) nextX(count int) {
	m.asm.ADDQ(operand.U32(wordBytes*m.words), x86X)
	m.asm.CMPQ(x86X, operand.U32(wordBytes*m.words*count))
}

func (m *x86) loadCall() {
	field := func(offset int) operand.Mem { return operand.Mem{Base: x86Bases[inCalls], Disp: offset} }
	m.asm.MOVL(field(callCode), x86Code.As32())
	m.asm.MOVL(field(callRows), x86Rows.As32())
	m.asm.MOVL(field(callLeftStride), x86LeftStride.As32())
	m.asm.MOVL(field(callRightStride), x86RightStride.As32())
	m.asm.MOVQ(field(callOut), x86Bases[inOut])
	m.asm.MOVQ(field(callLeft), x86Bases[inLeft])
	m.asm.MOVQ(field(callRight), x86Bases[inRight])
}

func (m *x86) testCode(bit int) { m.asm.TESTQ(operand.U32(1<<bit), x86Code) }

func (m *x86) nextRow(outWords int) {
	m.asm.ADDQ(operand.U32(wordBytes*outWords), x86Bases[inOut])
	m.asm.ADDQ(x86LeftStride, x86Bases[inLeft])
	m.asm.ADDQ(x86RightStride, x86Bases[inRight])
	m.asm.DECQ(x86Rows)
}

func (m *x86) nextCall() {
	m.asm.ADDQ(operand.U32(callBytes), x86Bases[inCalls])
	m.asm.DECQ(x86Number)
}

func (m *x86) jump(when bool, label string) {
	if when {
		m.asm.JNZ(operand.LabelRef(label))
	} else {
		m.asm.JZ(operand.LabelRef(label))
	}
}

// operands lists an instruction's inputs as Go's assembler wants them: the last first.
func (m *x86) operands(i instruction, sources []source) (list []operand.Op) {
	if i.immediate != noImmediate {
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
	m.emit(i.name, append(m.operands(i, sources), m.register(to))...)
}

func (m *x86) readsMemory(instruction) bool { return true }

// x86Commuting are the beginnings of the names of the instructions whose sources may change places.
var x86Commuting = []string{"VPADD", "VPAND", "VPOR", "VPXOR", "VPMAX", "VPMIN", "VPMULL", "VPCMPEQ", "VPMADDWD"}

func (m *x86) commutes(i instruction) bool {
	begins := func(prefix string) bool { return strings.HasPrefix(i.name, prefix) }
	return slices.ContainsFunc(x86Commuting, begins) && !begins("VPANDN")
}
