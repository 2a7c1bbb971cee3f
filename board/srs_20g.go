package board

// SRS20G is SRS at the highest gravity: the piece falls to the floor as it appears, and after each key.
const SRS20G Movement = "srs-20g"

var _ = register(SRS20G, way{
	reach:    reachAt20G,
	lister:   func(Rules) Lister { return listAt20G },
	controls: func(_ Rules, b *Board, p Piece) controls { return newSRSControls(b, p, true) },
})

// place is a slot and a row.
type place struct{ slot, row uint8 }

// floorSearch is an srsSearch for a piece that is always at rest. A slot then seldom has more than one row,
// so it goes a place at a time.
type floorSearch struct {
	srsSearch
	// The first count of found are the reached places, in the order found. In a slot, at most every other row is one.
	found [512]place
	count int
}

func reachAt20G(list []Landing, _ Rules, b *Board, p Piece) []Landing {
	var s floorSearch
	s.explore(b, p)
	return s.appendLandings(list, b, p)
}

func listAt20G(b *Board, p Piece, out *Reachable) {
	var s floorSearch
	s.explore(b, p)
	s.collect(b, p, out)
}

// explore finds the room, and the reached places.
func (s *floorSearch) explore(b *Board, p Piece) {
	facings := srsFacings[p]
	s.room.findRoom(b, p, facings)
	start, ok := srsSpawn(&s.room, p, b.Height)
	if !ok {
		return
	}
	s.fallFrom(slot(0, start.column), start.row)
	for i := 0; i < s.count; i++ {
		at, row := int(s.found[i].slot), int(s.found[i].row)
		s.fallFrom(slot(0, at-1), row)
		s.fallFrom(slot(0, at+1), row)
		f := &facings[at/lanes]
		for direction := range directions {
			s.turnFrom(row, slot(f.next[direction], at%lanes), f.kicks[direction])
		}
	}
}

// fallFrom reaches the place to which the piece falls from a row of a slot, if it fits there.
func (s *floorSearch) fallFrom(at, row int) {
	room := s.room[at]
	rest := restRow(room, row) & 31
	// The place is always written, and counts only if it is new. That saves a branch that is hard to predict.
	isNew := room >> (row & 31) &^ (s.reached[at] >> rest) & 1
	s.reached[at] |= isNew << rest
	s.found[s.count%len(s.found)] = place{slot: uint8(at), row: uint8(rest)}
	s.count += int(isNew)
}

// turnFrom turns the piece in a row towards a slot, by the first kick at which it fits.
func (s *floorSearch) turnFrom(row, towards int, kicks []offset) {
	for i, kick := range kicks {
		to := slot(0, towards+kick.x)
		fitted := s.room[to] & (1 << uint(row+kick.y)) // 0 for a row under the floor
		if fitted == 0 {
			continue
		}
		s.turned[to] |= fitted
		if i == srsKicks-1 {
			s.kicked[to] |= fitted
		}
		s.fallFrom(to, row+kick.y)
		return
	}
}
