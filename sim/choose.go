package sim

import (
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

// Choose returns the player's straight drop in each position, by the kernel in use.
func (l *Local) Choose(player *weights.Player, positions []Position) []Choice {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.expect(float64(len(positions)))
	w := l.workers[0]

	choices := make([]Choice, 0, len(positions))
	for len(positions) > 0 {
		pool := leadingPool(positions)
		positions = positions[len(pool):]

		w.load(pool[0].Rules(), []*weights.Player{player})
		for i := range pool {
			w.games = append(w.games, pool[i].game())
		}
		w.play()
		w.flushProgress()
		for i := range pool {
			g := &w.games[i]
			choices = append(choices, Choice{Placement: g.Placement(), Lost: g.Lost(), Hold: g.Piece != pool[i].Piece})
		}
	}
	return choices
}

// leadingPool returns as many of the first positions as can be played together: they have the same rules.
func leadingPool(positions []Position) []Position {
	pool := positions[:min(len(positions), poolSize)]
	rules := pool[0].Rules()
	for i := range pool {
		if pool[i].Rules() != rules {
			return pool[:i]
		}
	}
	return pool
}

// game returns the position as the kernel takes it.
func (p *Position) game() kernel.Game {
	// The kernel reads Dealt from the supply, so this is a bag's whatever the game's randomiser.
	supply := board.NewSupply(board.Bag, 0)
	supply.GiveAll(p.Board.Dealt)
	supply.Piece = p.Piece
	if p.Hold { // the kernel does not ask whether its held piece is real
		supply.Held = p.Held
	}
	supply.Next = p.Next
	game := kernel.NewGame(0, supply)
	game.SetBoard(&p.Board)
	game.SetStreak(p.Streak)
	return game
}
