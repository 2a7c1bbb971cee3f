package kernel

import (
	"math/bits"
	"unsafe"

	"stackwright/board"
)

// variant is one set of generated routines, and the layout of their frame.
type variant struct {
	bits, words        int // in a lane, and in a register
	frameWords         int
	heightAt, siftedAt int

	gather  func(frame, entries, games, moves, weights *uint32, groups uint64)
	prepare func(frame *uint32, blocks uint64)
	sift    [4]func(frame, shape *uint32, blocks uint64) // by the width of the piece
	score   func(frame, out *uint32, blocks uint64)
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
	sift  func(frame, shape *uint32, blocks uint64)
	shape *uint32
}

func newEngine(v *variant) *engine {
	e := &engine{variant: v, lanes: v.words * 32 / v.bits, frame: aligned(v.frameWords)}
	for p := range board.Piece(board.Pieces) {
		for _, at := range p.Placements() {
			if at.Column > 0 {
				continue
			}
			s := p.Shape(at.Turn)
			fields := [shapeFields]int{16: s.Height, 17: at.Turn << 4}
			for j, c := range s.Cols {
				fields[j], fields[4+j], fields[8+j], fields[12+j] = int(c), s.Bottom[j], s.Top[j], bits.OnesCount32(c)
			}
			shape := aligned(shapeFields * v.words)
			for i, value := range fields {
				e.fill(shape[i*v.words:], uint32(value))
			}
			e.turns[p] = append(e.turns[p], turn{v.sift[s.Width-1], &shape[0]})
		}
	}
	return e
}

// fill sets every lane of the register at the start of dst.
func (v *variant) fill(dst []uint32, value uint32) {
	if v.bits == 16 {
		value |= value << 16
	}
	for i := range v.words {
		dst[i] = value
	}
}

// aligned returns words that start on a cache line.
func aligned(words int) []uint32 {
	s := make([]uint32, words+15)
	return s[-uintptr(unsafe.Pointer(&s[0]))%64/4:][:words]
}

// moveRecords describes each move to the scorer: the piece's cells in each of
// the board's columns, a nibble each and four to a word; then its height, and
// in two bit planes the cells that it has in each row, less one.
// pieceMoves lists each piece's moves.
var moveRecords, pieceMoves = func() (records [1 << entryMoveBits][4]uint32, moves [board.Pieces][]uint32) {
	for p := range board.Piece(board.Pieces) {
		for _, at := range p.Placements() {
			move := uint32(at.Turn<<4 | at.Column)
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
	return records, moves
}()
