package kernel

import (
	"math/bits"
	"unsafe"

	"stackwright/board"
)

// The pure Go routines take the same pointers as the assembly, and see them as
// arrays so that the compiler can drop the bounds checks.

func frameView(p *uint32) *[frameRegisters]uint32 {
	return (*[frameRegisters]uint32)(unsafe.Pointer(p))
}

// outWords reaches from a move's first result to its last.
const outWords = (outRows-1)*outStride + 1

func outView(p *uint32) *[outWords]uint32 {
	return (*[outWords]uint32)(unsafe.Pointer(p))
}

// gatherGo copies one entry's board, move and weights to the frame's inputs.
func gatherGo(frame, entries, games, moves, weights *uint32, groups uint64) {
	f := frameView(frame)
	g := (*Game)(unsafe.Add(unsafe.Pointer(games), uintptr(*entries>>entryMoveBits)*gameBytes))
	*(*[board.Width]uint32)(f[boardRow:]) = g.Cols
	f[heldRow] = uint32(g.Held)

	type record = [moveRecordWords]uint32
	if moves != nil {
		move := *entries & moveMask
		*(*record)(f[moveRow:]) = *(*record)(unsafe.Add(unsafe.Pointer(moves), move*wordBytes*moveRecordWords))
	}

	// One copy up to the last group in use is quicker than a test of each.
	vector := (*[weightWords]uint32)(unsafe.Add(unsafe.Pointer(weights), int(g.vector)*wordBytes*weightWords))
	copy(f[weightRow:], vector[:groupWords*bits.Len64(groups)])
}
