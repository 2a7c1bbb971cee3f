package features

import (
	"math/bits"

	"stackwright/board"
)

// Features of the stack's height and of the work that its holes will take.

// heightPair sums the heights of the two columns that are x from a wall.
func heightPair(x int) func(*board.Move) int {
	return func(m *board.Move) int { return m.Heights[x] + m.Heights[board.Width-1-x] }
}

// topCells counts the cells under the surface in the board's top rows.
func topCells(rows int) func(*board.Move) int {
	return func(m *board.Move) (n int) {
		for _, h := range m.Heights {
			n += positive(h - positive(m.After.Height-rows))
		}
		return n
	}
}

// spawnCells counts the cells under the surface in the top rows of columns 4 to 6, and in one row fewer of column 7.
func spawnCells(rows int) func(*board.Move) int {
	return func(m *board.Move) (n int) {
		for x := 3; x <= 6; x++ {
			n += positive(m.Heights[x] - positive(m.After.Height-rows+x/6))
		}
		return n
	}
}

// landingSquared is four times the square, since landingHeight is doubled.
func landingSquared(m *board.Move) int { return landingHeight(m) * landingHeight(m) }

func anyHole(m *board.Move) int { return flag(holeRows(m) != 0) }

func holeColumns(m *board.Move) (n int) {
	for x := range m.Heights {
		n += flag(holesIn(m, x) != 0)
	}
	return n
}

func topHoleRow(m *board.Move) int { return bits.Len32(holeRows(m)) }

func gapsAboveHole(m *board.Move) int {
	return anyHole(m) * emptyIn(m, 1<<m.After.Stack()-1<<topHoleRow(m))
}

// coveringRows returns the rows that hold a filled cell above a hole.
func coveringRows(m *board.Move) (rows uint32) {
	for _, c := range m.After.Cols {
		rows |= c & (c + 1)
	}
	return rows
}

func coverRows(m *board.Move) int { return count(coveringRows(m)) }

func coverGaps(m *board.Move) int { return emptyIn(m, coveringRows(m)) }
