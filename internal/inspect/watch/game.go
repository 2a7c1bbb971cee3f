// Package watch shows a policy playing: in the terminal, or as a GIF.
package watch

import (
	"fmt"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/internal/inspect/picture"
	"stackwright/sim"
	"stackwright/weights"
)

// Game is a game that can be shown a frame at a time.
type Game struct {
	rules  board.Rules
	player *weights.Player
	local  *sim.Local
	state  board.State

	frame         picture.Frame
	key           board.Key // that has just been pressed, if any
	travel        *travel   // nil unless a piece is on its way down
	skipsTravel   bool      // pieces land at once, as nobody sees the frames
	flashing      bool      // the frame shows full rows, about to vanish
	pieces, lines int64
}

// NewGame returns a game on an empty board.
func NewGame(rules board.Rules, player *weights.Player, seed board.Seed) (*Game, error) {
	if err := player.Check(rules); err != nil {
		return nil, err
	}
	local, err := sim.NewLocal(1, "")
	if err != nil {
		return nil, err
	}
	state := rules.NewState(seed)
	first := picture.Frame{Height: rules.Height, Outlook: rules.Outlook(state.Supply)}
	return &Game{rules: rules, player: player, local: local, state: state, frame: first}, nil
}

// advance moves on a frame: a piece appears, travels or lands, or full rows vanish.
func (g *Game) advance() {
	if g.flashing {
		g.frame.RemoveFullRows()
		g.flashing = false
		return
	}
	if g.travel == nil {
		g.state = g.rules.Deal(g.state)
		if g.state.Over() {
			return
		}
		g.travel = g.newTravel(g.chooseMove())
	}
	var inFlight bool
	g.frame, g.key, inFlight = g.travel.nextFrame()
	if inFlight {
		return
	}
	move := g.travel.move
	g.travel = nil
	g.state = g.rules.Play(g.state, move).State
	g.pieces++
	g.lines += int64(move.Lines)
	g.flashing = move.Lines > 0
}

// newTravel returns the frames of a move in the turn that has just been dealt.
func (g *Game) newTravel(move board.Move) *travel {
	t := &travel{move: move, background: g.frame}
	t.background.Outlook = g.rules.Outlook(g.rules.Play(g.state, move).State.Supply) // after any hold
	if !g.skipsTravel {
		t.follow(g.rules.Path(&move))
	}
	return t
}

// chooseMove returns the player's move in a turn that has one. The kernel picks the same move as the plain
// search, and is many times as fast. But Choose names a move by its turn and column, which settle only a straight drop.
func (g *Game) chooseMove() board.Move {
	if g.rules.Movement != board.StraightDrop {
		return g.player.Search(g.rules, g.state)[0]
	}
	supply := g.state.Supply
	position := sim.Position{Board: g.state.Board, Piece: supply.Piece, Outlook: g.rules.Outlook(supply)}
	choice := g.local.Choose(g.player, []sim.Position{position})[0]
	piece := supply.Piece
	if choice.Hold {
		piece = supply.Held
	}
	move, _ := g.rules.MoveAt(g.state, piece, choice.Placement) // the kernel's moves are legal
	return move
}

// over reports whether the last frame has been reached.
func (g *Game) over() bool { return g.state.Over() && !g.flashing }

// Summary states the game's figures.
func (g *Game) Summary() string {
	s := fmt.Sprintf("%d pieces, %d lines", g.pieces, g.lines)
	if objective.Of(g.rules.Objective).TakesPoints() {
		s += fmt.Sprintf(", %d points", g.state.Tally.Earned)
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
	case g.state.Ending == objective.Lost:
		return fmt.Sprintf("lost: %v fits nowhere", g.state.Supply.Piece)
	}
	return "out of pieces"
}
