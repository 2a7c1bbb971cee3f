package board

import (
	"cmp"
	"math/bits"
	"slices"
)

// A Tall board has TallHeight rows, and pieces appear on it as they do on a Board of VisibleHeight rows.
const (
	TallHeight    = 40
	VisibleHeight = 20
)

// Tall is the board of versus play, on which garbage can push a stack past the row where pieces appear.
// Bit r of a column is the cell in row r. Its pieces move by SRS.
type Tall [Width]uint64

// Stack returns the height of the tallest column.
func (t *Tall) Stack() int { return bits.Len64(slices.Max(t[:])) }

// Window returns that many rows as a Board, of which the lowest is row floor.
func (t *Tall) Window(floor, height int) Board {
	b := Board{Height: height}
	for x, column := range t {
		b.Cols[x] = uint32(column>>floor) & (1<<height - 1)
	}
	return b
}

// Fits reports whether a piece there would lie inside the board, on empty cells only. It need not rest on anything.
func (t *Tall) Fits(p Piece, at Landing) bool {
	return t.hasRoom(p, at.Placement, at.Row) && at.Row <= TallHeight-p.Shape(at.Turn).Height
}

// hasRoom is Fits for a piece on its way, which may stick out at the top.
func (t *Tall) hasRoom(p Piece, at Placement, row int) bool {
	if row < 0 || !p.isBetweenWalls(at) {
		return false
	}
	shape := p.Shape(at.Turn)
	for j, cells := range shape.Cols[:shape.Width] {
		if t[at.Column+j]&(uint64(cells)<<row) != 0 {
			return false
		}
	}
	return true
}

// Lock adds a piece where it Fits, clears the full rows, and returns how many they were.
func (t *Tall) Lock(p Piece, at Landing) (lines int) {
	shape := p.Shape(at.Turn)
	for j, cells := range shape.Cols[:shape.Width] {
		t[at.Column+j] |= uint64(cells) << at.Row
	}
	for full := t.FullRows(); full != 0; full = t.FullRows() {
		below := uint64(1)<<bits.TrailingZeros64(full) - 1 // these rows stay, and the others move down
		for x, column := range t {
			t[x] = (column & below) | ((column >> 1) &^ below)
		}
		lines++
	}
	return lines
}

// FullRows returns a bit for each row that has no empty cell.
func (t *Tall) FullRows() uint64 {
	full := ^uint64(0)
	for _, column := range t {
		full &= column
	}
	return full
}

// Raise lifts the stack by a row of garbage for each of the holes, in order. Cells that pass the top are gone.
func (t *Tall) Raise(holes []int) { raise(t[:], TallHeight, holes) }

// CanAppear reports whether there is room for a piece to come into play.
func (t *Tall) CanAppear(p Piece) bool {
	_, ok := tallField{board: t, piece: p}.spawn()
	return ok
}

// Landings lists the places where a piece can come to rest, each with its best spin, in the order of a Reach.
// It follows the keys a place at a time, which is quick enough for a turn but not for a search.
func (t *Tall) Landings(p Piece) []Landing {
	f := tallField{board: t, piece: p}
	start, ok := f.spawn()
	if !ok {
		return nil
	}
	var landings []Landing
	var queue []pose
	var seen [Turns][Width]uint64 // a bit for each row
	reach := func(at pose, spin Spin) {
		isNew := seen[at.facing][at.column]>>at.row&1 == 0
		if isNew {
			seen[at.facing][at.column] |= 1 << at.row
			queue = append(queue, at)
		}
		// A place that was seen is listed again if this key brings the piece there with a spin.
		if rest := f.landing(at, spin); (isNew || spin != NoSpin) && f.rests(at) && t.Fits(p, rest) {
			landings = append(landings, rest)
		}
	}
	reach(start, NoSpin)
	for i := 0; i < len(queue); i++ {
		f.pressEachKey(queue[i], reach)
	}

	// Of those with the same cells, the best spin sorts first and stays.
	slices.SortFunc(landings, func(a, b Landing) int {
		return cmp.Or(a.Turn-b.Turn, a.Column-b.Column, a.Row-b.Row, cmp.Compare(b.Spin, a.Spin))
	})
	return slices.CompactFunc(landings, func(a, b Landing) bool { return a.Placement == b.Placement && a.Row == b.Row })
}

// tallField is a piece on a Tall board.
type tallField struct {
	board *Tall
	piece Piece
}

func (f tallField) landing(at pose, spin Spin) Landing {
	turn := srsFacings[f.piece][at.facing].turn
	return Landing{Placement: Placement{Turn: turn, Column: at.column}, Row: at.row, Spin: spin}
}

func (f tallField) fits(at pose) bool {
	return f.board.hasRoom(f.piece, f.landing(at, NoSpin).Placement, at.row)
}

func (f tallField) rests(at pose) bool {
	at.row--
	return !f.fits(at)
}

// spawn returns where the piece appears, and whether it can.
func (f tallField) spawn() (pose, bool) {
	var room places
	low := f.board.Window(0, MaxHeight)
	room.findRoom(&low, f.piece, srsFacings[f.piece][:1])
	return srsSpawn(&room, f.piece, VisibleHeight)
}

// pressEachKey calls reach with the place to which each key takes the piece, and the spin that it has there.
func (f tallField) pressEachKey(from pose, reach func(pose, Spin)) {
	fallen := from
	for !f.rests(fallen) {
		fallen.row--
	}
	reach(fallen, NoSpin)

	for _, step := range [...]int{-1, 1} {
		shifted := pose{facing: from.facing, column: from.column + step, row: from.row}
		if f.fits(shifted) {
			reach(shifted, NoSpin)
		}
	}

	old := &srsFacings[f.piece][from.facing]
	for direction, kicks := range old.kicks {
		for i, kick := range kicks {
			turned := pose{facing: old.next[direction], column: from.column + kick.x, row: from.row + kick.y}
			if f.fits(turned) {
				reach(turned, f.spinAt(turned, i == srsKicks-1))
				break
			}
		}
	}
}

// spinAt returns the spin of a piece that would lock just after a turn.
func (f tallField) spinAt(at pose, byLastKick bool) Spin {
	if f.piece != T {
		return NoSpin
	}
	floor := max(at.row-1, 0) // the corners of a T that faces north lie a row under it
	around := f.board.Window(floor, MaxHeight)
	return around.spinAt(at.facing, at.column, at.row-floor, byLastKick)
}
