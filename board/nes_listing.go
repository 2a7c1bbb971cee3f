package board

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// This file finds the landings of NESMoves. It follows the piece down a row at a time, in all its places at once.

// centres is a set of places for a piece's centre in one row. Each of the four facings has 16 bits, in which bit x
// is column x. A piece with fewer facings repeats them. So a shift by 1 moves the piece sideways, and a rotation
// by 16 turns it, in all of its places at once.
type centres uint64

// afterKey returns the places that one key leads to, or waiting, if there is room.
func (c centres) afterKey() centres {
	turned := bits.RotateLeft64(uint64(c), lanes) | bits.RotateLeft64(uint64(c), -lanes)
	return c | c<<1 | c>>1 | centres(turned)
}

// halfRow is how many cells of a row one table looks up.
const halfRow = Width / 2

// nesPiece is a piece in the form that finds its centres.
type nesPiece struct {
	// blocked has the centres that the filled cells of a row rule out: by row, from one under the centre to two over
	// it; then for the left half of the row and the right; then by those cells.
	blocked [4][2][1 << halfRow]centres

	spawn    centres
	inAir    centres // those at which the piece is between the walls
	distinct centres // all of the facings that are no repeats
	// sticksOut is all of the facings that are partly above the board, with the centre in the top row and the next.
	sticksOut [2]centres
}

var nesPieces = buildNESPieces()

func buildNESPieces() (all [Pieces]nesPiece) {
	for p, facings := range nesFacings {
		piece := &all[p]
		for i := range Turns {
			f := facings[i%len(facings)]
			for column := range Width + 1 - Piece(p).Shape(f.turn).Width {
				piece.addPlace(f, column, 1<<slot(i, column-f.corner.x))
			}
			if i%len(facings) == 0 {
				piece.spawn |= 1 << slot(i, nesSpawnColumn)
			}
			if i == len(facings)-1 {
				piece.distinct = piece.inAir
			}
		}
	}
	return all
}

// addPlace enters the centre that the piece has with a facing and a leftmost column.
func (p *nesPiece) addPlace(f facing, column int, centre centres) {
	p.inAir |= centre
	for _, cell := range f.cells {
		x, overCentre := column+cell.x, f.corner.y+cell.y
		for depth := range overCentre {
			p.sticksOut[depth] |= centre
		}
		table := &p.blocked[overCentre+1][x/halfRow]
		for cells := range table {
			if cells>>(x%halfRow)&1 != 0 {
				table[cells] |= centre
			}
		}
	}
}

// room returns where the piece has room with its centre in row y, which may be the floor's, -1.
func (p *nesPiece) room(rows *halfRows, y int) centres {
	const mask = 1<<halfRow - 1 // changes nothing, but spares the bounds checks
	left := rows[0][underFloor+y-1:][:4]
	right := rows[1][underFloor+y-1:][:4]
	t := &p.blocked
	blocked := t[0][0][left[0]&mask] | t[0][1][right[0]&mask] |
		t[1][0][left[1]&mask] | t[1][1][right[1]&mask] |
		t[2][0][left[2]&mask] | t[2][1][right[2]&mask] |
		t[3][0][left[3]&mask] | t[3][1][right[3]&mask]
	return p.inAir &^ blocked
}

// halfRows are a board's cells by row: a byte for each left half, and one for each right half. They begin with
// underFloor filled rows, and end with some of the air above the tallest board.
type halfRows [2][underFloor + MaxHeight + 3]uint8

const underFloor = 2

// bitsToBytes has bit i of its index as the lowest bit of byte i.
var bitsToBytes = func() (table [256]uint64) {
	for index := range table {
		for i := range 8 {
			table[index] |= uint64(index>>i&1) << (8 * i)
		}
	}
	return table
}()

// read sets the rows, which must be empty, from a board with a stack of that height. It takes eight rows at a time.
func (rows *halfRows) read(b *Board, stack int) {
	for half := range rows {
		binary.LittleEndian.PutUint16(rows[half][:underFloor], math.MaxUint16)
		columns := b.Cols[half*halfRow:][:halfRow]
		for y := 0; y < stack; y += 8 {
			var eight uint64
			for _, column := range slices.Backward(columns) {
				eight = eight<<1 | bitsToBytes[uint8(column>>(y&31))]
			}
			binary.LittleEndian.PutUint64(rows[half][underFloor+y:], eight)
		}
	}
}

func reachOnNES(list []Landing, r Rules, b *Board, p Piece) []Landing {
	var found Reachable
	nesLister(r)(b, p, &found)
	return found.appendLandings(list, b, p)
}

func nesLister(r Rules) Lister {
	rowFrames, keyFrames := r.Frames()
	return func(b *Board, p Piece, out *Reachable) { listOnNES(b, p, rowFrames, keyFrames, out) }
}

func listOnNES(b *Board, p Piece, rowFrames, keyFrames int, out *Reachable) {
	out.reset()
	piece := &nesPieces[p]
	stack := b.Stack()
	var rows halfRows
	rows.read(b, stack)
	roomAt := func(y int) centres {
		if y > stack { // no cell is more than one row under the centre
			return piece.inAir
		}
		return piece.room(&rows, y)
	}

	open := roomAt(b.Height) // the places that a straight drop passes
	room := roomAt(b.Height - 1)
	reached := piece.spawn & room
	nextKey := 0 // the frame of the next key, counted from the piece's coming into this row
	var drops centres
	for y := b.Height - 1; reached != 0; y-- {
		open &= room
		for ; nextKey < rowFrames; nextKey += keyFrames {
			reached = reached.afterKey() & room
		}
		nextKey -= rowFrames

		room = roomAt(y - 1)
		locked := reached &^ room & piece.distinct
		reached &= room
		if depth := b.Height - 1 - y; depth < len(piece.sticksOut) {
			locked &^= piece.sticksOut[depth]
		}
		drops |= locked & open
		for tucks := locked &^ open; tucks != 0; tucks &= tucks - 1 {
			bit := bits.TrailingZeros64(uint64(tucks))
			f := &nesFacings[p][bit/lanes]
			at := Placement{Turn: f.turn, Column: bit%lanes + f.corner.x}
			out.Tucks = append(out.Tucks, Landing{Placement: at, Row: y + f.corner.y})
		}
	}

	// Drops go by the piece's own turns and its leftmost column, and not by facing and centre.
	for i := range nesFacings[p] {
		f := &nesFacings[p][i]
		columns := uint16(drops>>(i*lanes)) >> -f.corner.x
		out.Drops |= uint64(columns) << (f.turn * lanes)
	}
}
