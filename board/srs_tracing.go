package board

import "math/bits"

// This file finds the landings of SRS on a board with headroom. Every drop is one, and only a few other resting
// places are in doubt. A flood would visit all the places along the surface to settle those. It is quicker to trace
// the keys backward from each, until they lead to the end of a drop or run out. That usually takes a step or two.

// tracer searches backward from some places of a piece.
type tracer struct {
	room  *places
	turns *[Turns][]arrival

	seen    places // from which keys are known to lead to where the search began
	fresh   places // those of them that have yet to be traced further
	pending uint64 // a bit for each slot with a fresh place
	found   bool   // a drop ends in one of them
}

// link leads from a place to another: so many slots on, and so many rows up.
type link struct{ slots, rows int }

// arrival is one kick of one turn, seen from the place at which it ends.
type arrival struct {
	source link
	// rivals are the places of the turn's earlier kicks. The piece takes this one only if it fits in none of those.
	rivals []link
}

// srsArrivals has, for each piece and facing, all the ways to turn into it.
var srsArrivals = buildSRSArrivals()

func buildSRSArrivals() (all [Pieces][Turns][]arrival) {
	for p, facings := range srsFacings {
		for from, f := range facings {
			for direction, to := range f.next {
				kicks := f.kicks[direction]
				for i, kick := range kicks {
					a := arrival{source: link{slots: (from-to)*lanes - kick.x, rows: -kick.y}}
					for _, earlier := range kicks[:i] {
						a.rivals = append(a.rivals, link{slots: earlier.x - kick.x, rows: earlier.y - kick.y})
					}
					all[p][to] = append(all[p][to], a)
				}
			}
		}
	}
	return all
}

// traceLandings is listBySRS for a board with headroom.
func traceLandings(b *Board, p Piece, out *Reachable) {
	var room places
	room.findRoom(b, p, srsFacings[p])
	out.reset()
	out.Drops = allDrops[p]
	if !room.hasOnlyDrops(p) {
		traceTucks(&room, p, out)
	}
	if p == T && out.WithSpins {
		traceSpins(b, &room, out)
	}
}

func traceTucks(room *places, p Piece, out *Reachable) {
	for turn := range p.distinctTurns() {
		for column, free := range room[turn*lanes:][:Width] {
			// The highest resting place is the drop's, so the loop ends when it alone is left.
			for rests := resting(free); rests&(rests-1) != 0; rests &= rests - 1 {
				at := Landing{Placement: Placement{Turn: turn, Column: column}, Row: bits.TrailingZeros32(rests)}
				if canReach(room, p, at) {
					out.Tucks = append(out.Tucks, at)
				}
			}
		}
	}
}

// canReach reports whether keys lead to a resting place, in any facing that has its shape.
func canReach(room *places, p Piece, at Landing) bool {
	row := uint32(1) << (at.Row & 31)
	left, right := slot(at.Turn, at.Column-1), slot(at.Turn, at.Column+1)
	if endsDrop(room[left], row) || endsDrop(room[right], row) { // as for most tucks
		return true
	}
	t := tracer{room: room, turns: &srsArrivals[p]}
	for facing := at.Turn; facing < len(srsFacings[p]); facing += p.distinctTurns() {
		t.add(slot(facing, at.Column), row)
	}
	return t.trace()
}

// traceSpins adds the spins of a T to out.
func traceSpins(b *Board, room *places, out *Reachable) {
	for x := range Width {
		centres := b.corneredRows(x) &^ b.Cols[x]
		if centres == 0 {
			continue
		}
		for facing := range Turns {
			corner := srsFacings[T][facing].corner
			at := Placement{Turn: facing, Column: x + corner.x}
			rests := resting(room[slot(facing, at.Column)]) & raised(centres, corner.y)
			for ; rests != 0; rests &= rests - 1 {
				landing := Landing{Placement: at, Row: bits.TrailingZeros32(rests)}
				landing.Spin = bestSpin(b, room, landing)
				if landing.Spin != NoSpin {
					out.addSpin(landing)
				}
			}
		}
	}
}

// corneredRows returns the rows in which a cell of column x has three of its diagonal neighbours filled, wall or floor.
func (b *Board) corneredRows(x int) uint32 {
	left, right := b.columnOrWall(x-1), b.columnOrWall(x+1)
	both, either := left&right, left|right
	// A shift down brings the row above to the cell's own. A shift up brings the row below, or the floor.
	return both>>1&(either<<1|1) | either>>1&(both<<1|1)
}

// bestSpin returns the best spin with which a T can come to a resting place that has three corners filled.
func bestSpin(b *Board, room *places, at Landing) Spin {
	if !canTurnInto(room, at, 0) {
		return NoSpin
	}
	spin := b.spinAt(at.Turn, at.Column, at.Row, false)
	if spin == MiniSpin && canTurnInto(room, at, srsKicks-1) {
		return FullSpin
	}
	return spin
}

// canTurnInto reports whether keys lead a T to a place with a turn as the last, by that kick or a later one.
func canTurnInto(room *places, at Landing, firstKick int) bool {
	t := tracer{room: room, turns: &srsArrivals[T]}
	t.addTurnsInto(slot(at.Turn, at.Column), 1<<(at.Row&31), firstKick)
	return t.trace()
}

// trace reports whether keys lead from the end of a drop to any of the places that were added.
func (t *tracer) trace() bool {
	for t.pending != 0 {
		// A round takes each slot once, so that the nearest places come first.
		for round := t.pending; round != 0 && !t.found; round &= round - 1 {
			t.stepBack(bits.TrailingZeros64(round) & 63)
		}
		if t.found {
			return true
		}
	}
	return false
}

// stepBack adds the places from which one key leads to the fresh ones of a slot.
func (t *tracer) stepBack(at int) {
	// A soft drop to a resting place may begin anywhere in the free rows over it. Adding the place's bit to the
	// room sends a carry through just those rows, and clears them.
	room := t.room[at]
	rows := t.fresh[at]
	rows |= room &^ (room + rows&resting(room))
	t.seen[at] |= rows
	t.fresh[at] = 0
	t.pending &^= 1 << at

	t.add(slot(0, at-1), rows)
	t.add(slot(0, at+1), rows)
	t.addTurnsInto(at, rows, 0)
}

// addTurnsInto adds the places from which a turn ends in some rows of a slot, by that kick or a later one.
func (t *tracer) addTurnsInto(at int, rows uint32, firstKick int) {
	for _, a := range t.turns[at/lanes] {
		if t.found {
			return
		}
		arriving := rows & t.roomBeyond(at, a.source)
		if arriving == 0 || len(a.rivals) < firstKick {
			continue
		}
		for _, rival := range a.rivals {
			arriving &^= t.roomBeyond(at, rival)
		}
		t.add(slot(0, at+a.source.slots), raised(arriving, a.source.rows))
	}
}

// roomBeyond returns the rows of a slot from which a link leads to a place with room.
func (t *tracer) roomBeyond(at int, l link) uint32 {
	return raised(t.room[slot(0, at+l.slots)], -l.rows)
}

// add adds those rows of a slot in which the piece has room.
func (t *tracer) add(at int, rows uint32) {
	rows &= t.room[at] &^ t.seen[at]
	if rows == 0 {
		return
	}
	t.seen[at] |= rows
	t.fresh[at] |= rows
	t.pending |= 1 << at
	t.found = t.found || endsDrop(t.room[at], rows)
}

// endsDrop reports whether a drop ends in one of some rows of a slot with that room. It ends in the highest resting
// place, and of two masks that share no bit, the greater has the highest.
func endsDrop(room, rows uint32) bool {
	rests := resting(room)
	return rests&rows > rests&^rows
}

// raised moves rows up by -8 to 8. Those that go under the floor are lost.
func raised(rows uint32, by int) uint32 { return uint32(uint64(rows) << ((8 + by) & 63) >> 8) }
