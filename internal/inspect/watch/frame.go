package watch

import (
	"slices"

	"stackwright/board"
)

// cell is what a place in a picture holds. It is the index of its colour.
type cell uint8

const (
	empty      cell = iota
	clearing        // in a full row that is about to vanish
	firstPiece      // the others follow, in the order of their numbers
)

func cellOf(p board.Piece) cell { return firstPiece + cell(p) }

// frame is a picture of the game. Unlike a board, it knows which piece each cell came from.
type frame struct {
	rows    [board.MaxHeight][board.Width]cell // from the floor up
	height  int
	outlook board.Outlook // the pieces to come, and the held one
	key     board.Key     // that has just been pressed, if any
}

// paint paints as much of a piece as is on the board.
func (f *frame) paint(p board.Piece, at board.Landing) {
	shape := p.Shape(at.Turn)
	for y := range min(shape.Height, f.height-at.Row) {
		for x := range shape.Width {
			if shape.Cols[x]&(1<<y) != 0 {
				f.rows[at.Row+y][at.Column+x] = cellOf(p)
			}
		}
	}
}

// place paints a move's piece, and marks the rows that it fills.
func (f *frame) place(m *board.Move) {
	f.paint(m.Piece, m.Landing())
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

// removeFullRows lets the rows above the marked ones fall.
func (f *frame) removeFullRows() {
	// DeleteFunc works in place, and empties the rows that are left over at the top.
	_ = slices.DeleteFunc(f.rows[:], func(row [board.Width]cell) bool { return row[0] == clearing })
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

func (f *frame) panel() (slots []slot) {
	if f.outlook.Hold {
		slots = append(slots, newSlot("held", f.outlook.Held))
	}
	label := "next"
	for _, p := range f.outlook.Next[:f.outlook.Preview] {
		slots = append(slots, newSlot(label, p))
		label = "" // one label serves the whole preview
	}
	return slots
}
