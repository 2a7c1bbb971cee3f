package kernel

import (
	"unsafe"

	"stackwright/board"
)

// sieve is generated code that works within its frame, and routine such code with results elsewhere.
type (
	sieve   func(frame *uint32, blocks uint64)
	routine func(frame, out *uint32, blocks uint64)
)

// listRoutine is generated code for one operation of a formula, on that many words.
type listRoutine func(frame, out, left, right *uint32, words uint64)

// variant is one set of generated routines, and the layout of their frame.
type variant struct {
	bits, words                             int // in a lane, and in a register
	heightAt, siftedAt, sumsAt, describedAt int

	gather         func(frame, entries, games, moves, weights *uint32, groups uint64)
	prepare        sieve
	sift           []sieve // for each distinct turn of each piece
	score, measure routine // the scorers; the second also gives the features' values
	describe       routine // plays the moves, and gives the critic's inputs
	lists          map[string]listRoutine
	// For formulas in the sieve: see gen/sieve_formulas.go.
	boards             [5]routine
	pieces             [4]routine
	addFormula, rerank listRoutine
}

// engine is a variant with its memory.
type engine struct {
	*variant
	lanes int
	frame []uint32
	turns [board.Pieces][]turn
}

// turn is one distinct turn of a piece, ready for the sieve.
type turn struct {
	sift    sieve
	move    *uint32 // a register with the number of its first move
	columns int     // that it can be dropped in
}

func newEngine(v *variant) *engine {
	e := &engine{variant: v, lanes: v.words * 32 / v.bits, frame: aligned(frameRegisters * v.words)}
	sieves := v.sift
	for p := range board.Piece(board.Pieces) {
		for _, at := range p.Placements() {
			if at.Column == 0 {
				move := aligned(board.Width * v.words)
				e.fill(move, uint32(at.Turn<<4))
				e.turns[p], sieves = append(e.turns[p], turn{sieves[0], &move[0], board.Width - p.Shape(at.Turn).Width + 1}), sieves[1:]
			}
		}
	}
	return e
}

// sifted returns a row of the sieve's result.
func (e *engine) sifted(row int) []uint32 { return e.frame[e.siftedAt+row*e.lanes:] }

// sums returns a lane's scores of the turn last sifted: one every e.words.
func (e *engine) sums(lane int) []uint32 {
	within := lane & (e.words - 1) // its half
	return e.frame[e.sumsAt+(lane-within)*board.Width+within:]
}

// fill sets every lane of the register at the start of dst.
func (v *variant) fill(dst []uint32, value uint32) {
	if v.bits == 16 {
		value = value&0xffff | value<<16
	}
	for i := range v.words {
		dst[i] = value
	}
}

// aligned returns words that start on a cache line.
func aligned(words int) []uint32 {
	s := make([]uint32, words+15)
	// The address, negated, is the distance to the next multiple of 64.
	return s[-uintptr(unsafe.Pointer(&s[0]))%64/4:][:words]
}

// moveRecords describes each move to the scorer: the piece's cells in each of
// the board's columns, a nibble each and four to a word; then its height, and
// in two bit planes the cells that it has in each row, less one.
// pieceMoves lists each piece's moves, and moveOrder gives each move's place in that list.
var moveRecords, pieceMoves, moveOrder = func() (
	records [1 << entryMoveBits][moveRecordWords]uint32, moves [board.Pieces][]uint32, order [1 << entryMoveBits]uint8,
) {
	for p := range board.Piece(board.Pieces) {
		for _, at := range p.Placements() {
			move := uint32(at.Turn<<4 | at.Column)
			order[uint32(p)<<6|move] = uint8(len(moves[p]))
			moves[p] = append(moves[p], move)
			s, record := p.Shape(at.Turn), &records[uint32(p)<<6|move]
			for j, c := range s.Cols[:s.Width] {
				x := at.Column + j
				record[x/4] |= c << (x % 4 * 4)
			}
			record[3] = uint32(s.Height)
			for y := range s.Height {
				extra := s.Cols[0]>>y&1 + s.Cols[1]>>y&1 + s.Cols[2]>>y&1 + s.Cols[3]>>y&1 - 1
				record[3] |= (extra&1<<4 | extra>>1<<8) << y
			}
		}
	}
	return records, moves, order
}()
