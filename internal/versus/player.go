package versus

import (
	"time"

	"stackwright/board"
)

// Player is a bot in one game, as a referee sees it. It must neither change nor keep a position that it is shown.
type Player interface {
	// Suggest returns moves, best first. They need not be legal. An error loses the game, and is the cause.
	Suggest(p *Position) ([]Move, error)
	// Played says which suggestion was played, and which pieces then joined the queue.
	// If it cleared rows, the move has the spin that counted.
	Played(m Move, dealt []board.Piece)
	// Restart gives the position after garbage has risen, or after a clear whose spin was not the one claimed.
	Restart(p *Position)
	// End ends the game.
	End() Account
}

// Account is what is known of a player after a game.
type Account struct {
	Name    string // that a program gave itself
	CPUTime time.Duration
	Stderr  string // a sentence on what a program printed there
}

// Player returns the bot as the player of a game.
func (b *Bot) Player() Player { return &botPlayer{bot: b} }

type botPlayer struct {
	bot     *Bot
	cpuTime time.Duration
}

func (b *botPlayer) Suggest(p *Position) (moves []Move, err error) {
	b.cpuTime += cpuTimeOf(func() { moves = b.bot.Suggest(p).Moves })
	return moves, nil
}

// The bot needs no news, as it sees the whole position each time.

func (*botPlayer) Played(Move, []board.Piece) {}
func (*botPlayer) Restart(*Position)          {}

func (b *botPlayer) End() Account { return Account{CPUTime: b.cpuTime} }
