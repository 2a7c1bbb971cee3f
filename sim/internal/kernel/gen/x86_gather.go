package main

import (
	"fmt"
	"math/bits"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// gathers holds the lane counts that have their routine.
var gathers = map[int]bool{}

func gatherX86(lanes int) string {
	name := fmt.Sprint("gather", lanes)
	if !gathers[lanes] {
		gathers[lanes] = true
		writeGather(name, lanes)
	}
	return name
}

// writeGather writes the routine that turns one record a lane into one input
// row a word: each entry's board, its move and its policy's weights. Bit g of
// groups asks for weight words 4g to 4g+3. Both targets use these AVX2 routines.
func writeGather(name string, lanes int) {
	build.TEXT(name, attr.NOSPLIT, "func(frame, entries, games, moves, weights *uint32, groups uint64)")
	build.Pragma("noescape")
	frame, entries, base, groups := reg.RDI, reg.RSI, reg.RDX, reg.RBX
	records := []reg.GPPhysical{reg.RAX, reg.RCX, reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13}
	build.Load(build.Param("frame"), frame)
	build.Load(build.Param("entries"), entries)
	build.Load(build.Param("groups"), groups)

	for first := 0; first < lanes; first += 8 {
		// transpose moves words 4g to 4g+3 of eight records to four rows.
		transpose := func(g, row int) {
			y := func(i int) reg.Register { return vectorRegister(reg.S256, i) }
			for i := range 4 {
				build.VMOVDQU(operand.Mem{Base: base, Index: records[i], Scale: 1, Disp: 16 * g}, vectorRegister(reg.S128, i))
				build.VINSERTI128(operand.U8(1), operand.Mem{Base: base, Index: records[i+4], Scale: 1, Disp: 16 * g}, y(i), y(i))
			}
			build.VPUNPCKLDQ(y(1), y(0), y(4))
			build.VPUNPCKLDQ(y(3), y(2), y(5))
			build.VPUNPCKHDQ(y(1), y(0), y(6))
			build.VPUNPCKHDQ(y(3), y(2), y(7))
			for i := range 4 {
				[]func(...operand.Op){build.VPUNPCKLQDQ, build.VPUNPCKHQDQ}[i%2](y(5+i/2*2), y(4+i/2*2), y(i))
				build.VMOVDQU(y(i), operand.Mem{Base: frame, Disp: 4 * ((row+4*g+i)*lanes + first)})
			}
		}
		entry := func(i int) operand.Mem { return operand.Mem{Base: entries, Disp: 4 * (first + i)} }

		build.Load(build.Param("moves"), base)
		for i, r := range records {
			build.MOVL(entry(i), r.As32())
			build.ANDL(operand.U32(1<<entryMoveBits-1), r.As32())
			build.SHLL(operand.U8(bits.Len(4*moveRecordWords-1)), r.As32())
		}
		transpose(0, moveRow)

		build.Load(build.Param("games"), base)
		for i, r := range records {
			build.MOVL(entry(i), r.As32())
			build.SHRL(operand.U8(entryMoveBits), r.As32())
			build.IMUL3L(operand.U8(gameBytes), r.As32(), r.As32())
		}
		for g := range 3 {
			transpose(g, boardRow)
		}

		for _, r := range records {
			build.IMUL3L(operand.U32(4*weightWords()), operand.Mem{Base: base, Index: r, Scale: 1, Disp: gameVectorAt}, r.As32())
		}
		build.Load(build.Param("weights"), base)
		for g := range weightWords() / 4 {
			skip := fmt.Sprintf("skip%d_%d", first, g)
			build.TESTQ(operand.U32(1<<g), groups)
			build.JZ(operand.LabelRef(skip))
			transpose(g, weightRow)
			build.Label(skip)
			if g == 1 { // most policies end here
				build.CMPQ(groups, operand.U8(4))
				build.JB(operand.LabelRef(fmt.Sprint("done", first)))
			}
		}
		build.Label(fmt.Sprint("done", first))
	}
	build.VZEROUPPER()
	build.RET()
}
