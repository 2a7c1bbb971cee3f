package board

import "math/bits"

// This file finds the landings of NESMoves. It follows the piece down a row at a time, in all its places at once.

// centres is a set of places for a piece's centre in one row. Each of the four facings has 16 bits, in which bit x
// is column x. A piece with fewer facings repeats them. So a shift by 1 moves the piece sideways, and a rotation
// by 16 turns it, in all of its places at once.
type centres uint64

const (
	eachFacing centres = 0x0001_0001_0001_0001 // a row of cells times this is that row in all four facings
	walls              = eachFacing * (1<<lanes - 1<<Width)
)

// afterKey returns the places that one key leads to, or waiting, if there is room.
func (c centres) afterKey() centres {
	turned := bits.RotateLeft64(uint64(c), lanes) | bits.RotateLeft64(uint64(c), -lanes)
	return c | c<<1 | c>>1 | centres(turned)
}

// nesPiece is a piece in the form that finds its centres.
type nesPiece struct {
	cells    []nesCell
	spawn    centres
	distinct centres // all the bits of the facings that are no repeats
	inAir    centres // where it has room in a row that is clear of the stack
	// sticksOut has all the bits of the facings that are partly above the board, with the centre in the top row
	// and in the one under it.
	sticksOut [2]centres
}

// nesCell is a step from the centre, and all the bits of the facings that have a cell there.
type nesCell struct {
	offset
	facings centres
}

var nesPieces = buildNESPieces()

func buildNESPieces() (all [Pieces]nesPiece) {
	for p, facings := range nesFacings {
		piece := &all[p]
		facingsAt := map[offset]centres{}
		for i := range Turns {
			f := facings[i%len(facings)]
			lane := centres(1<<lanes-1) << (i * lanes)
			for _, cell := range f.cells {
				facingsAt[offset{f.corner.x + cell.x, f.corner.y + cell.y}] |= lane
				for depth := range f.corner.y + cell.y {
					piece.sticksOut[depth] |= lane
				}
			}
			if i%len(facings) == 0 {
				piece.spawn |= lane & (eachFacing << nesSpawnColumn)
			}
			if i < len(facings) {
				piece.distinct |= lane
			}
		}
		for step, facings := range facingsAt {
			piece.cells = append(piece.cells, nesCell{offset: step, facings: facings})
		}
		piece.inAir = piece.room(&nesRows{}, 0)
	}
	return all
}

// nesRows are a board's filled cells by row, in all four facings. Row -1, the floor, is the last.
type nesRows [32]centres

// read takes a row from a board.
func (rows *nesRows) read(b *Board, y int) {
	var cells centres
	for x := Width - 1; x >= 0; x-- {
		cells = cells<<1 | centres(b.Cols[x]>>(y&31)&1)
	}
	rows[y&31] = cells * eachFacing
}

// room returns where the piece has room with its centre in a row.
func (p *nesPiece) room(rows *nesRows, y int) centres {
	var blocked centres
	for _, cell := range p.cells {
		// The rotation brings a cell's column to the centre's. Left of a facing's first column lies another's wall.
		row := rows[(y+cell.y)&31] | walls
		blocked |= centres(bits.RotateLeft64(uint64(row), -cell.x)) & cell.facings
	}
	return ^blocked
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
	var rows nesRows
	rows[len(rows)-1] = ^centres(0)
	// roomAt must be called for each row from the top down. No cell is more than one row under the centre.
	roomAt := func(y int) centres {
		if y > stack {
			return piece.inAir
		}
		if y > 0 {
			rows.read(b, y-1)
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
