package board

import "math/bits"

// StraightDrop is the default way to move. The piece is turned and shifted above the board, and falls straight down.
const StraightDrop Movement = ""

var _ = RegisterMovement(StraightDrop, reachByDropping)

// reachByDropping lists the landings by turn, then by column.
func reachByDropping(landings []Landing, _ Rules, b *Board, p Piece) []Landing {
	for _, at := range p.Placements() {
		if row, fits := b.dropRow(p.Shape(at.Turn), at.Column); fits {
			landings = append(landings, Landing{Placement: at, Row: row})
		}
	}
	return landings
}

// dropRow returns the row at which a falling shape stops, and whether it then lies wholly under the top of the board.
func (b *Board) dropRow(shape *Shape, column int) (row int, fits bool) {
	for j := range shape.Width {
		surface := bits.Len32(b.Cols[column+j])
		row = max(row, surface-shape.Bottom[j])
	}
	return row, row+shape.Height <= b.Height
}

// Drop lets a piece fall straight down and describes the move in m. It
// reports false, and leaves m alone, if the piece would be outside the board
// at a side or at the top, even if it would complete a row. The board itself
// does not change: m.After is the next one. No streak leads up to the move.
func (b *Board) Drop(p Piece, at Placement, m *Move) bool {
	if !p.isBetweenWalls(at) {
		return false
	}
	row, fits := b.dropRow(p.Shape(at.Turn), at.Column)
	if fits {
		b.land(p, Landing{Placement: at, Row: row}, Streak{}, m)
	}
	return fits
}
