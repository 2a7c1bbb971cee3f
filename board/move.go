package board

import "math/bits"

// Placement is a piece's turn and column.
type Placement struct {
	Turn   int // clockwise quarter turns, 0 to 3
	Column int // the leftmost column that the piece occupies, from 0
}

// Landing is where a piece comes to rest.
type Landing struct {
	Placement
	Row  int  // of the piece's lowest cell, from 0 at the floor
	Spin Spin // the best with which the piece can get there
}

// Move is a piece at rest, and what it does to the board.
type Move struct {
	Piece Piece
	Hold  bool // Piece is the held one, and the dealt one is held in its place
	Placement
	Row   int // of the piece's lowest cell, from 0 at the floor
	Spin  Spin
	Shape *Shape

	Before  Board
	After   Board      // with full rows cleared
	Heights [Width]int // of the columns of After
	Lines   int        // rows cleared
	Eroded  int        // cells of the piece in those rows

	Attack        int    // rows of garbage that it would send to an opponent
	Streak        Streak // after the move
	WasBackToBack bool   // the streak's BackToBack before the move
	Held          Set    // the piece in hold after the move; empty if the rules have no hold
}

// Landing returns where the move's piece rests.
func (m *Move) Landing() Landing { return Landing{Placement: m.Placement, Row: m.Row, Spin: m.Spin} }

// Cells returns the piece's cells as games index them: [row, column], with row 0 at the top of the board.
// They are sorted by row, then column.
func (m *Move) Cells() [4][2]int {
	var cells [4][2]int
	count := 0
	for y := m.Shape.Height - 1; y >= 0; y-- {
		for x, column := range m.Shape.Cols {
			if column>>y&1 != 0 {
				cells[count] = [2]int{m.Before.Height - 1 - (m.Row + y), m.Column + x}
				count++
			}
		}
	}
	return cells
}

// Fits reports whether a piece there would lie inside the board, on empty cells only. It need not rest on anything.
func (b *Board) Fits(p Piece, at Landing) bool {
	if !p.isBetweenWalls(at.Placement) {
		return false
	}
	shape := p.Shape(at.Turn)
	if at.Row < 0 || at.Row > b.Height-shape.Height {
		return false
	}
	for j, cells := range shape.Cols[:shape.Width] {
		if b.Cols[at.Column+j]&(cells<<at.Row) != 0 {
			return false
		}
	}
	return true
}

// land describes in m the move that leaves a piece at a landing, where it must fit, after that streak.
func (b *Board) land(p Piece, at Landing, streak Streak, m *Move) {
	*m = Move{
		Piece: p, Placement: at.Placement, Row: at.Row, Spin: at.Spin, Shape: p.Shape(at.Turn),
		Before: *b, After: *b, WasBackToBack: streak.BackToBack,
	}
	m.lockPiece()
	m.clearRows()
	m.setHeights()
	emptied := m.Lines > 0 && m.After.Stack() == 0
	m.Attack, m.Streak = streak.After(m.Lines, m.Spin, emptied)
}

// Locked returns the move as it is before any row clears: After and Heights
// still have the full rows.
func (m *Move) Locked() *Move {
	if m.Lines == 0 {
		return m
	}
	locked := *m
	locked.After = m.Before
	locked.lockPiece()
	locked.setHeights()
	return &locked
}

// lockPiece adds the piece's cells to After.
func (m *Move) lockPiece() {
	for j := range m.Shape.Width {
		m.After.Cols[m.Column+j] |= m.Shape.Cols[j] << m.Row
	}
}

func (m *Move) setHeights() {
	for x, column := range m.After.Cols {
		m.Heights[x] = bits.Len32(column)
	}
}

// clearRows takes the full rows out of After, and counts them.
func (m *Move) clearRows() {
	full := ^uint32(0) // bit r stays set if every column has row r filled
	for _, column := range m.After.Cols {
		full &= column
	}
	if full == 0 {
		return
	}
	m.Lines = bits.OnesCount32(full)
	for _, cells := range m.Shape.Cols {
		m.Eroded += bits.OnesCount32((cells << m.Row) & full)
	}
	// Take out the lowest full row until none is left. The cells below it stay, and those above it move down.
	for full != 0 {
		lowest := full & -full // in two's complement, only the lowest set bit survives this
		below := lowest - 1
		for x, column := range m.After.Cols {
			m.After.Cols[x] = (column & below) | ((column >> 1) &^ below)
		}
		full = (full &^ lowest) >> 1 // the other full rows have moved down too
	}
}
