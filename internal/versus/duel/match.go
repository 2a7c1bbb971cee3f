package duel

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"stackwright/board"
	"stackwright/internal/inspect/picture"
	"stackwright/internal/versus"
)

// Match is a number of games between two entrants, which begin them in turn.
// A game's pieces and garbage depend on the seed and its number alone.
type Match struct {
	Entrants [2]Entrant
	Games    int
	Seed     board.Seed
	Workers  int // games that are played at once
	// Film, if not nil, records the first game.
	Film *picture.Film
	// OnForfeit, if not nil, hears of each game that a player loses by a fault. Calls come one at a time.
	OnForfeit func(Forfeit)

	pieces atomic.Int64
	mu     sync.Mutex
	result Result
}

// Forfeit is a game that was lost by a fault of the player, and not by its stack.
type Forfeit struct {
	Game   int // from 1
	Side   int // 0 or 1
	Piece  int // the number of the piece that it had to play, from 1
	Cause  error
	Stderr string // as in a versus.Account
}

// outcome is how a game ended.
type outcome struct {
	cause          error // of the loss; nil for a draw
	loser          int
	pieces, attack [2]int
	accounts       [2]versus.Account
}

// Play plays the match. No program is left running when it returns.
func (m *Match) Play(ctx context.Context) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(m.Workers)
	for number := 0; number < m.Games && groupCtx.Err() == nil; number++ {
		group.Go(func() error {
			end, err := m.playGame(groupCtx, number)
			if err == nil {
				m.record(number, end)
			}
			return err
		})
	}
	err := group.Wait()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Pieces returns how many pieces have been played so far. Any goroutine may call it.
func (m *Match) Pieces() int64 { return m.pieces.Load() }

// Result sums up the games that have ended. Any goroutine may call it.
func (m *Match) Result() Result {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.result.completed(m.Entrants)
}

// playGame plays the game with that number, from 0.
func (m *Match) playGame(ctx context.Context, number int) (end outcome, err error) {
	var players [2]versus.Player
	for i, entrant := range m.Entrants {
		players[i], err = entrant.Start(ctx)
		if err != nil {
			return end, fmt.Errorf("cannot start %.200q: %w", entrant.Name, err)
		}
		defer func() { end.accounts[i] = players[i].End() }()
	}
	g := newGame(players, m.Seed.Derive(uint64(number)), number%2)
	var camera *camera
	if number == 0 && m.Film != nil {
		camera = newCamera(m.Film, m.Entrants, g)
	}
	for end.cause == nil && !g.isDrawn() && ctx.Err() == nil {
		var t *turn
		t, end.cause = g.playTurn()
		if t != nil {
			m.pieces.Add(1)
			camera.showTurn(t)
		}
	}
	if ctx.Err() != nil { // a program that was killed because the match was stopped has not lost
		camera.showStop()
		return end, ctx.Err()
	}
	end.loser = g.toMove
	for i, s := range g.sides {
		end.pieces[i] = s.pieces
		end.attack[i] = s.attack
	}
	camera.showEnd(end)
	return end, nil
}

func (m *Match) record(number int, end outcome) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.result.add(end)
	if end.isForfeit() && m.OnForfeit != nil {
		m.OnForfeit(Forfeit{
			Game:   number + 1,
			Side:   end.loser,
			Piece:  end.pieces[end.loser] + 1,
			Cause:  end.cause,
			Stderr: end.accounts[end.loser].Stderr,
		})
	}
}

func (o outcome) isForfeit() bool {
	return o.cause != nil && !errors.Is(o.cause, errBlocked) && !errors.Is(o.cause, errTooTall)
}
