package board

// Centre is where a piece is, as SRS and the Tetris Bot Protocol say it. Unlike a Landing, it has several ways
// to say the same cells: two for I, S and Z, and four for O.
type Centre struct {
	Facing int // clockwise quarter turns from north, 0 to 3
	X, Y   int // from 0 at the left and the floor
}

// Landing returns the same cells as a Landing, with no spin.
func (c Centre) Landing(p Piece) Landing {
	cells := srsCells[p]
	for range c.Facing {
		cells = turnedAboutCentre(cells)
	}
	f := newFacing(p, cells) // srsFacings has only one facing of O
	return Landing{Placement: Placement{Turn: f.turn, Column: c.X + f.corner.x}, Row: c.Y + f.corner.y}
}

// Centre returns the same cells as a Centre.
func (at Landing) Centre(p Piece) Centre {
	corner := srsFacings[p][at.Turn].corner
	return Centre{Facing: at.Turn, X: at.Column - corner.x, Y: at.Row - corner.y}
}
