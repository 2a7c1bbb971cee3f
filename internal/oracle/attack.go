package oracle

import (
	"slices"
	"strings"

	"stackwright/board"
)

// This file has versus play, by its written rules: what a move sends, the streak that it keeps up, and garbage.

func (m *Move) isSpun() bool { return m.spin == "mini" || m.spin == "full" }

// isHard reports whether the move's clear is one that starts or keeps up back-to-back.
func (m *Move) isHard() bool { return m.isSpun() || len(m.full) == 4 }

// Lines returns how many rows the move completes.
func (m *Move) Lines() int { return len(m.full) }

// empties reports whether every filled cell is in a row that the move completes.
func (m *Move) empties() bool {
	for y := range m.locked {
		if inRow(y, m.locked.filled) > 0 && !slices.Contains(m.full, y) {
			return false
		}
	}
	return true
}

// Attack returns the rows that the move sends.
func (m *Move) Attack() (attack int) {
	lines := m.Lines()
	switch {
	case lines == 0:
		return 0
	case m.empties():
		return 10
	case m.spin == "full":
		attack = 2 * lines
	case lines == 4:
		attack = 4
	default:
		attack = lines - 1
	}
	if m.isHard() && m.StreakBefore.BackToBack {
		attack++
	}
	for _, length := range []int{2, 4, 6, 8, 11} { // a combo adds one more from each of these
		if m.StreakBefore.Combo >= length {
			attack++
		}
	}
	return attack
}

// StreakAfter returns the streak that the move leaves.
func (m *Move) StreakAfter() board.Streak {
	streak := m.StreakBefore
	if m.Lines() == 0 {
		streak.Combo = 0
		return streak
	}
	streak.Combo++
	streak.BackToBack = m.isHard()
	return streak
}

// facts returns the numbers that formulas know of a move beside its boards.
func (m *Move) facts() tally {
	const room = 256 // for the features that join them, so that the map need not grow
	f := make(tally, room)
	f.add("attack", m.Attack())
	f["spin"] = map[string]float64{"mini": 1, "full": 2}[m.spin]
	f.add("combo", min(m.StreakAfter().Combo, 20))
	f["current_combo"] = f["combo"]
	f.count("was_back_to_back", m.StreakBefore.BackToBack)
	f.count("back_to_back", m.StreakAfter().BackToBack)
	played, _ := m.Landing()
	for p := range board.Piece(board.Pieces) {
		letter := strings.ToLower(p.String())
		f.count("played_"+letter, p == played)
		f.count("held_"+letter, m.Held.Has(p))
	}
	return f
}

// ModelOf returns the model's account of a move in a game. Of the move it takes only its piece, cells and spin.
func ModelOf(rules board.Rules, state board.State, move *board.Move) *Move {
	m := GridOf(state.Board).Lock(Rest{Cells: move.Cells(), Spin: move.Spin.String()})
	m.Dealt = state.Board.Dealt
	m.StreakBefore = state.Streak
	if rules.Hold { // of the two pieces, the one that is not played
		m.Held = 1 << (state.Supply.Piece + state.Supply.Held - move.Piece)
	}
	return m
}

// Raise returns the grid once a row of garbage has come in under it, and whether a cell was pushed off its top.
func (g Grid) Raise(hole int) (raised Grid, lost bool) {
	var row [board.Width]bool
	for x := range row {
		row[x] = x != hole
	}
	top := len(g) - 1
	return slices.Concat(Grid{row}, g[:top]), inRow(top, g.filled) > 0
}
