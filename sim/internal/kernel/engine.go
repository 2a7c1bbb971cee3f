package kernel

import (
	"unsafe"

	"stackwright/board"
)

// The signatures of the generated routines. Their blocks have a bit for each block of features to compute.
type (
	// sieve works within its frame.
	sieve func(frame *uint32, blocks uint64)
	// routine writes its results to out.
	routine func(frame, out *uint32, blocks uint64)
	// assessRoutine runs a critic's network, which has that many rows, on the boards of a description.
	assessRoutine func(frame, out, description, network *uint32, rows uint64)
)

// variant is the routines of one target for one width of lane, and the layout of their frame.
type variant struct {
	bits  int // in a lane
	words int // of 32 bits, in a register

	// These are offsets into the frame, in words.
	heightAt int // the board's height
	siftedAt int // the sieve's result
	sumsAt   int // the ratings of the turn last sifted

	// gather copies the board, the move and the weights of an entry for each lane to the frame's inputs.
	// If moves is nil, it leaves the move out.
	gather         func(frame, entries, games, moves, weights *uint32, groups uint64)
	prepare        sieve   // computes the features of the boards, ahead of sift
	sift           []sieve // for each distinct turn of each piece
	rate           routine // the rater
	rateWithValues routine // the rater that also gives the features' values
	describe       routine // plays the moves, and gives the critic's inputs

	// interpreter makes that many calls of a program of formulas.
	interpreter func(frame, calls *uint32, count uint64)
	choosers
}

// choosers are the routines that only a search needs: see gen/choosers.go.
type choosers struct {
	topAt             int     // the offset of each game's best quiet moves
	topFour, topEight sieve   // keep that many of those
	play              routine // a rater for legal moves, which weighs only the move features
}

// The indexes of a kernel's engines.
const (
	lowEngine  = iota // with lanes of 16 bits, if the target has them
	tallEngine        // with lanes of 32 bits
	engineCount
)

// engine is a variant with its memory.
type engine struct {
	*variant
	lanes int
	frame []uint32
	turns [board.Pieces][]turn

	emptyTop []uint32 // see siftTop
}

// turn is one distinct turn of a piece, ready for the sieve.
type turn struct {
	sift    sieve
	index   int // its place in the variant's sift
	columns int // that it can be dropped in
}

func newEngine(v *variant) *engine {
	e := &engine{variant: v, lanes: v.words * 32 / v.bits, frame: aligned(frameRegisters * v.words)}
	e.emptyTop = emptyTop(e.lanes)
	nextSieve := 0
	for p := range board.Piece(board.Pieces) {
		for _, at := range p.Placements() {
			if at.Column != 0 {
				continue // a distinct turn has one placement in column 0
			}
			e.turns[p] = append(e.turns[p], turn{
				sift:    v.sift[nextSieve],
				index:   nextSieve,
				columns: board.Width - p.Shape(at.Turn).Width + 1,
			})
			nextSieve++
		}
	}
	return e
}

// sifted returns a row of the sieve's result.
func (e *engine) sifted(row int) []uint32 { return e.frame[e.siftedAt+row*e.lanes:] }

// sums returns a lane's ratings of the turn last sifted. That of column x is at x*e.words.
//
// A rating has 32 bits, so the ratings of 16-bit lanes fill two registers. The frame has the first
// of those for all ten columns, and then the second.
func (e *engine) sums(lane int) []uint32 {
	inRegister := lane & (e.words - 1) // lane % e.words, which is a power of two
	earlierLanes := lane - inRegister
	return e.frame[e.sumsAt+earlierLanes*board.Width+inRegister:]
}

// fill sets every lane of the register at the start of dst.
func (v *variant) fill(dst []uint32, value uint32) {
	if v.bits == 16 { // a word is two lanes
		value = value&0xffff | value<<16
	}
	for i := range v.words {
		dst[i] = value
	}
}

// aligned returns words that start on a cache line, so that no register's load spans two.
func aligned(words int) []uint32 {
	const lineBytes = 64
	s := make([]uint32, words+lineBytes/wordBytes-1)
	// An unsigned address, negated, leaves as its remainder the distance to the next multiple.
	skip := -uintptr(unsafe.Pointer(&s[0])) % lineBytes / wordBytes
	return s[skip:][:words]
}
