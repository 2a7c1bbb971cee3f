package features

import (
	"math/bits"

	"stackwright/board"
)

// Features for the judge's goal: complete one row, soon.

// gapsOf returns the empty cells of row y, a bit a column, and whether drops
// can still reach them all.
func gapsOf(m *board.Move, y int) (gaps uint32, open bool) {
	for x, h := range m.Heights {
		if h <= y {
			gaps |= 1 << x
		} else if m.After.Cols[x]>>y&1 == 0 {
			return 0, false
		}
	}
	return gaps, true
}

// bestRow returns the fullest row without a hole, and its empty cells. That is
// the lowest one, since a column that reaches such a row fills the lower ones.
func bestRow(m *board.Move) (y int, gaps uint32) {
	y = bits.TrailingZeros32(^holeRows(m))
	gaps, _ = gapsOf(m, y)
	return y, gaps
}

func bestRowCells(m *board.Move) int {
	_, gaps := bestRow(m)
	return board.Width - count(gaps)
}

func bestRowHeight(m *board.Move) int {
	y, _ := bestRow(m)
	return y
}

// overGaps sums f over the widths of the best row's runs of empty cells.
func overGaps(f func(width int) int) func(*board.Move) int {
	return func(m *board.Move) (n int) {
		_, gaps := bestRow(m)
		for gaps != 0 {
			gaps >>= bits.TrailingZeros32(gaps)
			width := bits.TrailingZeros32(^gaps)
			n += f(width)
			gaps >>= width
		}
		return n
	}
}

func gapsOfWidth(want int) func(*board.Move) int {
	return overGaps(func(width int) int { return flag(width == want) })
}

// finishers counts the given pieces that could complete a row on the next move.
func finishers(pieces ...board.Piece) func(*board.Move) int {
	return func(m *board.Move) int {
		var able uint32
		for y := 0; y < m.After.Height; y++ {
			gaps, open := gapsOf(m, y)
			if !open {
				continue
			}
			left, width := bits.TrailingZeros32(gaps), count(gaps)
			if width > 4 {
				break // higher rows are emptier still
			}
			if gaps>>left != 1<<width-1 {
				continue // a piece's cells in one row are adjacent
			}
			for _, p := range pieces {
				able |= uint32(flag(fills(m, p, y, left, width))) << p
			}
		}
		return count(able)
	}
}

// fills reports whether p can be dropped so that it fills the given run of row y.
func fills(m *board.Move, p board.Piece, y, left, width int) bool {
	for turn := 0; turn < board.Turns; turn++ {
		s := p.Shape(turn)
		for x := positive(left + width - s.Width); x <= left && x+s.Width <= board.Width; x++ {
			row := 0
			for j := 0; j < s.Width; j++ {
				row += positive(m.Heights[x+j] - s.Bottom[j] - row)
			}
			ok := row+s.Height <= m.After.Height
			for j := left - x; j < left-x+width; j++ {
				ok = ok && s.Cols[j]<<row>>y&1 != 0
			}
			if ok {
				return true
			}
		}
	}
	return false
}
