package kernel

import (
	"math/bits"
	"unsafe"
)

// The pure Go routines take the same pointers as the assembly, and see them as
// arrays so that the compiler can drop the bounds checks.

func frameView(p *uint32) *[plainFrameWords]uint32 {
	return (*[plainFrameWords]uint32)(unsafe.Pointer(p))
}

func shapeView(p *uint32) *[shapeFields]uint32 { return (*[shapeFields]uint32)(unsafe.Pointer(p)) }

func outView(p *uint32) *[outScore*outStride + 1]uint32 {
	return (*[outScore*outStride + 1]uint32)(unsafe.Pointer(p))
}

// gatherPlain copies one entry's board, move and weights to the frame's inputs.
func gatherPlain(frame, entries, games, moves, weights *uint32, groups uint64) {
	const moveRow, weightRow = 12, 16
	f := frameView(frame)
	g := (*Game)(unsafe.Add(unsafe.Pointer(games), uintptr(*entries>>entryMoveBits)*unsafe.Sizeof(Game{})))
	*(*[len(g.Cols)]uint32)(f[:]) = g.Cols
	*(*[4]uint32)(f[moveRow:]) = *(*[4]uint32)(unsafe.Add(unsafe.Pointer(moves), *entries%(1<<entryMoveBits)*16))
	vector := (*[weightWords]uint32)(unsafe.Add(unsafe.Pointer(weights), g.weights))
	copy(f[weightRow:], vector[:4*bits.Len64(groups)])
}
