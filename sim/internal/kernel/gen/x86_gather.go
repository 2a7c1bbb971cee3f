package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The general registers of the gather routine.
var (
	gatherFrame   = reg.RDI
	gatherEntries = reg.RSI
	gatherGroups  = reg.RBX
	gatherTable   = reg.RDX // the moves, the games or the weights
	// gatherRecords hold the offsets into that table of the records of eight lanes.
	gatherRecords = []reg.GPPhysical{reg.RAX, reg.RCX, reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13}
)

// gather writes the routine that turns a record for each lane into an input row for each word: the entries' moves,
// their boards and their weights. It uses only AVX2, and so takes eight lanes at a time.
func (f *x86Backend) gather(v *variant) string {
	name := v.prefix + "Gather"
	gatherSignature.declare(f.goFile, name)
	f.function(name, gatherSignature)
	f.loadParam("frame", gatherFrame)
	f.loadParam("entries", gatherEntries)
	f.loadParam("groups", gatherGroups)
	for first := 0; first < v.lanes(); first += len(gatherRecords) {
		g := x86Gather{x86Backend: f, lanes: v.lanes(), first: first}
		g.moves()
		g.boards()
		g.weights()
	}
	f.end()
	return name
}

// x86Gather writes the part of the gather routine for eight lanes, from the first.
type x86Gather struct {
	*x86Backend
	lanes, first int
}

func (g x86Gather) entry(i int) operand.Mem {
	return operand.Mem{Base: gatherEntries, Disp: wordBytes * (g.first + i)}
}

// field returns the memory at an offset into the record of lane i.
func (g x86Gather) field(i, offset int) operand.Mem {
	return operand.Mem{Base: gatherTable, Index: gatherRecords[i], Scale: 1, Disp: offset}
}

func (g x86Gather) moves() {
	done := fmt.Sprint("moved", g.first)
	g.loadParam("moves", gatherTable)
	g.asm.TESTQ(gatherTable, gatherTable)
	g.asm.JZ(operand.LabelRef(done))
	for i, r := range gatherRecords {
		g.asm.MOVL(g.entry(i), r.As32())
		g.asm.ANDL(operand.U32(moveMask), r.As32())
		g.asm.SHLL(operand.U8(log2(wordBytes*moveRecordWords)), r.As32())
	}
	g.transpose(0, moveRow)
	g.asm.Label(done)
}

func (g x86Gather) boards() {
	g.loadParam("games", gatherTable)
	for i, r := range gatherRecords {
		g.asm.MOVL(g.entry(i), r.As32())
		g.asm.SHRL(operand.U8(entryMoveBits), r.As32())
		g.asm.IMUL3L(operand.U8(gameBytes), r.As32(), r.As32())
	}
	for group := range boardGroups {
		g.transpose(group, boardRow)
	}
}

// weights follows boards, whose records are the games.
func (g x86Gather) weights() {
	const usualGroups = 2 // most players have no weight beyond these, and one test skips all the rest
	done := fmt.Sprint("done", g.first)
	g.asm.TESTQ(gatherGroups, gatherGroups)
	g.asm.JZ(operand.LabelRef(done))
	for i, r := range gatherRecords {
		g.asm.MOVWLZX(g.field(i, gameVectorAt), r.As32())
		g.asm.IMUL3L(operand.U32(wordBytes*weightWords()), r.As32(), r.As32())
	}
	g.loadParam("weights", gatherTable)
	for group := range weightWords() / groupWords {
		if group == usualGroups {
			g.asm.CMPQ(gatherGroups, operand.U8(1<<usualGroups))
			g.asm.JB(operand.LabelRef(done))
		}
		skip := fmt.Sprintf("skip%d_%d", g.first, group)
		g.asm.TESTQ(operand.U32(1<<group), gatherGroups)
		g.asm.JZ(operand.LabelRef(skip))
		g.transpose(group, weightRow)
		g.asm.Label(skip)
	}
	g.asm.Label(done)
}

// transpose moves a group of four words of the eight records to four rows, counted from firstRow.
// The unpacking instructions work within each half of a register, so each half does a transposition of 4 by 4.
func (g x86Gather) transpose(group, firstRow int) {
	y := func(i int) reg.Register { return vectorRegister(reg.S256, i) }
	offset := group * groupWords * wordBytes
	for i := range 4 { // register i gets records i and i+4
		g.asm.VMOVDQU(g.field(i, offset), vectorRegister(reg.S128, i))
		g.asm.VINSERTI128(operand.U8(1), g.field(i+4, offset), y(i), y(i))
	}
	g.asm.VPUNPCKLDQ(y(1), y(0), y(4)) // words 0 and 1 of records 0 and 1
	g.asm.VPUNPCKLDQ(y(3), y(2), y(5)) // and of records 2 and 3
	g.asm.VPUNPCKHDQ(y(1), y(0), y(6)) // words 2 and 3, likewise
	g.asm.VPUNPCKHDQ(y(3), y(2), y(7))
	for word := range groupWords {
		from := 4 + word/2*2 // this register and the next hold the word
		if word%2 == 0 {
			g.asm.VPUNPCKLQDQ(y(from+1), y(from), y(word))
		} else {
			g.asm.VPUNPCKHQDQ(y(from+1), y(from), y(word))
		}
		row := firstRow + group*groupWords + word
		g.asm.VMOVDQU(y(word), operand.Mem{Base: gatherFrame, Disp: wordBytes * (row*g.lanes + g.first)})
	}
}
