package board

import "math/bits"

// SRS20G is SRS at the highest gravity: the piece falls to the floor as it appears, and after each key.
const SRS20G Movement = "srs-20g"

var _ = register(SRS20G, way{
	reach:    reachAt20G,
	lister:   func(Rules) Lister { return listAt20G },
	controls: func(_ Rules, b *Board, p Piece) controls { return newSRSControls(b, p, true) },
})

func reachAt20G(list []Landing, _ Rules, b *Board, p Piece) []Landing {
	s := srsSearch{instantFall: true}
	s.room.findRoom(b, p, srsFacings[p])
	s.explore(b, p)
	return s.appendLandings(list, b, p)
}

func listAt20G(b *Board, p Piece, out *Reachable) {
	s := srsSearch{instantFall: true}
	s.room.findRoom(b, p, srsFacings[p])
	maySpin := p == T && out.WithSpins
	if !maySpin && b.hasHeadroom() && s.room.hasOnlyDrops(p) {
		out.reset()
		out.Drops = walkSurface(&s.room, p)
		return
	}
	s.explore(b, p)
	s.collect(b, p, out)
}

// The rest of this file is a shortcut for the usual board, on which a piece can rest only where it would drop.
// Each facing and column then has one place, so a key can be tried in all columns with one subtraction.

// packed has a field of six bits for each column. It holds either a row in each, or a set of columns as the top bits.
type packed uint64

const (
	fieldBits        = 6
	ones      packed = (1<<(fieldBits*Width) - 1) / (1<<fieldBits - 1) // 1 in each field
	topBit           = 1 << (fieldBits - 1)
)

// moved returns the fields moved that many columns to the right, which may be -4 to 4.
func (p packed) moved(columns int) packed {
	return p << (fieldBits * max(columns, 0) & 63) >> (fieldBits * max(-columns, 0) & 63)
}

// surface is where a piece rests in one facing.
type surface struct {
	rows    packed
	columns packed // the set of those between the walls
}

// arrivals returns the columns of another surface at which the piece has room after a step from this one.
func (s surface) arrivals(to surface, step offset) packed {
	// The top bit of a field survives the subtraction only if the piece is no lower than it would rest.
	raised := s.rows.moved(step.x) + ones*packed(topBit+step.y)
	return (raised - to.rows) & to.columns
}

// walkSurface returns the Drops that a piece can reach, given a room with one resting place in each slot.
func walkSurface(room *places, p Piece) (drops uint64) {
	facings := srsFacings[p]
	var surfaces [Turns]surface
	for i := range facings {
		for column := Width - p.Shape(facings[i].turn).Width; column >= 0; column-- {
			surfaces[i].rows = surfaces[i].rows<<fieldBits | packed(bits.Len32(^room[slot(i, column)]))
			surfaces[i].columns = surfaces[i].columns<<fieldBits | topBit
		}
	}

	var reached, done [Turns]packed
	reached[0] = topBit << (fieldBits * (srsSpawnColumn + facings[0].corner.x))
	for i := 0; reached != done; i = (i + 1) % Turns {
		if reached[i] == done[i] {
			continue
		}
		reached[i] = surfaces[i].slide(reached[i])
		fresh := reached[i] &^ done[i]
		done[i] = reached[i]
		for direction, to := range facings[i].next {
			if reached[to] != surfaces[to].columns {
				reached[to] |= surfaces[i].turn(fresh, surfaces[to], facings[i].kicks[direction])
			}
		}
	}

	for i := range facings {
		for column := range Width {
			isReached := uint64(reached[i]>>(fieldBits*column)) / topBit & 1
			drops |= isReached << slot(facings[i].turn, column)
		}
	}
	return drops
}

// slide returns the columns that Left and Right lead to from some, and those themselves.
func (s surface) slide(columns packed) packed {
	fromRight := s.arrivals(s, offset{x: -1})
	fromLeft := s.arrivals(s, offset{x: 1})
	for {
		more := columns | columns.moved(-1)&fromRight | columns.moved(1)&fromLeft
		if more == columns {
			return columns
		}
		columns = more
	}
}

// turn returns the columns of another facing's surface that a turn with these kicks leads to from some of this one.
func (s surface) turn(columns packed, to surface, kicks []offset) (arrived packed) {
	for _, kick := range kicks {
		fitted := columns.moved(kick.x) & s.arrivals(to, kick)
		arrived |= fitted
		columns &^= fitted.moved(-kick.x) // only the others try the next kick
	}
	return arrived
}
