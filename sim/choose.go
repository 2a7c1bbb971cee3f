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
}

// Choice is the move made in a position.
type Choice struct {
	board.Placement
	Lost bool // the piece fits nowhere
}

// Choose returns the player's move in each position, by the kernel in use.
func (l *Local) Choose(player *weights.Player, positions []Position) []Choice {
	l.mu.Lock()
	defer l.mu.Unlock()
	w, choices := l.workers[0], make([]Choice, 0, len(positions))
	for len(positions) > 0 {
		height := positions[0].Board.Height
		n := min(len(positions), poolSize)
		if other := slices.IndexFunc(positions[:n], func(p Position) bool { return p.Board.Height != height }); other > 0 {
			n = other
		}
		w.load(board.Rules{Height: height}, []*weights.Player{player})
		for i, p := range positions[:n] {
			w.games = append(w.games, kernel.NewGame(0, board.Supply{Piece: p.Piece}))
			w.games[i].SetBoard(&p.Board)
		}
		w.play()
		for i := range w.games {
			choices = append(choices, Choice{w.games[i].Placement(), w.games[i].Lost()})
		}
		positions = positions[n:]
	}
	w.flushTally()
	return choices
}
