// Package picture draws games: as text for a terminal, and as a GIF of one board or of several side by side.
package picture

import (
	"slices"

	"stackwright/board"
)

// cell is what a place in a picture holds. It is the index of its colour.
type cell uint8

const (
	empty      cell = iota
	clearing        // in a full row that is about to vanish
	garbage         // in a row that rose from the floor
	firstPiece      // the others follow, in the order of their numbers
)

func cellOf(p board.Piece) cell { return firstPiece + cell(p) }

// Frame is a picture of one board. Unlike a board, it knows where each cell came from.
// It is a plain value, and one that has only a Height is an empty board.
type Frame struct {
	Height  int           // the rows that are drawn; a stack may pass them, and come down again
	Outlook board.Outlook // the pieces to come, and the held one
	// Skyline, if not 0, is the height at which a GIF has a line across the board: the top of its visible rows.
	Skyline int
	// EmptyHold says that the game has hold, and that nothing is held yet.
	EmptyHold bool
	// Waiting is the rows of garbage that are yet to rise. A GIF shows them as a bar beside the board.
	Waiting int
	// Caption is a few short lines, which a GIF has under the board.
	Caption string

	rows [board.TallHeight][board.Width]cell // from the floor up
}

// Paint paints a piece.
func (f *Frame) Paint(p board.Piece, at board.Landing) {
	shape := p.Shape(at.Turn)
	for y := range shape.Height {
		for x := range shape.Width {
			if shape.Cols[x]&(1<<y) != 0 {
				f.rows[at.Row+y][at.Column+x] = cellOf(p)
			}
		}
	}
}

// Place paints a move's piece, and marks the rows that it fills.
func (f *Frame) Place(m *board.Move) {
	f.Paint(m.Piece, m.Landing())
	for y := range m.Shape.Height {
		row := f.rows[m.Row+y][:]
		if slices.Contains(row, empty) {
			continue
		}
		for x := range row {
			row[x] = clearing
		}
	}
}

// RemoveFullRows lets the rows above the marked ones fall.
func (f *Frame) RemoveFullRows() {
	// DeleteFunc works in place, and empties the rows that are left over at the top.
	_ = slices.DeleteFunc(f.rows[:], func(row [board.Width]cell) bool { return row[0] == clearing })
}

// Raise pushes the stack up by one row of garbage, which is full but for that column.
func (f *Frame) Raise(hole int) {
	copy(f.rows[1:], f.rows[:])
	for x := range board.Width {
		f.rows[0][x] = garbage
	}
	f.rows[0][hole] = empty
}

// Columns returns the filled cells that are drawn, as a board.Board has them.
func (f *Frame) Columns() (columns [board.Width]uint32) {
	for y, row := range f.rows[:f.Height] {
		for x, c := range row {
			if c != empty {
				columns[x] |= 1 << y
			}
		}
	}
	return columns
}

// The panel beside the board has a slot for each piece that it shows: a row for a label, and two for the piece.
const slotRows, slotColumns = 3, 4

// slot is a piece in the panel.
type slot struct {
	label string
	cells [slotRows - 1][slotColumns]cell // top row first
}

func newSlot(label string, p board.Piece) slot {
	s := slot{label: label}
	for y, row := range p.Shape(0).Rows() {
		for x, c := range row {
			if c == '#' {
				s.cells[y][x] = cellOf(p)
			}
		}
	}
	return s
}

func (f *Frame) panel() (slots []slot) {
	switch {
	case f.EmptyHold:
		slots = append(slots, slot{label: "held"})
	case f.Outlook.Hold:
		slots = append(slots, newSlot("held", f.Outlook.Held))
	}
	label := "next"
	for _, p := range f.Outlook.Next[:f.Outlook.Preview] {
		slots = append(slots, newSlot(label, p))
		label = "" // one label serves the whole preview
	}
	return slots
}
