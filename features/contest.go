package features

import (
	"math/bits"

	"stackwright/board"
)

// Features of the move itself, taken as the piece lands, before rows clear.

func contact(m *board.Move) (n int) {
	for j := 0; j < m.Shape.Width; j++ {
		x, cells := m.Column+j, m.Shape.Cols[j]<<m.Row
		n += count(cells&column(&m.Before, x-1)) + count(cells&column(&m.Before, x+1))
		n += count(cells & (m.Before.Cols[x]<<1 | 1))
	}
	return n
}

func coveredCells(m *board.Move) (n int) {
	for j := 0; j < m.Shape.Width; j++ {
		n += m.Row + m.Shape.Bottom[j] - bits.Len32(m.Before.Cols[m.Column+j])
	}
	return n
}

func pieceTop(m *board.Move) int { return m.Row + m.Shape.Height }

func clearsExactly(rows int) func(*board.Move) int {
	return func(m *board.Move) int { return flag(m.Lines == rows) }
}
