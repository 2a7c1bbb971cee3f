package features

import "stackwright/board"

// Features of the surface: its open wells, its steps, and the pieces it fits.

// wellDepth returns how far column x lies below the lower of its neighbours.
func wellDepth(m *board.Move, x int) int {
	rim := board.MaxHeight
	if x > 0 {
		rim = m.Heights[x-1]
	}
	if x+1 < board.Width && m.Heights[x+1] < rim {
		rim = m.Heights[x+1]
	}
	return positive(rim - m.Heights[x])
}

func openWellCells(m *board.Move) (n int) {
	for x := range m.Heights {
		n += wellDepth(m, x)
	}
	return n
}

func wallWellCells(m *board.Move) int { return wellDepth(m, 0) + wellDepth(m, board.Width-1) }

// wellsOf counts the open wells of at least the given depth.
func wellsOf(depth int) func(*board.Move) int {
	return func(m *board.Move) (n int) {
		for x := range m.Heights {
			n += flag(wellDepth(m, x) >= depth)
		}
		return n
	}
}

func anyDeepWell(m *board.Move) int { return flag(wellsOf(3)(m) > 0) }

// stepsOf counts neighbouring columns whose heights differ by size.
func stepsOf(size int) func(*board.Move) int {
	return func(m *board.Move) (n int) {
		for x := 1; x < board.Width; x++ {
			n += flag(abs(step(m, x)) == size)
		}
		return n
	}
}

// triples counts the runs of three columns whose two steps match.
func triples(match func(first, second int) bool) func(*board.Move) int {
	return func(m *board.Move) (n int) {
		for x := 2; x < board.Width; x++ {
			n += flag(match(step(m, x-1), step(m, x)))
		}
		return n
	}
}

func isFlat(a, b int) bool      { return a == 0 && b == 0 }
func isDip(a, b int) bool       { return a < 0 && b > 0 }
func isPeak(a, b int) bool      { return a > 0 && b < 0 }
func isLowLedge(a, b int) bool  { return a == 0 && b == 1 || a == -1 && b == 0 }
func isHighLedge(a, b int) bool { return a == 0 && b == -1 || a == 1 && b == 0 }

// shortOfSpots counts the given pieces that have fewer than want placements
// that leave no gap under them. The top of the board is ignored.
func shortOfSpots(want int, pieces ...board.Piece) func(*board.Move) int {
	return func(m *board.Move) (n int) {
		for _, p := range pieces {
			spots := 0
			for _, at := range p.Placements() {
				s, snug := p.Shape(at.Turn), true
				for j := 1; j < s.Width; j++ {
					snug = snug && step(m, at.Column+j) == s.Bottom[j]-s.Bottom[j-1]
				}
				spots += flag(snug)
			}
			n += flag(spots < want)
		}
		return n
	}
}
