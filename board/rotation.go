package board

import "slices"

// offset is a step on the board: x to the right, and y up.
type offset struct{ x, y int }

// The directions of a turn.
const (
	clockwise = iota
	counterclockwise
	directions
)

// facing is one state of a piece in a rotation system. It can differ from another with the same shape, as the four
// facings of S do under SRS.
//
// Rotation systems place a piece by its centre. We place it by the bottom left corner of its box, as a Landing does.
type facing struct {
	turn   int       // the piece's lowest turn with this shape
	corner offset    // of the box, from the centre
	cells  [4]offset // from the corner

	// next is the facing after a turn in each direction, and kicks are the steps of the corner to try for it, in order.
	next  [directions]int
	kicks [directions][]offset
}

// newFacing describes a piece whose cells lie at these steps from its centre.
func newFacing(p Piece, cells [4]offset) facing {
	f := facing{corner: cells[0]}
	for _, cell := range cells {
		f.corner.x = min(f.corner.x, cell.x)
		f.corner.y = min(f.corner.y, cell.y)
	}
	var columns [4]uint32
	for i, cell := range cells {
		f.cells[i] = offset{cell.x - f.corner.x, cell.y - f.corner.y}
		columns[f.cells[i].x] |= 1 << f.cells[i].y
	}
	f.turn = slices.IndexFunc(shapes[p][:], func(s Shape) bool { return s.Cols == columns })
	return f
}

// turnedAboutCentre returns cells after a clockwise quarter turn.
func turnedAboutCentre(cells [4]offset) [4]offset {
	for i, cell := range cells {
		cells[i] = offset{cell.y, -cell.x}
	}
	return cells
}

// linkFacings fills in the turns between a piece's facings, which are in clockwise order. centreSteps gives the steps
// of the centre to try. A piece with one facing does not turn.
func linkFacings(facings []facing, centreSteps func(from, to int) []offset) {
	count := len(facings)
	if count == 1 {
		return
	}
	for from := range facings {
		f := &facings[from]
		f.next = [directions]int{clockwise: (from + 1) % count, counterclockwise: (from + count - 1) % count}
		for direction, to := range f.next {
			for _, step := range centreSteps(from, to) {
				step.x += facings[to].corner.x - f.corner.x
				step.y += facings[to].corner.y - f.corner.y
				f.kicks[direction] = append(f.kicks[direction], step)
			}
		}
	}
}
