package board

import (
	"cmp"
	"fmt"
)

// NESMoves is the way to move of the NES console. The piece falls at a steady rate while the player presses keys at
// another, and a turn has no kicks.
const NESMoves Movement = "nes"

var _ = register(NESMoves, way{reach: reachOnNES, lister: nesLister, controls: newNESControls})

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

// ShortestBoard returns the least height at which games under the rules tell a good player from a bad one, or the
// rules' own if that is less. Under NESMoves a piece also needs the rows that it falls on its way to a wall.
func (r Rules) ShortestBoard() int {
	if r.Movement != NESMoves {
		return MinHeight
	}
	const keys = 3 // with time for fewer, hardly any game clears a row
	row, key := r.Frames()
	return min(MinHeight+keys*key/row, r.Height)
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
