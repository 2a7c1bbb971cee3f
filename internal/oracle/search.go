package oracle

import (
	"cmp"
	"slices"
	"strings"

	"stackwright/board"
)

// moveFeatures count for every move of a sequence. The others count only for its last board.
var moveFeatures = strings.Fields(`
	lines landing_height landing_squared eroded_cells covered_cells piece_top clear_1 clear_2 clear_3 clear_4
	contact contact_blocks contact_floor contact_walls
	attack spin combo was_back_to_back played_i played_j played_l played_o played_s played_t played_z
	plain_1 plain_2 plain_3 plain_4 spin_1 spin_2 spin_3 spin_mini wasted_t`)

// Search is a beam search, by its written definition.
type Search struct {
	Weights map[string]float64
	Beam    int
	Before  bool // compute the features before rows clear
	// Moves is srs or srs-20g, or empty for straight drops.
	Moves string
	// Merge keeps only the best of the sequences that lead to the same grid, held piece and streak.
	Merge bool
}

// First is a sequence's first move.
type First struct {
	Hold bool
	At   board.Placement
	Row  int // 0 for a straight drop, which needs none
}

type sequence struct {
	first   *First // nil before any move
	grid    Grid
	held    board.Piece
	streak  board.Streak
	carried float64 // the weighted move features of all its moves
	rating  float64
}

// Best returns the first move of the best sequence, or nil if there is none.
func (s Search) Best(g Grid, piece board.Piece, o board.Outlook) *First {
	beam := []sequence{{grid: g, held: o.Held, streak: o.Streak}}
	for _, dealt := range append([]board.Piece{piece}, o.Next[:o.Preview]...) {
		var longer []sequence
		for _, from := range beam {
			longer = append(longer, s.extend(from, dealt, o.Hold, false)...)
			if o.Hold && from.held != dealt {
				swapped := from
				swapped.held = dealt
				longer = append(longer, s.extend(swapped, from.held, true, true)...)
			}
		}
		if longer == nil {
			break
		}
		slices.SortStableFunc(longer, func(a, b sequence) int { return cmp.Compare(b.rating, a.rating) })
		if s.Merge {
			longer = distinct(longer)
		}
		beam = longer[:min(s.Beam, len(longer))]
	}
	return beam[0].first
}

// distinct returns the first of the sequences that lead to each position.
func distinct(all []sequence) (kept []sequence) {
	for _, a := range all {
		isAlike := func(b sequence) bool {
			return slices.Equal(a.grid, b.grid) && a.held == b.held && a.streak == b.streak
		}
		if !slices.ContainsFunc(kept, isAlike) {
			kept = append(kept, a)
		}
	}
	return kept
}

// moves lists a piece's moves by turn, then column, then row.
func (s Search) moves(g Grid, piece board.Piece) (moves []*Move) {
	if s.Moves == "" {
		for _, at := range piece.Placements() {
			moves = append(moves, g.Drop(piece, at))
		}
		return slices.DeleteFunc(moves, func(m *Move) bool { return m == nil })
	}
	for rest := range (Keyboard{Grid: g, Piece: piece, Moves: s.Moves}).Rests() {
		moves = append(moves, g.Lock(rest))
	}
	slices.SortFunc(moves, func(m, n *Move) int {
		_, a := m.Landing()
		_, b := n.Landing()
		return cmp.Or(a.Turn-b.Turn, a.Column-b.Column, a.Row-b.Row)
	})
	return moves
}

// extend returns a longer sequence for each move of a piece.
func (s Search) extend(from sequence, piece board.Piece, hasHold, wasHeld bool) (longer []sequence) {
	for _, m := range s.moves(from.grid, piece) {
		m.StreakBefore = from.streak
		if hasHold {
			m.Held = 1 << from.held
		}
		next := from
		next.grid = m.After
		next.streak = m.StreakAfter()
		if next.first == nil {
			_, at := m.Landing()
			next.first = &First{Hold: wasHeld, At: at.Placement}
			if s.Moves != "" {
				next.first.Row = at.Row
			}
		}
		if s.Before {
			m = m.Locked()
		}
		values := m.Features()
		next.rating = from.carried
		for name, weight := range s.Weights {
			next.rating += weight * values[name]
			if slices.Contains(moveFeatures, name) {
				next.carried += weight * values[name]
			}
		}
		longer = append(longer, next)
	}
	return longer
}
