package main

import (
	"bytes"
	"fmt"
	"log"
	"math/bits"
	"os"
	"strconv"
	"strings"
)

// This file writes the NEON target's assembly, and the Go declarations of its routines.

var armCode, armStubs bytes.Buffer

func init() {
	const head = header + "//go:build !noasm\n\n"
	armCode.WriteString(head + "#include \"textflag.h\"\n")
	armStubs.WriteString(head + "package kernel\n")
	finishers = append(finishers, func() {
		writeGo("vector_gen_arm64.go", &armStubs)
		if err := os.WriteFile("../vector_gen_arm64.s", armCode.Bytes(), 0o644); err != nil {
			log.Fatal(err)
		}
	})
}

func arm(format string, args ...any) { fmt.Fprintf(&armCode, "\t"+format+"\n", args...) }

// armVector writes a vector instruction, with its name for a reader.
func armVector(name string, laneBits, immediate int, registers ...int) {
	arm("WORD $%#08x // %s %d", encodeNEON(name, laneBits, immediate, registers...), neon(name, laneBits), registers)
}

// armRoutine begins one that takes those pointers and then a number, and loads each into its register.
func armRoutine(name string, params []string, registers ...string) {
	last := len(params) - 1
	fmt.Fprintf(&armStubs, "\n//go:noescape\nfunc %s(%s *uint32, %s uint64)\n", name, strings.Join(params[:last], ", "), params[last])
	fmt.Fprintf(&armCode, "\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", name, 8*len(params))
	for i, param := range params {
		arm("MOVD %s+%d(FP), %s", param, 8*i, registers[i])
	}
}

// neonScratch is the vector register that holds no value. Those below it do.
const neonScratch = 31

// General registers. A space's base moved on by x is in the one that is armMoved above it.
var armBases = [...]int{inFrame: 0, inOut: 1, inRows: 1, inConst: 2, inLeft: 3, inRight: 4}

const (
	armMoved                              = 10
	armBlocks, armX, armVia, armTemporary = "R5", "R6", "R7", "R8"
)

// arm64 is the NEON target's machine. An address has a base and an offset, so any other part is added beforehand.
type arm64 struct {
	*variant
	// What is still known to be in the general registers: since the last label, nothing may have jumped in.
	moved map[int]bool
	via   int
}

func (m *arm64) memory(at address) string {
	base := fmt.Sprint("R", armBases[at.space])
	switch moved := armBases[at.space] + armMoved; {
	case at.via != 0:
		if at.via != m.via {
			arm("MOVWU %s, %s", m.memory(address{space: inLeft, word: at.via - 1}), armVia)
			arm("ADD %s, %s", base, armVia)
		}
		base, m.via = armVia, at.via
	case at.byX:
		if !m.moved[moved] {
			arm("ADD %s, %s, R%d", armX, base, moved)
		}
		base, m.moved[moved] = fmt.Sprint("R", moved), true
	}
	return fmt.Sprintf("%d(%s)", 4*at.word, base)
}

func (m *arm64) forget() { m.moved, m.via = map[int]bool{}, 0 }

func (m *arm64) begin(name, second string) {
	if second == "" {
		armRoutine(name, []string{"frame", "blocks"}, "R0", armBlocks)
	} else {
		armRoutine(name, []string{"frame", second, "blocks"}, "R0", "R1", armBlocks)
	}
	m.pointToData()
}

func (m *arm64) beginList(name string) {
	armRoutine(name, []string{"frame", "out", "left", "right", "words"}, "R0", "R1", "R3", "R4", armBlocks)
	arm("LSL $2, %s", armBlocks)
	m.pointToData()
}

func (m *arm64) pointToData() {
	arm("MOVD $%sData<>(SB), R%d", m.prefix, armBases[inConst])
	m.forget()
}

func (m *arm64) end() { arm("RET") }

func (m *arm64) data(name string, words []uint32) {
	for i := 0; i < len(words); i += 2 {
		fmt.Fprintf(&armCode, "DATA %s<>+%d(SB)/8, $%#x\n", name, 4*i, uint64(words[i])|uint64(words[i+1])<<32)
	}
	fmt.Fprintf(&armCode, "GLOBL %s<>(SB), RODATA|NOPTR, $%d\n", name, 4*len(words))
}

func (m *arm64) load(from address, to int)    { arm("FMOVQ %s, F%d", m.memory(from), to) }
func (m *arm64) store(from int, to address)   { arm("FMOVQ F%d, %s", from, m.memory(to)) }
func (m *arm64) testBlock(bit int)            { arm("TST $%d, %s", 1<<bit, armBlocks) }
func (m *arm64) firstX()                      { arm("MOVD $0, %s", armX) }
func (m *arm64) readsMemory(instruction) bool { return false }
func (m *arm64) commutes(instruction) bool    { return false } // which matters only for reading memory

func (m *arm64) spread(from address, to int) {
	arm("ADD $%d, R%d, %s", 4*from.word, armBases[from.space], armTemporary)
	arm("VLD1R (%s), [V%d.S4]", armTemporary, to)
}

func (m *arm64) compute(i instruction, sources []source, to int) {
	name, size, _ := strings.Cut(i.name, ".")
	laneBits, _ := strconv.Atoi(size) // as neon wrote it
	registers := []int{to}
	for _, s := range sources {
		registers = append(registers, s.register)
	}
	armVector(name, laneBits, i.immediate, registers...)
}

// test folds the register into its low half, which fits a general register.
func (m *arm64) test(register int) {
	armVector("umaxp", 32, -1, neonScratch, register, register)
	arm("FMOVD F%d, %s", neonScratch, armTemporary)
	arm("CMP $0, %s", armTemporary)
}

func (m *arm64) nextX(count int) {
	arm("ADD $%d, %s", 4*m.words*max(1, -count), armX)
	if count < 0 {
		arm("CMP %s, %s", armBlocks, armX)
	} else {
		arm("CMP $%d, %s", 4*m.words*count, armX)
	}
	m.forget()
}

func (m *arm64) jump(when bool, label string) {
	arm("%s %s", map[bool]string{true: "BNE", false: "BEQ"}[when], label)
}

func (m *arm64) label(name string) {
	fmt.Fprintf(&armCode, "%s:\n", name)
	m.forget()
}

// gatherNEON writes the routine that writeGather does for x86, four lanes at a time.
func gatherNEON(lanes int) string {
	name := fmt.Sprint("gather", lanes)
	armRoutine(name, []string{"frame", "entries", "games", "moves", "weights", "groups"}, "R0", "R1", "R2", "R3", "R4", "R5")
	arm("MOVD $%d, R6", 4*weightWords())
	const entry, record = 8, 12 // the first of four registers each
	for first := 0; first < lanes; first += 4 {
		// transpose moves words 4g to 4g+3 of the four records to four rows.
		transpose := func(g, row int) {
			zips := []string{"zip1", "zip2"}
			for i := range 4 {
				arm("FMOVQ %d(R%d), F%d", 16*g, record+i, i)
			}
			for i := range 4 { // the low words of records 0 and 1, those of 2 and 3, and then the high words
				armVector(zips[i/2], 32, -1, 4+i, i%2*2, i%2*2+1)
			}
			for i := range 4 {
				armVector(zips[i%2], 64, -1, i, 4+i/2*2, 5+i/2*2)
				arm("FMOVQ F%d, %d(R0)", i, 4*((row+4*g+i)*lanes+first))
			}
		}
		for i := range 4 {
			arm("MOVWU %d(R1), R%d", 4*(first+i), entry+i)
			arm("AND $%d, R%d, R%d", 1<<entryMoveBits-1, entry+i, record+i)
			arm("ADD R%d<<%d, R3, R%[1]d", record+i, bits.Len(4*moveRecordWords-1))
		}
		transpose(0, moveRow)
		for i := range 4 {
			arm("LSR $%d, R%d", entryMoveBits, entry+i)
			arm("ADD R%d<<%d, R2, R%d", entry+i, bits.Len(gameBytes-1), record+i)
		}
		for g := range 3 {
			transpose(g, boardRow)
		}
		for i := range 4 {
			arm("MOVWU %d(R%d), R%d", gameVectorAt, record+i, entry+i)
			arm("MADD R6, R4, R%d, R%d", entry+i, record+i)
		}
		for g := range weightWords() / 4 {
			arm("TBZ $%d, R5, skip%d_%[1]d", g, first)
			transpose(g, weightRow)
			fmt.Fprintf(&armCode, "skip%d_%d:\n", first, g)
		}
	}
	arm("RET")
	return name
}
