package board

import "math/bits"

// SRS is the way to move of modern games: the Super Rotation System, with a soft drop and no limit of time.
const SRS Movement = "srs"

var _ = registerKeys(SRS, reachBySRS, func(_ Rules, b *Board, p Piece) controls { return newSRSControls(b, p, false) })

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
		offsets := srsOffsets
		switch p {
		case I:
			offsets = srsOffsetsOfI
		case O:
			all[p] = all[p][:1]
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

// srsSpawn returns where a piece appears, given its room, and whether it can.
func srsSpawn(room *places, p Piece, height int) (at pose, ok bool) {
	const centreColumn = 4
	corner := srsFacings[p][0].corner
	at = pose{column: centreColumn + corner.x, row: height - 1 + corner.y}
	if !room.has(0, at.column, at.row) {
		at.row++
	}
	return at, room.has(0, at.column, at.row)
}

// srsSearch finds the places that a piece can reach under SRS.
type srsSearch struct {
	room    places // where the piece fits
	reached places
	// turned are the places at which a turn has ended, and kicked those at which one has by its last kick.
	turned, kicked places
}

func reachBySRS(list []Landing, _ Rules, b *Board, p Piece) []Landing {
	var s srsSearch
	facings := srsFacings[p]
	s.room.findRoom(b, p, facings)

	// A piece that turns where it appears reaches into the top three rows. If those are empty, it can drop from any
	// facing and column, and the search can start where it then rests.
	const spawnRows = 3
	if b.Stack() <= b.Height-spawnRows {
		if !s.mayTuckOrSpin(b, p) {
			return appendDrops(list, &s.room, p, b.Height)
		}
		s.flood(facings, s.reachDrops(len(facings)))
	} else if start, ok := srsSpawn(&s.room, p, b.Height); ok {
		s.flood(facings, s.reach(slot(0, start.column), 1<<start.row))
	}
	return s.appendLandings(list, b, p)
}

// mayTuckOrSpin reports whether the piece could rest under an overhang, or as a spun T. If not, it has only drops.
func (s *srsSearch) mayTuckOrSpin(b *Board, p Piece) bool {
	var found uint32
	for _, room := range s.room[:p.distinctTurns()*lanes] {
		rests := resting(room)
		found |= rests & (rests - 1) // not 0 if there are two
	}
	if p == T {
		for _, at := range T.Placements() {
			three, _ := b.spinRows(at.Turn, at.Column)
			found |= three & resting(s.room[slot(at.Turn, at.Column)])
		}
	}
	return found != 0
}

// appendDrops lists the highest resting place of each slot of a piece's room, if it is on the board.
func appendDrops(list []Landing, room *places, p Piece, height int) []Landing {
	for _, at := range p.Placements() {
		row := bits.Len32(^room[slot(at.Turn, at.Column)])
		if row+p.Shape(at.Turn).Height <= height {
			list = append(list, Landing{Placement: at, Row: row})
		}
	}
	return list
}

// reachDrops reaches the highest resting place of every slot, and returns those slots, a bit for each.
func (s *srsSearch) reachDrops(facings int) (slots uint64) {
	for at, room := range s.room[:facings*lanes] {
		if room != 0 {
			slots |= s.reach(at, 1<<bits.Len32(^room))
		}
	}
	return slots
}

// reach adds rows to a slot. It returns the slot's bit if any of them is new, and otherwise 0.
func (s *srsSearch) reach(at int, rows uint32) (slots uint64) {
	if rows&^s.reached[at] != 0 {
		slots = 1 << (at & 63)
	}
	s.reached[at] |= rows
	return slots
}

// flood presses every key in the pending slots, a bit for each, until no key leads to a new place.
func (s *srsSearch) flood(facings []facing, pending uint64) {
	var done places
	for pending != 0 {
		// A round takes each slot once, so that rows gather in a slot and are then moved together.
		for round := pending; round != 0; round &= round - 1 {
			at := bits.TrailingZeros64(round) & 63
			pending &^= 1 << at
			s.reached[at] |= fall(s.room[at], s.reached[at]&^done[at])
			rows := s.reached[at] &^ done[at]
			done[at] = s.reached[at]

			left, right := slot(0, at-1), slot(0, at+1)
			pending |= s.reach(left, rows&s.room[left])
			pending |= s.reach(right, rows&s.room[right])
			f := &facings[at/lanes]
			for direction := range directions {
				pending |= s.turn(rows, slot(f.next[direction], at%lanes), f.kicks[direction])
			}
		}
	}
}

// fall returns the rows to which a piece falls from some rows, in a slot with that room.
func fall(room, rows uint32) (rests uint32) {
	for rows != 0 {
		rest := uint32(1) << (restRow(room, bits.Len32(rows)-1) & 31)
		rests |= rest
		rows &= rest - 1 // the rows in between fall to the same place
	}
	return rests
}

// turn turns the piece in some rows towards a slot, which kicks may move it from. It returns the slots that gain a row.
func (s *srsSearch) turn(rows uint32, towards int, kicks []offset) (slots uint64) {
	for i, kick := range kicks {
		to := slot(0, towards+kick.x)
		// A row that a kick takes under the floor comes round to the top bits, where no piece ever is.
		const belowTopBits = 1<<28 - 1
		fitted := bits.RotateLeft32(rows, kick.y) & s.room[to] & belowTopBits
		slots |= s.reach(to, fitted)
		s.turned[to] |= fitted
		if i == srsKicks-1 {
			s.kicked[to] |= fitted
		}
		rows &^= bits.RotateLeft32(fitted, -kick.y) // only the others try the next kick
		if rows == 0 {
			break
		}
	}
	return slots
}

// appendLandings lists the reached places at which the piece rests, each with its best spin.
func (s *srsSearch) appendLandings(list []Landing, b *Board, p Piece) []Landing {
	var rests places
	for i := range srsFacings[p] {
		turn := srsFacings[p][i].turn
		for column := range Width {
			at := slot(i, column)
			rests[slot(turn, column)] |= s.reached[at] & resting(s.room[at])
		}
	}
	first := len(list)
	list = rests.appendLandings(list, p, b.Height)
	if p != T {
		return list
	}
	for i := first; i < len(list); i++ {
		at := &list[i]
		if s.turned.has(at.Turn, at.Column, at.Row) {
			at.Spin = b.spinAt(at.Turn, at.Column, at.Row, s.kicked.has(at.Turn, at.Column, at.Row))
		}
	}
	return list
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
	}
	to, kick, ok := c.turned(from, key)
	if ok && c.piece == T && to == c.fallen(to) {
		spin = c.board.spinAt(to.facing, to.column, to.row, kick == srsKicks-1)
	}
	return to, spin, ok
}
