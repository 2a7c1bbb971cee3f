package features

import (
	"math/bits"

	"stackwright/board"
)

// The features of the literature. All but landing height look at the board
// after full rows are cleared.

func linesCleared(m *board.Move) int { return m.Lines }

// landingHeight is doubled, to stay whole.
func landingHeight(m *board.Move) int { return 2*m.Row + m.Shape.Height - 1 }

func erodedCells(m *board.Move) int { return m.Lines * m.Eroded }

func rowTransitions(m *board.Move) (n int) {
	for x := 0; x <= board.Width; x++ {
		n += count(column(&m.After, x-1) ^ column(&m.After, x))
	}
	return n
}

func columnTransitions(m *board.Move) (n int) {
	for _, c := range m.After.Cols {
		n += count(c ^ (c<<1 | 1))
	}
	return n
}

func holeCount(m *board.Move) (n int) {
	for x := range m.Heights {
		n += count(holesIn(m, x))
	}
	return n
}

func wellSums(m *board.Move) (n int) {
	for x, c := range m.After.Cols {
		for well := column(&m.After, x-1) & column(&m.After, x+1) &^ c; well != 0; well = well >> 1 &^ c {
			n += count(well)
		}
	}
	return n
}

func holeDepth(m *board.Move) (n int) {
	for _, c := range m.After.Cols {
		n += count(c & (c + 1))
	}
	return n
}

func rowsWithHoles(m *board.Move) int { return count(holeRows(m)) }

func diversity(m *board.Move) int {
	var seen uint32
	for x := 1; x < board.Width; x++ {
		if d := step(m, x); abs(d) <= 2 {
			seen |= 1 << (d + 2)
		}
	}
	return count(seen)
}

func maxHeight(m *board.Move) int { return m.After.Stack() }

func aggregateHeight(m *board.Move) (n int) {
	for _, h := range m.Heights {
		n += h
	}
	return n
}

func bumpiness(m *board.Move) (n int) {
	for x := 1; x < board.Width; x++ {
		n += abs(step(m, x))
	}
	return n
}

// rowsMissing counts the rows without a hole that have 1 to limit empty cells.
func rowsMissing(limit int) func(*board.Move) int {
	return func(m *board.Move) (n int) {
		holed := holeRows(m)
		for y := m.After.Stack() - 1; y >= 0; y-- {
			empty := emptyIn(m, 1<<y)
			n += flag(holed>>y&1 == 0 && empty > 0 && empty <= limit)
		}
		return n
	}
}

// column returns column x of b; the walls at -1 and Width are filled.
func column(b *board.Board, x int) uint32 {
	if x < 0 || x >= board.Width {
		return 1<<b.Height - 1
	}
	return b.Cols[x]
}

// holesIn returns the holes of column x.
func holesIn(m *board.Move, x int) uint32 { return (1<<m.Heights[x] - 1) &^ m.After.Cols[x] }

// holeRows returns the rows that contain a hole.
func holeRows(m *board.Move) (rows uint32) {
	for x := range m.Heights {
		rows |= holesIn(m, x)
	}
	return rows
}

// emptyIn counts the empty cells in the given rows.
func emptyIn(m *board.Move, rows uint32) (n int) {
	for _, c := range m.After.Cols {
		n += count(rows &^ c)
	}
	return n
}

// step returns how much higher column x is than the one to its left.
func step(m *board.Move, x int) int { return m.Heights[x] - m.Heights[x-1] }

func count(cells uint32) int { return bits.OnesCount32(cells) }

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

func abs(n int) int {
	if n < 0 {
		return -n
	}
	return n
}

func positive(n int) int { return n * flag(n > 0) }
