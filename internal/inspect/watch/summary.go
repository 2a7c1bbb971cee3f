package watch

import (
	"fmt"
	"strings"

	"stackwright/board/objective"
	"stackwright/internal/inspect/picture"
)

// Summary states the game's figures.
func (g *Game) Summary() string {
	s := fmt.Sprintf("%d pieces, %d lines", g.pieces, g.lines)
	if objective.Of(g.rules.Objective).TakesPoints() {
		s += fmt.Sprintf(", %d points", g.state.Tally.Earned)
	}
	if g.rules.IsVersus() {
		s += fmt.Sprintf(", attack %d", g.attack)
	}
	if g.rules.Garbage > 0 {
		s += fmt.Sprintf(", %d rows of garbage", g.garbage)
	}
	if g.over() {
		s += ": " + g.ending()
	}
	return s
}

func (g *Game) ending() string {
	switch {
	case g.state.Ending == objective.Won:
		return "won"
	case g.state.Blocked:
		return fmt.Sprintf("lost: %v cannot appear", g.state.Supply.Piece)
	case g.state.Ending == objective.Lost && g.state.Tally.Pieces == g.pieces: // so its last turn had a move
		return "lost: garbage pushed the stack off the board"
	case g.state.Ending == objective.Lost:
		return fmt.Sprintf("lost: %v fits nowhere", g.state.Supply.Piece)
	}
	return "out of pieces"
}

// showsAttack reports whether the game is one of versus play, or has spins.
func (g *Game) showsAttack() bool { return g.rules.IsVersus() || g.rules.Movement.HasSpins() }

// caption has a line each for the attack so far, the kind of the last move, the combo and back-to-back.
// One that does not apply is empty, so that the others stay in their places.
func (g *Game) caption() string {
	if !g.showsAttack() {
		return ""
	}
	attack := fmt.Sprint("attack ", g.attack)
	if g.last.Attack > 0 {
		attack += fmt.Sprintf(" (+%d)", g.last.Attack)
	}
	var combo, backToBack string
	if g.state.Streak.Combo > 0 {
		combo = fmt.Sprint("combo ", g.state.Streak.Combo)
	}
	if g.state.Streak.BackToBack {
		backToBack = "back-to-back"
	}
	kind := picture.NameClear(g.last.Lines, g.last.Spin, g.last.After.Stack() == 0)
	return strings.Join([]string{attack, kind, combo, backToBack}, "\n")
}
