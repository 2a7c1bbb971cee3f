package main

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// armBackend is the NEON target's backend, which writes its assembly as text.
type armBackend struct {
	code   bytes.Buffer
	goFile *bytes.Buffer
}

// neonScratch is the vector register that holds no value. Those below it do.
const neonScratch = 31

func (f *armBackend) emitter(v *variant) emitter {
	return newAssembler(v, f.goFile, &arm64{armBackend: f, variant: v}, neonScratch)
}

func (f *armBackend) assembly() []byte {
	return []byte(header + "//go:build !noasm\n\n#include \"textflag.h\"\n" + f.code.String())
}

// emit writes an instruction.
func (f *armBackend) emit(format string, args ...any) {
	fmt.Fprintf(&f.code, "\t"+format+"\n", args...)
}

// emitVector writes a vector instruction as a word, with its name for a reader.
func (f *armBackend) emitVector(name string, laneBits, immediate int, registers ...int) {
	word := encodeNEON(name, laneBits, immediate, registers...)
	f.emit("WORD $%#08x // %s", word, neon(name, laneBits))
}

// function starts a routine. It loads the pointers into those general registers, and the number into armNumber.
func (f *armBackend) function(name string, s signature, registers []int) {
	const paramBytes = 8
	fmt.Fprintf(&f.code, "\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", name, paramBytes*(len(s.pointers)+1))
	for i, pointer := range s.pointers {
		f.emit("MOVD %s+%d(FP), R%d", pointer, paramBytes*i, registers[i])
	}
	f.emit("MOVD %s+%d(FP), %s", s.number, paramBytes*len(s.pointers), armNumber)
}

func (f *armBackend) end() { f.emit("RET") }

// armBases gives the general register that points to each space.
var armBases = [...]int{inFrame: 0, inOut: 1, inCalls: 9, inConst: 2, inLeft: 3, inRight: 4}

// The other general registers.
const (
	armNumber    = "R5" // the routine's blocks or groups, or the calls that are left
	armX         = "R6"
	armVia       = "R7" // a base, moved on by an address's via
	armTemporary = "R8"
	armMoved     = 10 // a base that is moved on by x is this many registers above the base itself

	// These hold fields of a call.
	armCode        = armVia // the interpreter has no address with a via
	armRows        = "R15"
	armLeftStride  = "R19"
	armRightStride = "R20"
)

// arm64 is the NEON target's machine. An operand has only a base and an offset, so any other part is added beforehand.
type arm64 struct {
	*armBackend
	*variant
	// These say which sums the general registers hold. They are forgotten when x changes, and at a label.
	moved map[int]bool
	via   int
}

func (m *arm64) forget() {
	m.moved = map[int]bool{}
	m.via = 0
}

// memory returns the operand for an address, after any instructions that its base needs.
func (m *arm64) memory(at address) string {
	base := fmt.Sprint("R", armBases[at.space])
	switch {
	case at.via != 0:
		if at.via != m.via {
			m.emit("MOVWU %s, %s", m.memory(address{space: inLeft, word: at.via - 1}), armVia)
			m.emit("ADD %s, %s", base, armVia)
			m.via = at.via
		}
		base = armVia
	case at.byX:
		moved := armBases[at.space] + armMoved
		if !m.moved[moved] {
			m.emit("ADD %s, %s, R%d", armX, base, moved)
			m.moved[moved] = true
		}
		base = fmt.Sprint("R", moved)
	}
	return fmt.Sprintf("%d(%s)", wordBytes*at.word, base)
}

func (m *arm64) begin(name string, s signature) {
	var registers []int
	for _, pointer := range s.pointers {
		registers = append(registers, armBases[spaceOf[pointer]])
	}
	m.function(name, s, registers)
	m.emit("MOVD $%sData<>(SB), R%d", m.prefix, armBases[inConst])
	m.forget()
}

func (m *arm64) data(name string, words []uint32) {
	for i := 0; i < len(words); i += 2 {
		fmt.Fprintf(&m.code, "DATA %s<>+%d(SB)/8, $%#x\n", name, wordBytes*i, uint64(words[i])|uint64(words[i+1])<<32)
	}
	fmt.Fprintf(&m.code, "GLOBL %s<>(SB), RODATA|NOPTR, $%d\n", name, wordBytes*len(words))
}

func (m *arm64) load(from address, to int)    { m.emit("FMOVQ %s, F%d", m.memory(from), to) }
func (m *arm64) store(from int, to address)   { m.emit("FMOVQ F%d, %s", from, m.memory(to)) }
func (m *arm64) testBlock(bit int)            { m.emit("TST $%d, %s", 1<<bit, armNumber) }
func (m *arm64) firstX()                      { m.emit("MOVD $0, %s", armX) }
func (m *arm64) readsMemory(instruction) bool { return false }
func (m *arm64) commutes(instruction) bool    { return false } // which matters only for reading memory

// prefetch is left out, since it would take three instructions, for a gain that has not been timed.
func (m *arm64) prefetch(address) {}

func (m *arm64) spread(from address, to int) {
	m.emit("ADD $%d, R%d, %s", wordBytes*from.word, armBases[from.space], armTemporary)
	m.emit("VLD1R (%s), [V%d.S4]", armTemporary, to)
}

func (m *arm64) compute(i instruction, sources []source, to int) {
	name, size, _ := strings.Cut(i.name, ".")
	laneBits, _ := strconv.Atoi(size) // as neon wrote it
	registers := []int{to}
	for _, s := range sources {
		registers = append(registers, s.register)
	}
	m.emitVector(name, laneBits, i.immediate, registers...)
}

// test takes the greater of each two words. That leaves half a register, which fits a general one.
func (m *arm64) test(register int) {
	m.emitVector("umaxp", 32, noImmediate, neonScratch, register, register)
	m.emit("FMOVD F%d, %s", neonScratch, armTemporary)
	m.emit("CMP $0, %s", armTemporary)
}

func (m *arm64) nextX(count int) {
	m.emit("ADD $%d, %s", wordBytes*m.words, armX)
	m.emit("CMP $%d, %s", wordBytes*m.words*count, armX)
	m.forget()
}

func (m *arm64) loadCall() {
	call := armBases[inCalls]
	m.emit("MOVWU %d(R%d), %s", callCode, call, armCode)
	m.emit("MOVWU %d(R%d), %s", callRows, call, armRows)
	m.emit("MOVWU %d(R%d), %s", callLeftStride, call, armLeftStride)
	m.emit("MOVWU %d(R%d), %s", callRightStride, call, armRightStride)
	m.emit("MOVD %d(R%d), R%d", callOut, call, armBases[inOut])
	m.emit("MOVD %d(R%d), R%d", callLeft, call, armBases[inLeft])
	m.emit("MOVD %d(R%d), R%d", callRight, call, armBases[inRight])
}

func (m *arm64) testCode(bit int) { m.emit("TST $%d, %s", 1<<bit, armCode) }

func (m *arm64) nextRow(outWords int) {
	m.emit("ADD $%d, R%d", wordBytes*outWords, armBases[inOut])
	m.emit("ADD %s, R%d", armLeftStride, armBases[inLeft])
	m.emit("ADD %s, R%d", armRightStride, armBases[inRight])
	m.emit("SUBS $1, %s", armRows)
}

func (m *arm64) nextCall() {
	m.emit("ADD $%d, R%d", callBytes, armBases[inCalls])
	m.emit("SUBS $1, %s", armNumber)
}

func (m *arm64) jump(when bool, label string) {
	if when {
		m.emit("BNE %s", label)
	} else {
		m.emit("BEQ %s", label)
	}
}

func (m *arm64) label(name string) {
	fmt.Fprintf(&m.code, "%s:\n", name)
	m.forget()
}
