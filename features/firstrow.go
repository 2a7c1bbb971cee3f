package features

import (
	"math/bits"

	"stackwright/board"
)

// Features for the judge's goal: complete one row, soon.

// bestRow returns the fullest row without a hole. That is the lowest one, since
// a column that reaches such a row fills the lower ones too.
func bestRow(m *board.Move) int { return bits.TrailingZeros32(^holeRows(m)) }

// overGaps sums f over the gaps of the best row: its runs of empty cells.
func overGaps(f func(m *board.Move, left, width int) int) func(*board.Move) int {
	return func(m *board.Move) (n int) {
		y, width := bestRow(m), 0
		for x := 0; x <= board.Width; x++ {
			if x < board.Width && m.Heights[x] <= y {
				width++
			} else if width > 0 {
				n, width = n+f(m, x-width, width), 0
			}
		}
		return n
	}
}

// byWidth sums f over the widths of the best row's gaps.
func byWidth(f func(width int) int) func(*board.Move) int {
	return overGaps(func(_ *board.Move, _, width int) int { return f(width) })
}

func bestRowCells(m *board.Move) int {
	return board.Width - byWidth(func(width int) int { return width })(m)
}

func bestRowGaps(m *board.Move) int { return byWidth(func(int) int { return 1 })(m) }

func bestRowNeeds(m *board.Move) int {
	return byWidth(func(width int) int { return (width + 2) / 3 })(m)
}

func gapsOfWidth(want int) func(*board.Move) int {
	return byWidth(func(width int) int { return flag(width == want) })
}

// fits counts the pairs of a gap in the best row and a given piece that fits it.
func fits(pieces ...board.Piece) func(*board.Move) int {
	return overGaps(func(m *board.Move, left, width int) (n int) {
		for _, p := range pieces {
			n += flag(fitsGap(m, p, left, width))
		}
		return n
	})
}

// finishes is fits when the best row has one gap, and otherwise 0.
func finishes(pieces ...board.Piece) func(*board.Move) int {
	fit := fits(pieces...)
	return func(m *board.Move) int { return flag(bestRowGaps(m) == 1) * fit(m) }
}

// fitsGap reports whether p, in some turn, has a bottom row that is exactly the
// gap, and clears the columns beside it on the way down.
func fitsGap(m *board.Move, p board.Piece, left, width int) bool {
	y := bestRow(m)
	for _, at := range p.Placements() {
		s := p.Shape(at.Turn)
		ok := at.Column <= left && left+width <= at.Column+s.Width
		for j := 0; ok && j < s.Width; j++ {
			x := at.Column + j
			ok = (s.Bottom[j] == 0) == (x >= left && x < left+width) && m.Heights[x] <= y+s.Bottom[j]
		}
		if ok {
			return true
		}
	}
	return false
}
