// Package oracle is the tests' model of the game: a grid of cells, a piece that
// falls a row at a time, and features counted cell by cell from their written
// definitions. It shares no logic with the code that it checks.
package oracle

import (
	"math"
	"slices"

	"stackwright/board"
)

// Grid is a board by row, from the floor, then by column.
type Grid [][board.Width]bool

// GridOf converts a board.
func GridOf(b board.Board) Grid {
	g := make(Grid, b.Height)
	for y := range g {
		for x, c := range b.Cols {
			g[y][x] = c>>y&1 != 0
		}
	}
	return g
}

// Board converts a grid.
func (g Grid) Board() board.Board {
	b := board.Board{Height: len(g)}
	for y, row := range g {
		for x, filled := range row {
			if filled {
				b.Cols[x] |= 1 << y
			}
		}
	}
	return b
}

// filled counts the walls and the floor as filled, and the sky as empty.
func (g Grid) filled(x, y int) bool {
	if isWall(x) || y < 0 {
		return true
	}
	return y < len(g) && g[y][x]
}

func isWall(x int) bool { return x < 0 || x >= board.Width }

// height returns how many rows a column has up to its highest filled cell. A wall is taller than any.
func (g Grid) height(x int) int {
	if isWall(x) {
		return math.MaxInt16
	}
	height := len(g)
	for height > 0 && !g[height-1][x] {
		height--
	}
	return height
}

// hole reports whether a cell is empty and has a filled one somewhere above.
func (g Grid) hole(x, y int) bool { return !g.filled(x, y) && y < g.height(x) }

// covers reports whether a cell is filled and has an empty one somewhere below.
func (g Grid) covers(x, y int) bool {
	return g[y][x] && slices.ContainsFunc(g[:y], func(row [board.Width]bool) bool { return !row[x] })
}

// inRow counts the cells of a row that pass a test.
func inRow(y int, test func(x, y int) bool) (n int) {
	for x := range board.Width {
		if test(x, y) {
			n++
		}
	}
	return n
}

// inAll counts the cells of the grid that pass a test.
func (g Grid) inAll(test func(x, y int) bool) (n int) {
	for y := range g {
		n += inRow(y, test)
	}
	return n
}

// underSurface counts the cells that pass a test, of those that are filled or are holes.
func (g Grid) underSurface(test func(x, y int) bool) (n int) {
	for x := range board.Width {
		for y := range g.height(x) {
			if test(x, y) {
				n++
			}
		}
	}
	return n
}

type cell struct{ x, y int }

func (c cell) plus(dx, dy int) cell { return cell{x: c.x + dx, y: c.y + dy} }

// Move is the outcome of a piece that locks.
type Move struct {
	Before, After Grid

	// The caller sets these.
	Dealt        board.Set // as in a board.Board
	Held         board.Set // after the move
	StreakBefore board.Streak

	spin   string // as in a Rest; empty after a straight drop
	locked Grid   // with the full rows
	cells  []cell // of the piece, where it landed
	full   []int  // rows, before clearing
}

// cellsOf returns the cells of a turned piece whose box has that bottom left corner.
func cellsOf(p board.Piece, turn int, corner cell) []cell {
	cells := make([]cell, 0, 4)
	rows := p.Shape(turn).Rows()
	for i, row := range rows {
		for j, c := range row {
			if c == '#' {
				cells = append(cells, corner.plus(j, len(rows)-1-i))
			}
		}
	}
	return cells
}

// fall lets a piece down from above the board. It may stick out at the top.
func (g Grid) fall(p board.Piece, at board.Placement) []cell {
	cells := cellsOf(p, at.Turn, cell{x: at.Column, y: len(g) + 1})
	for !slices.ContainsFunc(cells, func(c cell) bool { return g.filled(c.x, c.y-1) }) {
		for i := range cells {
			cells[i].y--
		}
	}
	return cells
}

// Drop returns the outcome of a placement, or nil if it sticks out at the top.
func (g Grid) Drop(p board.Piece, at board.Placement) *Move { return g.lock(g.fall(p, at)) }

// Lock returns the outcome of a piece that keys have brought to rest.
func (g Grid) Lock(rest Rest) *Move {
	var cells []cell
	for _, c := range rest.Cells {
		cells = append(cells, cell{x: c[1], y: len(g) - 1 - c[0]})
	}
	m := g.lock(cells)
	if m != nil {
		m.spin = rest.Spin
	}
	return m
}

// Landing tells from the move's cells which piece it is, and where. Of turns with one shape, it takes the lowest.
func (m *Move) Landing() (board.Piece, board.Landing) {
	corner := m.cells[0] // the bottom left of the piece's box
	for _, c := range m.cells {
		corner = cell{x: min(corner.x, c.x), y: min(corner.y, c.y)}
	}
	isElsewhere := func(c cell) bool { return !slices.Contains(m.cells, c) }
	for p := range board.Piece(board.Pieces) {
		for turn := range board.Turns {
			if !slices.ContainsFunc(cellsOf(p, turn, corner), isElsewhere) {
				return p, board.Landing{Placement: board.Placement{Turn: turn, Column: corner.x}, Row: corner.y}
			}
		}
	}
	panic("oracle: the move's cells are no piece")
}

func (g Grid) lock(cells []cell) *Move {
	m := &Move{Before: g, locked: slices.Clone(g), cells: cells}
	for _, c := range m.cells {
		if c.y >= len(g) {
			return nil
		}
		m.locked[c.y][c.x] = true
	}
	for y, row := range m.locked {
		if slices.Contains(row[:], false) {
			m.After = append(m.After, row)
		} else {
			m.full = append(m.full, y)
		}
	}
	m.After = append(m.After, make(Grid, len(m.full))...)
	return m
}

// Locked returns the move as if no row cleared.
func (m *Move) Locked() *Move {
	locked := *m
	locked.After = m.locked
	return &locked
}
