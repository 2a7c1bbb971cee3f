// Package watch shows a policy playing: in the terminal, or as a GIF.
package watch

import (
	"stackwright/board"
	"stackwright/internal/inspect/picture"
	"stackwright/sim"
	"stackwright/weights"
)

// Game is a game that can be shown a frame at a time.
type Game struct {
	rules  board.Rules
	player *weights.Player
	local  *sim.Local
	ranker *sim.Ranker
	state  board.State

	frame           picture.Frame
	key             board.Key  // that has just been pressed, if any
	travel          *travel    // nil unless a piece is on its way down
	skipsTravel     bool       // pieces land at once, as nobody sees the frames
	flashing        bool       // the frame shows full rows, about to vanish
	rising          []int      // the holes of the rows of garbage that are yet to be shown, in order
	last            board.Move // that has landed
	pieces, lines   int64
	attack, garbage int64 // rows sent, and rows that have risen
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
	ranker, err := sim.NewRanker(player)
	if err != nil {
		return nil, err
	}
	g := &Game{rules: rules, player: player, local: local, ranker: ranker, state: rules.NewState(seed)}
	g.frame = picture.Frame{Height: rules.Height, Outlook: rules.Outlook(g.state.Supply), Caption: g.caption()}
	return g, nil
}

// advance moves on a frame: full rows vanish, a row of garbage rises, or a piece appears, travels or lands.
func (g *Game) advance() {
	switch {
	case g.flashing:
		g.frame.RemoveFullRows()
		g.flashing = false
	case len(g.rising) > 0:
		g.frame.Raise(g.rising[0])
		g.rising = g.rising[1:]
		g.garbage++
	default:
		g.advancePiece()
	}
}

func (g *Game) advancePiece() {
	if g.travel == nil {
		g.state = g.rules.Deal(g.state)
		if g.state.Over() {
			return
		}
		g.travel = g.newTravel(g.chooseMove())
	}
	var inFlight bool
	g.frame, g.key, inFlight = g.travel.nextFrame()
	if !inFlight {
		g.land(g.travel.move)
		g.travel = nil
	}
}

// land plays a move. The frame has its piece already, and its clear and its garbage are left for the next frames.
func (g *Game) land(move board.Move) {
	outcome := g.rules.Play(g.state, move)
	g.state = outcome.State
	g.last = move
	g.pieces++
	g.lines += int64(move.Lines)
	g.attack += int64(move.Attack)
	g.flashing = move.Lines > 0
	g.rising = outcome.Garbage.Holes[:outcome.Garbage.Rows]
	g.frame.Caption = g.caption()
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

// chooseMove returns the player's move in a turn that has one. Both ways pick the move of the plain search.
// Choose finds only the best, and so is many times as fast as ranking them all, above all with a critic.
// But it names a move by its turn and column, which settle only a straight drop, and it does not merge.
func (g *Game) chooseMove() board.Move {
	if g.rules.Movement != board.StraightDrop || g.rules.IsVersus() {
		return g.ranker.Rank(g.rules, g.state, nil).Moves[0]
	}
	supply := g.state.Supply
	position := sim.Position{Board: g.state.Board, Piece: supply.Piece, Outlook: g.rules.Outlook(supply)}
	position.Streak = g.state.Streak
	choice := g.local.Choose(g.player, []sim.Position{position})[0]
	piece := supply.Piece
	if choice.Hold {
		piece = supply.Held
	}
	move, _ := g.rules.MoveAt(g.state, piece, choice.Placement) // the kernel's moves are legal
	return move
}

// settled reports whether the frames have shown all that came of the last move.
func (g *Game) settled() bool { return !g.flashing && len(g.rising) == 0 }

// over reports whether the last frame has been reached.
func (g *Game) over() bool { return g.state.Over() && g.settled() }
