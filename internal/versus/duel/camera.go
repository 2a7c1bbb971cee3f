package duel

import (
	"fmt"
	"path/filepath"
	"strings"

	"stackwright/board"
	"stackwright/internal/inspect/picture"
)

// filmHeight is the rows that a film shows: the visible ones, and those in which a game is usually lost.
const filmHeight = board.VisibleHeight + 4

// camera records a game, a moment for each turn. A nil camera records nothing.
type camera struct {
	film   *picture.Film
	game   *game
	names  [2]string
	frames [2]picture.Frame
	news   [2]string // each side's last clear or spin, or how the game ended for it
}

// newCamera records the start of a game.
func newCamera(film *picture.Film, entrants [2]Entrant, g *game) *camera {
	c := &camera{film: film, game: g}
	for i, entrant := range entrants {
		c.names[i] = shorten(entrant.Name)
		c.frames[i].Height = filmHeight
		c.frames[i].Skyline = board.VisibleHeight
	}
	c.record()
	return c
}

// shorten leaves the folders out of an entrant's name, so that it may fit under a board.
func shorten(name string) string {
	words := strings.Fields(strings.TrimPrefix(name, ProgramPrefix))
	for i, word := range words {
		words[i] = filepath.Base(word)
	}
	return strings.Join(words, " ")
}

// showTurn records a turn's piece as it lands. Its rows vanish, and its garbage rises, by the next moment.
func (c *camera) showTurn(t *turn) {
	if c == nil {
		return
	}
	frame := &c.frames[t.side]
	m := t.move
	frame.Place(&board.Move{Piece: m.Piece, Placement: m.Placement, Row: m.Row, Shape: m.Piece.Shape(m.Turn)})
	if name := picture.NameClear(t.lines, m.Spin, t.emptied); name != "" {
		c.news[t.side] = fmt.Sprintf("%s +%d", name, t.attack)
	}
	c.record()
	frame.RemoveFullRows()
	for _, hole := range t.holes {
		frame.Raise(hole)
	}
}

// showEnd records the last boards, and who won.
func (c *camera) showEnd(end outcome) {
	if c == nil {
		return
	}
	c.news = [2]string{"draw", "draw"}
	if end.cause != nil {
		c.news[1-end.loser] = "wins"
		c.news[end.loser] = "loses"
	}
	if end.isForfeit() {
		c.news[end.loser] = "forfeits"
	}
	c.record()
}

// showStop records the last boards of a game that was stopped before its end.
func (c *camera) showStop() {
	if c == nil {
		return
	}
	c.news = [2]string{"stopped", "stopped"}
	c.record()
}

func (c *camera) record() {
	for i := range c.frames {
		s, frame := &c.game.sides[i], &c.frames[i]
		frame.Outlook = board.Outlook{Hold: s.position.Holding, Held: s.position.Held}
		frame.Outlook.Preview = copy(frame.Outlook.Next[:], s.position.Queue)
		frame.EmptyHold = !s.position.Holding
		frame.Waiting = s.waiting
		frame.Caption = fmt.Sprintf("%s\n%d pieces, %d attack\n%s", c.names[i], s.pieces, s.attack, c.news[i])
	}
	c.film.Add(c.frames[:]...)
}
