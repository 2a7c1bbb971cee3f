package board

// Reachable is a piece's landings in the form that the simulator rates fastest.
type Reachable struct {
	// Drops has bit 16*Turn + Column for each placement whose straight drop ends in a landing.
	Drops uint64
	// Tucks are the other landings, which lie under an overhang.
	Tucks []Landing
}

// Lister sets out to the landings of a piece on a board, and reuses its memory. It serves one goroutine.
type Lister func(b *Board, p Piece, out *Reachable)

// Lister returns what lists the landings under the rules, whose way to move must be a registered one.
func (r Rules) Lister() Lister {
	reach := movements[r.Movement].reach
	var landings []Landing
	return func(b *Board, p Piece, out *Reachable) {
		landings = reach(landings[:0], r, b, p)
		out.Drops = 0
		out.Tucks = out.Tucks[:0]
		for _, at := range landings {
			row, _ := b.dropRow(p.Shape(at.Turn), at.Column)
			if row == at.Row {
				out.Drops |= 1 << (lanes*at.Turn + at.Column)
			} else {
				out.Tucks = append(out.Tucks, at)
			}
		}
	}
}
