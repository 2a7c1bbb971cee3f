package main

// The blocks of the sets "contest" and "spawn".

// contest has only features of the move, so base mode has nothing to keep.
func (v *view) contest() []*node {
	const features, mostLines = 7, 4
	if v.mode == base {
		return each(1, features, func(int) *node { return v.num(0) })
	}
	resting := v.overPiece(v.add, func(i int) *node {
		// A column moved up a row, with the floor as bit 0, marks the cells that have something under them.
		return v.flag(v.and(v.piece(i), v.plus(v.shl(v.before(i), 1), 1)))
	})
	contact := all(v.add, v.touching(-1), v.touching(1), resting, v.touchingAbove())
	values := []*node{contact, v.overPiece(v.add, v.gap), v.pieceTop()}
	clearsExactly := func(rows int) *node {
		if v.mode == delta {
			return v.num(0)
		}
		return v.flag(v.eq(v.cleared("lines"), v.num(rows)))
	}
	return append(values, each(1, mostLines, clearsExactly)...)
}

// touchingAbove returns how many of the piece's cells lie just under a filled cell.
func (v *view) touchingAbove() *node {
	if v.mode == delta { // the sieve's pieces fall straight down
		return v.num(0)
	}
	return v.overPiece(v.add, func(i int) *node { return v.flag(v.and(v.piece(i), v.shr(v.before(i), 1))) })
}

func (v *view) spawn() []*node {
	// Pieces appear in columns 3 to 5, from 0, and only I reaches column 6, with its one row.
	middle := func(column int) bool { return column >= 3 && column <= 5 }
	edge := func(column int) bool { return column == 6 }
	area := func(rows int) *node {
		return v.fold(singles, v.add, func(i int) *node {
			return v.add(v.only(i, v.inTopRows(i, rows), middle), v.only(i, v.inTopRows(i, rows-1), edge))
		})
	}
	return []*node{area(2), area(5)}
}
