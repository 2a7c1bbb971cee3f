package board

import "math/bits"

// This file finds the landings of SRS. It floods the places where the piece has room, all rows of a slot at once.
// srs_tracing.go has a quicker way for a stack that is not near the top.

// srsSearch finds the places that a piece can reach under SRS.
type srsSearch struct {
	instantFall bool // the piece falls to the floor before each key

	room    places // where the piece fits
	reached places
	// turned are the places at which a turn has ended, and kicked those at which one has by its last kick.
	turned, kicked places
}

func reachBySRS(list []Landing, _ Rules, b *Board, p Piece) []Landing {
	var s srsSearch
	s.room.findRoom(b, p, srsFacings[p])
	s.explore(b, p)
	return s.appendLandings(list, b, p)
}

func listBySRS(b *Board, p Piece, out *Reachable) {
	if b.hasHeadroom() {
		traceLandings(b, p, out)
		return
	}
	var s srsSearch
	s.room.findRoom(b, p, srsFacings[p])
	s.explore(b, p)
	s.collect(b, p, out)
}

// hasHeadroom reports whether every drop ends on the board. A piece can then reach them all through the air.
func (b *Board) hasHeadroom() bool {
	const tallestPiece = 4
	return b.Stack() <= b.Height-tallestPiece
}

// allDrops has each piece's placements, as the Drops of a Reachable.
var allDrops = func() (all [Pieces]uint64) {
	for p := range all {
		for _, at := range placements[p] {
			all[p] |= 1 << slot(at.Turn, at.Column)
		}
	}
	return all
}()

// explore finds the reached places, given the room. It may leave out those in the air over the stack.
func (s *srsSearch) explore(b *Board, p Piece) {
	facings := srsFacings[p]
	// A piece that turns where it appears reaches into the top three rows. If those are empty, it can drop from any
	// facing and column, and the search can start where it then rests.
	const spawnRows = 3
	if !s.instantFall && b.Stack() <= b.Height-spawnRows {
		s.flood(facings, s.reachDrops(len(facings)))
	} else if start, ok := srsSpawn(&s.room, p, b.Height); ok {
		s.flood(facings, s.reach(slot(0, start.column), 1<<start.row))
	}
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
			rows := s.reached[at] &^ done[at]
			rests := fall(s.room[at], rows) &^ done[at]
			s.reached[at] |= rests
			done[at] = s.reached[at]
			if s.instantFall {
				rows = 0 // no key is pressed in the air
			}
			rows |= rests
			if rows == 0 {
				continue
			}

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

// collect sets out to the reached places at which the piece rests wholly on the board.
func (s *srsSearch) collect(b *Board, p Piece, out *Reachable) {
	out.reset()
	turns := p.distinctTurns()
	for turn := range turns {
		shape := p.Shape(turn)
		onBoard := uint32(1)<<(b.Height-shape.Height+1) - 1
		for column := range Width + 1 - shape.Width {
			at := slot(turn, column)
			// With fewer than four turns, the facing that many further on has the same shape, or is empty.
			reached := s.reached[at] | s.reached[slot(turn+turns, column)]
			rests := reached & resting(s.room[at]) & onBoard
			dropRow := bits.Len32(^s.room[at]) & 31
			out.Drops |= uint64(rests>>dropRow) << at // no rest is higher than a drop's
			for tucks := rests &^ (1 << dropRow); tucks != 0; tucks &= tucks - 1 {
				row := bits.TrailingZeros32(tucks)
				out.Tucks = append(out.Tucks, Landing{Placement: placementOf(at), Row: row})
			}
			if p == T && out.WithSpins {
				s.collectSpins(b, placementOf(at), rests&s.turned[at], out)
			}
		}
	}
}

// collectSpins adds to out the spins among some rows of a slot, in each of which a T comes to rest by a turn.
func (s *srsSearch) collectSpins(b *Board, at Placement, rows uint32, out *Reachable) {
	for ; rows != 0; rows &= rows - 1 {
		row := bits.TrailingZeros32(rows)
		spin := b.spinAt(at.Turn, at.Column, row, s.kicked.has(at.Turn, at.Column, row))
		if spin != NoSpin {
			out.addSpin(Landing{Placement: at, Row: row, Spin: spin})
		}
	}
}

// appendLandings appends to a list what collect finds, each with its best spin.
func (s *srsSearch) appendLandings(list []Landing, b *Board, p Piece) []Landing {
	found := Reachable{WithSpins: true}
	s.collect(b, p, &found)
	return found.appendLandings(list, b, p)
}
