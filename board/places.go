package board

import "math/bits"

// lanes is how many entries a facing has in places. Those past the right wall stay empty, and stand for both walls.
const lanes = 16

// places is a set of places for a piece. Each facing and column has a slot, in which bit r is the place in row r.
// So one operation on a slot moves the piece in all rows at once.
type places [Turns * lanes]uint32

// slot returns the index in places of a facing and a column, which may be up to 6 beyond either wall.
func slot(facing, column int) int { return (facing*lanes + column) & (Turns*lanes - 1) }

// has reports whether a place is in the set. Its row may be under the floor.
func (s *places) has(facing, column, row int) bool {
	return s[slot(facing, column)]>>uint(row)&1 != 0
}

// findRoom sets s, which must be empty, to the places where a piece is on empty cells. The air over the board is empty.
func (s *places) findRoom(b *Board, p Piece, facings []facing) {
	// A cell that is y rows up the piece's box meets a column as if that were y rows lower.
	var lowered places
	for x, column := range b.Cols {
		lowered[slot(0, x)] = column
		lowered[slot(1, x)] = column >> 1
		lowered[slot(2, x)] = column >> 2
		lowered[slot(3, x)] = column >> 3
	}
	for i := range facings {
		f := &facings[i]
		room := s[i*lanes:][:Width+1-p.Shape(f.turn).Width]
		if opposite := i - 2; opposite >= 0 && facings[opposite].turn == f.turn { // as for I, S and Z under SRS
			copy(room, s[opposite*lanes:])
			continue
		}
		first := lowered[slot(f.cells[0].y, f.cells[0].x):][:len(room)]
		second := lowered[slot(f.cells[1].y, f.cells[1].x):][:len(room)]
		third := lowered[slot(f.cells[2].y, f.cells[2].x):][:len(room)]
		fourth := lowered[slot(f.cells[3].y, f.cells[3].x):][:len(room)]
		for x := range room {
			room[x] = ^(first[x] | second[x] | third[x] | fourth[x])
		}
	}
}

// resting returns those rows of a slot with room from which the piece cannot fall.
func resting(room uint32) uint32 { return room &^ (room << 1) }

// restRow returns the row to which a piece falls from a row, in a slot with that room.
func restRow(room uint32, row int) int {
	below := uint32(1)<<(row&31) - 1 // "& 31" spares the check for a shift that is too long
	return bits.Len32(below &^ room)
}

// hasOnlyDrops reports whether a piece with this room could rest only where it drops. That is usual.
func (s *places) hasOnlyDrops(p Piece) bool {
	var found uint32
	for turn := range p.distinctTurns() {
		for _, room := range s[turn*lanes:][:Width] {
			rests := resting(room)
			found |= rests & (rests - 1) // not 0 if there are two
		}
	}
	return found == 0
}
