package board

// SRS is the way to move of modern games: the Super Rotation System, with a soft drop and no limit of time.
const SRS Movement = "srs"

var _ = register(SRS, way{
	reach:    reachBySRS,
	lister:   func(Rules) Lister { return listBySRS },
	controls: func(_ Rules, b *Board, p Piece) controls { return newSRSControls(b, p, false) },
})

// srsCells are each piece's cells from its centre, facing north.
var srsCells = [Pieces][4]offset{
	I: {{-1, 0}, {0, 0}, {1, 0}, {2, 0}},
	J: {{-1, 0}, {0, 0}, {1, 0}, {-1, 1}},
	L: {{-1, 0}, {0, 0}, {1, 0}, {1, 1}},
	O: {{0, 0}, {1, 0}, {0, 1}, {1, 1}},
	S: {{-1, 0}, {0, 0}, {0, 1}, {1, 1}},
	T: {{-1, 0}, {0, 0}, {1, 0}, {0, 1}},
	Z: {{-1, 1}, {0, 1}, {0, 0}, {1, 0}},
}

// srsKicks is how many places a turn tries.
const srsKicks = 5

// The offsets of the facings north, east, south and west. A turn moves the centre by the old facing's offset less
// the new one's, for the first of the five at which the piece fits.
var (
	srsOffsets = [Turns][srsKicks]offset{
		{},
		{{0, 0}, {1, 0}, {1, -1}, {0, 2}, {1, 2}},
		{},
		{{0, 0}, {-1, 0}, {-1, -1}, {0, 2}, {-1, 2}},
	}
	srsOffsetsOfI = [Turns][srsKicks]offset{
		{{0, 0}, {-1, 0}, {2, 0}, {-1, 0}, {2, 0}},
		{{-1, 0}, {0, 0}, {0, 0}, {0, 1}, {0, -2}},
		{{-1, 1}, {1, 1}, {-2, 1}, {1, 0}, {-2, 0}},
		{{0, 1}, {0, 1}, {0, 1}, {0, -1}, {0, 2}},
	}
)

// srsFacings has each piece's facings, north first. They are in the order of the piece's own turns.
var srsFacings = buildSRSFacings()

func buildSRSFacings() (all [Pieces][]facing) {
	for p := range Piece(Pieces) {
		cells := srsCells[p]
		for range Turns {
			all[p] = append(all[p], newFacing(p, cells))
			cells = turnedAboutCentre(cells)
		}
		if p == O {
			all[p] = all[p][:1]
		}
		offsets := srsOffsets
		if p == I {
			offsets = srsOffsetsOfI
		}
		linkFacings(all[p], func(from, to int) (steps []offset) {
			for i, old := range offsets[from] {
				steps = append(steps, offset{old.x - offsets[to][i].x, old.y - offsets[to][i].y})
			}
			return steps
		})
	}
	return all
}

// srsSpawnColumn is that of a piece's centre as it appears.
const srsSpawnColumn = 4

// srsSpawn returns where a piece appears, given its room, and whether it can.
func srsSpawn(room *places, p Piece, height int) (at pose, ok bool) {
	corner := srsFacings[p][0].corner
	at = pose{column: srsSpawnColumn + corner.x, row: height - 1 + corner.y}
	if !room.has(0, at.column, at.row) {
		at.row++
	}
	return at, room.has(0, at.column, at.row)
}

// srsControls are the keys of SRS, for one piece on one board.
type srsControls struct {
	field
	instantFall bool // the piece falls to the floor as it appears, and after each key
}

func newSRSControls(b *Board, p Piece, instantFall bool) controls {
	return &srsControls{field: newField(b, p, srsFacings[p]), instantFall: instantFall}
}

func (c *srsControls) keys() []Key { return []Key{Clockwise, Counterclockwise, Left, Right, Down} }

func (c *srsControls) spawn() (pose, bool) { return srsSpawn(&c.room, c.piece, c.board.Height) }

func (c *srsControls) beforeKey(at pose) (pose, bool) {
	if c.instantFall {
		return c.fallen(at), true
	}
	return at, true
}

func (c *srsControls) press(from pose, key Key) (to pose, spin Spin, ok bool) {
	switch key {
	case Down:
		to = c.fallen(from)
		return to, NoSpin, to != from
	case Left, Right:
		to, ok = c.shifted(from, key)
		return to, NoSpin, ok
	default:
		to, kick, ok := c.turned(from, key)
		if ok && c.piece == T && to == c.fallen(to) {
			spin = c.board.spinAt(to.facing, to.column, to.row, kick == srsKicks-1)
		}
		return to, spin, ok
	}
}
