// Package duel referees versus games between two players, which take turns, and sums up many such games.
package duel

import (
	"errors"
	"fmt"
	"slices"

	"stackwright/board"
	"stackwright/internal/versus"
)

const (
	// MaxPieces is how many pieces each player has before a game is a draw.
	MaxPieces = 600
	// A player loses with a stack that is taller than maxStack, which is with a cell at y = 30 or above.
	maxStack = 30
	// queueLength counts the piece to play, and the preview.
	queueLength = 1 + board.MaxPreview
)

// The streams of random numbers that each side has.
const (
	pieceStream = iota
	garbageStream
)

// The causes of a loss by the rules. Any other is a forfeit.
var (
	errBlocked = errors.New("no piece could appear")
	errTooTall = fmt.Errorf("its stack passed %d rows", maxStack)
)

// IllegalMoves is the fault of a player none of whose suggestions is legal.
type IllegalMoves struct{ First versus.Move }

func (IllegalMoves) Error() string { return "it suggested no legal move" }

// game is a duel that is under way. Its sides are numbered 0 and 1.
type game struct {
	sides  [2]side
	toMove int
}

// side is one player's half of a game.
type side struct {
	player   versus.Player
	position versus.Position
	supply   board.Supply
	garbage  board.Seed // draws the holes of what rises here
	// waiting is the rows that were sent here. They are one batch, since none is left after a side's own move.
	waiting        int
	pieces, attack int
}

// turn is a move, and what came of it.
type turn struct {
	side          int
	move          versus.Move
	lines, attack int
	emptied       bool  // the move left no cell on the board
	holes         []int // of the garbage that then rose, in that order
}

// newGame returns a game in which the side with that number moves first.
func newGame(players [2]versus.Player, seed board.Seed, first int) *game {
	g := &game{toMove: first}
	for i, player := range players {
		g.sides[i] = side{
			player:   player,
			position: versus.Position{HasBag: true},
			supply:   board.NewSupply(board.Bag, seed.Derive(uint64(i), pieceStream)),
			garbage:  seed.Derive(uint64(i), garbageStream),
		}
		g.sides[i].fillQueue()
	}
	return g
}

// isDrawn reports whether both sides have played all their pieces.
func (g *game) isDrawn() bool { return g.sides[g.toMove].pieces == MaxPieces }

// playTurn has the side that is to move do so. With an error, that side has lost and is still the one to move.
// The turn is nil if it made no move.
func (g *game) playTurn() (*turn, error) {
	own, other := &g.sides[g.toMove], &g.sides[1-g.toMove]
	move, claimed, err := own.chooseMove()
	if err != nil {
		return nil, err
	}
	t := &turn{side: g.toMove, move: move}
	t.lines, t.attack = own.position.Play(move)
	t.emptied = own.position.Board.Stack() == 0
	own.pieces++
	own.attack += t.attack
	dealt := own.fillQueue()

	// The attack cancels waiting garbage. What is left of the garbage rises, and what is left of the attack is sent.
	cancelled := min(t.attack, own.waiting)
	t.holes = own.raise(own.waiting - cancelled)
	own.waiting = 0
	other.waiting = t.attack - cancelled
	if own.position.Board.Stack() > maxStack {
		return t, errTooTall
	}

	own.report(t, claimed, dealt)
	g.toMove = 1 - g.toMove
	return t, nil
}

// report tells the player of its turn, in which it claimed that spin and was dealt those pieces.
//
// A bot may look for the move in its search tree, and lose track of the game if it is not there, as Cold Clear does.
// A spin that clears no row has no effect, so there its claim is left as it is. Any other wrong claim is put right,
// and the player is then given the position anew.
func (s *side) report(t *turn, claimed board.Spin, dealt []board.Piece) {
	told := t.move
	if t.lines == 0 {
		told.Spin = claimed
	}
	s.player.Played(told, dealt)
	if len(t.holes) > 0 || told.Spin != claimed {
		s.player.Restart(&s.position)
	}
}

// chooseMove returns the player's first legal suggestion, and the spin that it claimed.
// The move itself has the best spin with which its place can be reached.
func (s *side) chooseMove() (move versus.Move, claimed board.Spin, err error) {
	legal := s.position.LegalMoves()
	if len(legal) == 0 {
		return move, claimed, errBlocked
	}
	suggested, err := s.player.Suggest(&s.position)
	if err != nil {
		return move, claimed, err
	}
	if len(suggested) == 0 {
		return move, claimed, errors.New("it suggested no move, though there was a legal one")
	}
	for _, m := range suggested {
		if i := slices.IndexFunc(legal, m.SamePlace); i >= 0 {
			return legal[i], m.Spin, nil
		}
	}
	return move, claimed, IllegalMoves{First: suggested[0]}
}

// fillQueue deals pieces until the queue is full, and returns them. There are two after the first use of hold.
func (s *side) fillQueue() (dealt []board.Piece) {
	for len(s.position.Queue) < queueLength {
		piece := s.supply.Deal()
		s.position.Add(piece)
		dealt = append(dealt, piece)
	}
	return dealt
}

// raise has a batch of that many rows rise, and returns its holes.
func (s *side) raise(rows int) []int {
	if rows == 0 {
		return nil
	}
	holes := make([]int, rows)
	board.DrawHoles(board.Seed(s.garbage.Next()), holes)
	s.position.Board.Raise(holes)
	return holes
}
