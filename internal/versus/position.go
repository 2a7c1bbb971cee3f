// Package versus has one player's side of a versus game, and our bot for it.
// The package tbp lets other programs speak to that bot and it to them, and the package duel referees two players.
package versus

import (
	"fmt"
	"slices"

	"stackwright/board"
)

// Position is what a player has and knows.
type Position struct {
	Board board.Tall
	// Queue is the piece to play, and then those that follow. It may have any length.
	Queue []board.Piece
	// Held is the piece in hold, if Holding.
	Held    board.Piece
	Holding bool
	Streak  board.Streak
	// HasBag says that pieces come in bags of seven. Dealt is then those that have left the bag, to the queue's end.
	HasBag bool
	Dealt  board.Set
}

// Move is a piece at rest. The piece tells whether hold is used.
type Move struct {
	Piece board.Piece
	board.Landing
}

// SamePlace reports whether two moves fill the same cells, whatever their spins.
func (m Move) SamePlace(other Move) bool {
	other.Spin = m.Spin
	return m == other
}

// Add puts a piece at the end of the queue.
func (p *Position) Add(piece board.Piece) {
	p.Queue = append(p.Queue, piece)
	if p.HasBag {
		p.Dealt = p.Dealt.Deal(piece)
	}
}

// playable returns the piece to play, and then the one that hold would bring if that is known and differs.
func (p *Position) playable() []board.Piece {
	if len(p.Queue) == 0 {
		return nil
	}
	pieces := []board.Piece{p.Queue[0]}
	if p.Holding {
		pieces = append(pieces, p.Held)
	} else if len(p.Queue) > 1 {
		pieces = append(pieces, p.Queue[1])
	}
	return slices.Compact(pieces)
}

// LegalMoves lists every place that a piece can reach, each with its best spin.
func (p *Position) LegalMoves() (moves []Move) {
	for _, piece := range p.playable() {
		for _, at := range p.Board.Landings(piece) {
			moves = append(moves, Move{Piece: piece, Landing: at})
		}
	}
	return moves
}

// Check returns an error unless a move can be played. That asks less than LegalMoves does,
// since another game may have other ways to bring a piece to its place.
func (p *Position) Check(m Move) error {
	if !slices.Contains(p.playable(), m.Piece) {
		return fmt.Errorf("%v is neither the piece to play nor the one that hold would bring", m.Piece)
	}
	if !p.Board.Fits(m.Piece, m.Landing) {
		return fmt.Errorf("%v would lie outside the board, or on a filled cell", m.Piece)
	}
	return nil
}

// Play makes a move that passes Check, and returns the rows that it clears and its attack.
func (p *Position) Play(m Move) (lines, attack int) {
	dealt := p.Queue[0]
	p.Queue = p.Queue[1:]
	if m.Piece != dealt {
		if !p.Holding { // so the piece came from the queue
			p.Queue = p.Queue[1:]
		}
		p.Held = dealt
		p.Holding = true
	}
	lines = p.Board.Lock(m.Piece, m.Landing)
	attack, p.Streak = p.Streak.After(lines, m.Spin, p.Board.Stack() == 0)
	return lines, attack
}
