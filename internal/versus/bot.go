package versus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"stackwright/board"
	"stackwright/sim"
	"stackwright/weights"
)

// DefaultBeam is the bot's beam unless the user chooses another. It is far wider than that of a tuning run,
// which must play thousands of games.
const DefaultBeam weights.Beam = 128

// rules are the bot's with the longest preview. It plays on the visible rows of its board.
var rules = board.Rules{
	Objective: board.Attack, Height: board.VisibleHeight, Randomizer: board.Bag,
	Movement: board.SRS, Preview: board.MaxPreview, Hold: true,
}

// Bot chooses moves by a policy. It remembers nothing between positions, and serves one goroutine.
type Bot struct {
	ranker *sim.Ranker
	beam   weights.Beam
}

// NewBot returns a bot that searches with that beam, or the reason why the player cannot play versus.
func NewBot(player *weights.Player, beam weights.Beam) (*Bot, error) {
	own := *player
	own.Beam = beam
	if own.Critic != nil {
		return nil, errors.New("weights with a critic cannot play versus: choose others, such as versus")
	}
	if own.Check(rules) != nil {
		return nil, fmt.Errorf("in versus play the beam must be a number from 1 to %d", weights.MaxBeam)
	}
	ranker, err := sim.NewRanker(&own)
	return &Bot{ranker: ranker, beam: beam}, err
}

// Suggestion is the bot's answer to a position.
type Suggestion struct {
	Moves  []Move // all the legal ones, best first
	Boards int64  // that the search weighed
	Depth  int    // the pieces that it looked at
}

// Suggest ranks the legal moves of a position.
func (b *Bot) Suggest(p *Position) Suggestion {
	legal := p.LegalMoves()
	if len(legal) == 0 {
		return Suggestion{}
	}
	outlook, state, seen := p.visible()
	// The search sees only the visible rows. So cells above those may bar its way, or change a spin.
	var only []board.Move
	if p.Board.Stack() > board.VisibleHeight {
		for _, m := range legal {
			only = append(only, board.Move{Piece: m.Piece, Placement: m.Placement, Row: m.Row})
		}
	}
	ranking := b.ranker.Rank(outlook.Apply(rules), state, only, p.futures(seen, b.beam)...)

	moves := make([]Move, 0, len(legal))
	for _, ranked := range ranking.Moves { // each is among the legal ones, which have the right spins
		i := slices.IndexFunc(legal, Move{Piece: ranked.Piece, Landing: ranked.Landing()}.SamePlace)
		moves = append(moves, legal[i])
		legal = slices.Delete(legal, i, i+1)
	}
	// The moves that are left mostly stick out above the visible rows. They are the last resort.
	slices.SortStableFunc(legal, func(a, b Move) int {
		return cmp.Or(p.linesOf(b)-p.linesOf(a), a.top()-b.top())
	})
	moves = p.fatalLast(append(moves, legal...))
	return Suggestion{Moves: moves, Boards: ranking.Boards, Depth: ranking.Depth}
}

// visible returns as much of a position as a search can use: the visible rows, and the first seen pieces
// of the queue.
func (p *Position) visible() (outlook board.Outlook, state board.State, seen int) {
	outlook = board.Outlook{Hold: p.Holding, Held: p.Held}
	seen = 1 // the piece to play
	if !p.Holding && len(p.Queue) > 1 {
		// An empty hold offers the choice of the next piece, just as if that were held.
		// Outlook.WithEmptyHold would shorten the preview for that, while a queue may have one more piece to show.
		outlook = board.Outlook{Hold: true, Held: p.Queue[1]}
		seen++
	}
	outlook.Preview = copy(outlook.Next[:], p.Queue[seen:])
	seen += outlook.Preview

	b := p.Board.Window(0, board.VisibleHeight)
	if p.HasBag {
		// The pieces beyond the preview go back into their bags, the last one first.
		b.Dealt = p.Dealt
		for _, piece := range slices.Backward(p.Queue[seen:]) {
			b.Dealt = cmp.Or(b.Dealt, board.FullSet) &^ (1 << piece)
		}
	}
	state = outlook.State(b, p.Queue[0])
	state.Streak = p.Streak
	return outlook, state, seen
}

// top returns the height that the move's piece reaches.
func (m Move) top() int { return m.Row + m.Piece.Shape(m.Turn).Height }

func (p *Position) linesOf(m Move) int {
	after := p.Board
	return after.Lock(m.Piece, m.Landing)
}

// fatalLast puts last the moves after which no piece can appear, which the search cannot tell. The order stays
// otherwise.
func (p *Position) fatalLast(moves []Move) []Move {
	var safe, fatal []Move
	for _, m := range moves {
		after := *p
		after.Play(m)
		next := after.playable()
		if len(next) == 0 { // the queue does not tell, and T needs the cells that most pieces do
			next = []board.Piece{board.T}
		}
		if after.Board.Stack() <= board.VisibleHeight || slices.ContainsFunc(next, after.Board.CanAppear) {
			safe = append(safe, m)
		} else {
			fatal = append(fatal, m)
		}
	}
	return append(safe, fatal...)
}
