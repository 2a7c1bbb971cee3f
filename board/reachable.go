package board

import (
	"cmp"
	"math/bits"
	"slices"
)

// Reachable is a piece's landings in the form that the simulator rates fastest.
type Reachable struct {
	// WithSpins asks a Lister to tell spins, which takes time. Every spin is then among the Tucks.
	WithSpins bool

	// Drops has bit 16*Turn + Column for each placement whose straight drop ends in a landing.
	Drops uint64
	// Tucks are the other landings, which lie under an overhang.
	Tucks []Landing
}

// Lister sets out to the landings of a piece on a board, and reuses its memory. It serves one goroutine.
type Lister func(b *Board, p Piece, out *Reachable)

// Lister returns what lists the landings under the rules, whose way to move must be a registered one.
func (r Rules) Lister() Lister {
	way := movements[r.Movement]
	if way.lister != nil {
		return way.lister(r)
	}
	var landings []Landing
	return func(b *Board, p Piece, out *Reachable) {
		landings = way.reach(landings[:0], r, b, p)
		out.reset()
		for _, at := range landings {
			row, _ := b.dropRow(p.Shape(at.Turn), at.Column)
			if !out.WithSpins {
				at.Spin = NoSpin
			}
			if row == at.Row && at.Spin == NoSpin {
				out.Drops |= 1 << (lanes*at.Turn + at.Column)
			} else {
				out.Tucks = append(out.Tucks, at)
			}
		}
	}
}

func (r *Reachable) reset() {
	r.Drops = 0
	r.Tucks = r.Tucks[:0]
}

// addSpin notes that a landing, which is listed already, is a spin.
func (r *Reachable) addSpin(at Landing) {
	unspun := Landing{Placement: at.Placement, Row: at.Row}
	if i := slices.Index(r.Tucks, unspun); i >= 0 {
		r.Tucks[i] = at
		return
	}
	r.Drops &^= 1 << slot(at.Turn, at.Column)
	r.Tucks = append(r.Tucks, at)
}

// appendLandings appends the drops and the tucks to a list, in the order that Reach asks for.
func (r *Reachable) appendLandings(list []Landing, b *Board, p Piece) []Landing {
	first := len(list)
	for drops := r.Drops; drops != 0; drops &= drops - 1 { // each step clears the lowest bit
		at := placementOf(bits.TrailingZeros64(drops))
		row, _ := b.dropRow(p.Shape(at.Turn), at.Column)
		list = append(list, Landing{Placement: at, Row: row})
	}
	list = append(list, r.Tucks...)
	slices.SortFunc(list[first:], func(a, b Landing) int {
		return cmp.Or(a.Turn-b.Turn, a.Column-b.Column, a.Row-b.Row)
	})
	return list
}

// placementOf returns the placement that a bit of Drops stands for.
func placementOf(bit int) Placement { return Placement{Turn: bit / lanes, Column: bit % lanes} }
