package board

import (
	"cmp"
	"fmt"
	"math/bits"
)

// NESMoves is the way to move of the NES console. The piece falls at a steady rate while the player presses keys at
// another, and a turn has no kicks.
const NESMoves Movement = "nes"

var _ = registerKeys(NESMoves, reachOnNES, newNESControls)

// The rates of NESMoves. The defaults are the console's level 19, and twelve keys a second.
const (
	DefaultRowFrames = 2
	DefaultKeyFrames = 5
	MaxFrames        = 240
)

// Frames returns the frames that a piece takes to fall a row under NESMoves, and the player to press a key.
func (r Rules) Frames() (row, key int) {
	return cmp.Or(r.RowFrames, DefaultRowFrames), cmp.Or(r.KeyFrames, DefaultKeyFrames)
}

func (r Rules) checkFrames() error {
	return cmp.Or(r.checkRate("row-frames", r.RowFrames), r.checkRate("key-frames", r.KeyFrames))
}

func (r Rules) checkRate(name string, frames int) error {
	if frames < 0 || frames > MaxFrames {
		return fmt.Errorf("%s must be 1 to %d, not %d", name, MaxFrames, frames)
	}
	if frames != 0 && r.Movement != NESMoves {
		return fmt.Errorf("%s is only for moves %s, and the moves are %s", name, NESMoves, r.Movement)
	}
	return nil
}

// nesSpawnColumn is that of a piece's centre as it appears, in the top row.
const nesSpawnColumn = 5

// nesCells are each piece's cells from its centre, by facing. J, L and T have three more, each a turn of the last.
var nesCells = [Pieces][][4]offset{
	I: {{{-2, 0}, {-1, 0}, {0, 0}, {1, 0}}, {{0, 2}, {0, 1}, {0, 0}, {0, -1}}},
	J: {{{-1, 0}, {0, 0}, {1, 0}, {1, -1}}},
	L: {{{-1, 0}, {0, 0}, {1, 0}, {-1, -1}}},
	O: {{{-1, 0}, {0, 0}, {-1, -1}, {0, -1}}},
	S: {{{0, 0}, {1, 0}, {-1, -1}, {0, -1}}, {{0, 1}, {0, 0}, {1, 0}, {1, -1}}},
	T: {{{-1, 0}, {0, 0}, {1, 0}, {0, -1}}},
	Z: {{{-1, 0}, {0, 0}, {0, -1}, {1, -1}}, {{1, 1}, {0, 0}, {1, 0}, {0, -1}}},
}

// nesFacings has each piece's facings, first the one in which it appears.
var nesFacings = buildNESFacings()

func buildNESFacings() (all [Pieces][]facing) {
	for p := range Piece(Pieces) {
		var cells [4]offset
		for i := range p.distinctTurns() {
			if i < len(nesCells[p]) {
				cells = nesCells[p][i]
			} else {
				cells = turnedAboutCentre(cells)
			}
			all[p] = append(all[p], newFacing(p, cells))
		}
		linkFacings(all[p], func(_, _ int) []offset { return []offset{{0, 0}} })
	}
	return all
}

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

	y := b.Height - 1
	rows.read(b, y)
	room := roomAt(y)
	reached := piece.spawn & room
	rowFrames, keyFrames := r.Frames()
	nextKey := 0 // the frame of the next key, counted from the piece's coming into this row
	var rests places
	for reached != 0 {
		for ; nextKey < rowFrames; nextKey += keyFrames {
			reached = reached.afterKey() & room
		}
		nextKey -= rowFrames

		room = roomAt(y - 1)
		for locked := reached &^ room & piece.distinct; locked != 0; locked &= locked - 1 {
			bit := bits.TrailingZeros64(uint64(locked))
			f := &nesFacings[p][bit/lanes]
			rests[slot(f.turn, bit%lanes+f.corner.x)] |= 1 << ((y + f.corner.y) & 31)
		}
		reached &= room
		y--
	}
	return rests.appendLandings(list, p, b.Height)
}

// nesControls are the keys of NESMoves, for one piece on one board.
type nesControls struct {
	field
	rowFrames, keyFrames int
}

func newNESControls(r Rules, b *Board, p Piece) controls {
	c := &nesControls{field: newField(b, p, nesFacings[p])}
	c.rowFrames, c.keyFrames = r.Frames()
	return c
}

func (c *nesControls) keys() []Key { return []Key{Clockwise, Counterclockwise, Left, Right, Wait} }

func (c *nesControls) spawn() (pose, bool) {
	corner := c.facings[0].corner
	at := pose{column: nesSpawnColumn + corner.x, row: c.board.Height - 1 + corner.y}
	return at, c.fits(at)
}

func (c *nesControls) beforeKey(at pose) (pose, bool) {
	rest := c.fallen(at).row
	fallenRows := at.keys * c.keyFrames / c.rowFrames
	at.row = c.board.Height - 1 + c.facings[at.facing].corner.y - fallenRows
	return at, at.row >= rest
}

func (c *nesControls) press(from pose, key Key) (to pose, spin Spin, ok bool) {
	from.keys++
	switch key {
	case Wait:
		to, ok = from, true
	case Left, Right:
		to, ok = c.shifted(from, key)
	default:
		to, _, ok = c.turned(from, key)
	}
	return to, NoSpin, ok
}
