package sim

import (
	"slices"

	"stackwright/board"
	"stackwright/sim/internal/kernel"
	"stackwright/weights"
)

// Position is a board with a piece to play.
type Position struct {
	Board board.Board
	Piece board.Piece
	board.Outlook
}

// Rules returns as much of the rules as the position shows.
func (p *Position) Rules() board.Rules {
	return board.Rules{Height: p.Board.Height, Preview: p.Preview, Hold: p.Hold}
}

// Choice is the move made in a position.
type Choice struct {
	board.Placement
	Lost bool // no piece fits
	Hold bool // the held piece is played
}

// Choose returns the player's move in each position, by the kernel in use.
func (l *Local) Choose(player *weights.Player, positions []Position) []Choice {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.expect(float64(len(positions)))
	w, choices := l.workers[0], make([]Choice, 0, len(positions))
	for len(positions) > 0 {
		rules := positions[0].Rules()
		n := min(len(positions), poolSize)
		if other := slices.IndexFunc(positions[:n], func(p Position) bool { return p.Rules() != rules }); other > 0 {
			n = other
		}
		w.load(rules, []*weights.Player{player})
		for i, p := range positions[:n] {
			supply := board.Rules{Randomizer: board.Bag}.NewSupply(0)
			supply.GiveAll(p.Board.Dealt)
			supply.Piece, supply.Held, supply.Next = p.Piece, p.Held, p.Next
			w.games = append(w.games, kernel.NewGame(0, supply))
			w.games[i].SetBoard(&p.Board)
		}
		w.play()
		for i := range w.games {
			choices = append(choices, Choice{w.games[i].Placement(), w.games[i].Lost(), w.games[i].Piece != positions[i].Piece})
		}
		positions = positions[n:]
	}
	w.flushTally()
	return choices
}
