package board

import "math/bits"

// The board's size. JudgeHeight is the height in the judge's game.
const (
	Width       = 10
	MinHeight   = 4
	MaxHeight   = 24
	JudgeHeight = 20
)

// Board is a playing field. It is a plain value: copy it to keep it.
// Board{Height: 20} is an empty one.
type Board struct {
	Cols   [Width]uint32 // bit r is the cell in row r, from 0 at the floor
	Height int           // rows, MinHeight to MaxHeight
	// Dealt is the pieces that have left the current bag, with the one being played and any in the
	// preview. It is empty if a new bag comes next, or there is no bag. Drop only copies it.
	Dealt Set
}

// Stack returns the height of the tallest column.
func (b *Board) Stack() int {
	var all uint32
	for _, c := range b.Cols {
		all |= c
	}
	return bits.Len32(all)
}

// Rows draws the board from the top of its stack down, with '#' and '.'.
func (b *Board) Rows() []string { return draw(b.Cols[:], b.Stack()) }

// Move is a legal drop and all that follows from it.
type Move struct {
	Placement
	Shape   *Shape
	Before  Board
	After   Board      // with full rows cleared
	Heights [Width]int // of the columns of After
	Row     int        // where the bottom of the piece came to rest
	Lines   int        // rows cleared
	Eroded  int        // cells of the piece in those rows
}

// Drop lets a piece fall straight down and describes the outcome in m. It
// reports false, and leaves m alone, if the piece would be outside the board
// at a side or at the top, even if it would complete a row. The board itself
// does not change: m.After is the next one.
func (b *Board) Drop(p Piece, at Placement, m *Move) bool {
	if at.Turn < 0 || at.Turn >= Turns {
		return false
	}
	s := p.Shape(at.Turn)
	if at.Column < 0 || at.Column > Width-s.Width {
		return false
	}
	row := 0
	for j := 0; j < s.Width; j++ {
		if rest := bits.Len32(b.Cols[at.Column+j]) - s.Bottom[j]; rest > row {
			row = rest
		}
	}
	if row+s.Height > b.Height {
		return false
	}
	*m = Move{Placement: at, Shape: s, Before: *b, After: *b, Row: row}
	for j := 0; j < s.Width; j++ {
		m.After.Cols[at.Column+j] |= s.Cols[j] << row
	}
	m.clearRows()
	for x, c := range m.After.Cols {
		m.Heights[x] = bits.Len32(c)
	}
	return true
}

// Locked returns the move as it is before any row clears: After and Heights
// still have the full rows.
func (m *Move) Locked() *Move {
	if m.Lines == 0 {
		return m
	}
	locked := *m
	locked.After = m.Before
	for j := 0; j < m.Shape.Width; j++ {
		locked.After.Cols[m.Column+j] |= m.Shape.Cols[j] << m.Row
	}
	for x, c := range locked.After.Cols {
		locked.Heights[x] = bits.Len32(c)
	}
	return &locked
}

// clearRows takes out the lowest full row until none is left: the cells below it stay, and those above move down.
func (m *Move) clearRows() {
	full := ^uint32(0)
	for _, c := range m.After.Cols {
		full &= c
	}
	if full == 0 {
		return
	}
	m.Lines = bits.OnesCount32(full)
	for _, c := range m.Shape.Cols {
		m.Eroded += bits.OnesCount32(c << m.Row & full)
	}
	for ; full != 0; full = (full & (full - 1)) >> 1 {
		below := full&-full - 1
		for x, c := range m.After.Cols {
			m.After.Cols[x] = c&below | c>>1&^below
		}
	}
}
