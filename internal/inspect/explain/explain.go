// Package explain shows why a policy makes its move.
package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"stackwright/board"
	"stackwright/features"
	"stackwright/weights"
)

// Step is a move: of the held piece if Hold is set, and otherwise of the dealt one.
type Step struct {
	Piece string `json:"piece"`
	Hold  bool   `json:"hold"`
	R     int    `json:"r"`
	X     int    `json:"x"`
	// Y is the row of the piece's lowest cell, from 1 at the floor. Straight drops have none, as R and X settle it.
	Y int `json:"y,omitempty"`
}

func (x *Explainer) stepOf(m *board.Move) Step {
	step := Step{Piece: m.Piece.String(), Hold: m.Hold, R: m.Turn, X: m.Column + 1}
	if x.rules.Movement != board.StraightDrop {
		step.Y = m.Row + 1
	}
	return step
}

// Move is a legal move and its own value, without any search beyond it.
type Move struct {
	Step
	Cells    [4][2]int      `json:"cells"`          // [row, column] on the whole board, with row 0 at the top
	Keys     []board.Key    `json:"keys,omitempty"` // after any hold; straight drops have none
	Spin     string         `json:"spin,omitempty"` // only where the moves have spins
	*Attack                 // there too, and in any versus play
	Shape    []string       `json:"shape"`
	After    []string       `json:"after"`
	Rating   float64        `json:"score"`    // the sum of the shares
	Features weights.Vector `json:"features"` // every feature, weighted or not
	// Risk is the critic's verdict, if the policy has one and the move is on its shortlist.
	Risk *float64 `json:"risk,omitempty"`

	move   board.Move
	shares weights.Vector // each feature times its weight
	rating int            // the value in the player's whole numbers, which is what decides
}

// Attack is what a move sends to an opponent, and the streak after it.
type Attack struct {
	Rows       int  `json:"attack"`
	Combo      int  `json:"combo"`
	BackToBack bool `json:"back_to_back"`
}

// Explanation is a position's moves: the dealt piece's and then the held one's, by turn, column and row.
type Explanation struct {
	Best  *Move  `json:"best"` // nil if no piece fits
	Moves []Move `json:"moves"`
	// Shortlist is the moves that a critic picks among, the highest value first.
	Shortlist []Move `json:"shortlist,omitempty"`
	// Blocked says that the dealt piece cannot appear, which under the rules ends the game before any move.
	Blocked bool `json:"blocked,omitempty"`
	// Plan is the best sequence, if the position shows next pieces.
	Plan []Step `json:"plan,omitempty"`

	pieces   string // that can be played
	features []*features.Feature
}

// Explainer explains a policy's moves under some rules.
type Explainer struct {
	// A position shows what the player knows, which may be more or less than the rules allow.
	// With these set, it gets no more preview, or no more hold, than the rules have.
	LimitPreview, LimitHold bool

	policy   *weights.Policy
	player   *weights.Player
	features []*features.Feature // built-in ones, and the policy's own
	rules    board.Rules
}

// New returns an explainer.
func New(policy *weights.Policy, rules board.Rules) (*Explainer, error) {
	player, err := policy.Player()
	if err != nil {
		return nil, err
	}
	all, err := policy.Formulas.All()
	if err != nil {
		return nil, err
	}
	return &Explainer{policy: policy, player: player, features: all, rules: rules}, nil
}

// ShowsLess reports whether a position lacks some of the preview, or the held piece, that the rules offer.
func (x *Explainer) ShowsLess(p Position) bool {
	return p.Preview < x.rules.Preview || (x.rules.Hold && !p.Hold && !p.EmptyHold)
}

// Explain explains one position. The error is for one that the policy cannot play.
func (x *Explainer) Explain(p Position) (Explanation, error) {
	if x.LimitPreview {
		p.Preview = min(p.Preview, x.rules.Preview)
	}
	if x.LimitHold {
		p.Hold = p.Hold && x.rules.Hold
		p.EmptyHold = p.EmptyHold && x.rules.Hold
	}
	outlook := p.Outlook
	if p.EmptyHold {
		outlook = p.WithEmptyHold()
	}
	// A position is no part of a game, so no cap on pieces bears on it, and no first row ends it.
	// The objective attack and garbage only make the search merge, as it does in such a game.
	rules := outlook.Apply(board.Rules{Height: p.Board.Height, Movement: x.rules.Movement, Garbage: x.rules.Garbage})
	if x.rules.Objective == board.Attack {
		rules.Objective = board.Attack
	}
	if rules.Movement == board.NESMoves {
		rules.RowFrames = cmp.Or(p.RowFrames, x.rules.RowFrames)
		rules.KeyFrames = cmp.Or(p.KeyFrames, x.rules.KeyFrames)
	}
	if err := x.player.Check(rules); err != nil {
		return Explanation{}, err
	}
	state := outlook.State(p.Board, p.Piece)

	e := Explanation{
		Moves:    []Move{}, // so that JSON has a list, even if no piece fits
		Blocked:  x.rules.TopOut == board.Spawn && p.Board.Blocks(p.Piece),
		pieces:   p.Piece.String(),
		features: x.features,
	}
	if outlook.Hold && outlook.Held != p.Piece {
		e.pieces = fmt.Sprintf("%v or %v", p.Piece, outlook.Held)
	}
	for _, m := range rules.LegalMoves(state) {
		e.Moves = append(e.Moves, x.describe(rules, m))
	}
	if critic := x.player.Critic; critic != nil {
		for _, m := range x.player.Shortlist(&p.Board, p.Piece) {
			listed := e.find(m)
			listed.Risk = new(critic.Risk(&m))
			e.Shortlist = append(e.Shortlist, *listed)
		}
	}
	sequence := x.player.Search(rules, state)
	if len(sequence) > 0 {
		e.Best = e.find(sequence[0])
	}
	if p.Preview > 0 {
		e.Plan = x.plan(p, sequence)
	}
	return e, nil
}

// plan returns the steps of a sequence that was found for a position.
func (x *Explainer) plan(p Position, sequence []board.Move) (steps []Step) {
	dealt := append([]board.Piece{p.Piece}, p.Next[:]...)
	isEmpty := p.EmptyHold
	for i, m := range sequence {
		step := x.stepOf(&m)
		if isEmpty {
			// The search took the next piece as held. In the real game, hold is what passes over the dealt one.
			step.Hold = m.Piece != dealt[i]
			isEmpty = !step.Hold
		}
		steps = append(steps, step)
	}
	return steps
}

// find returns the entry of Moves for a legal move.
func (e *Explanation) find(m board.Move) *Move {
	i := slices.IndexFunc(e.Moves, func(listed Move) bool { return listed.is(m) })
	return &e.Moves[i]
}

func (m *Move) is(other board.Move) bool {
	return m.move.Piece == other.Piece && m.move.Landing() == other.Landing()
}

// describe computes a move's features, and their shares of its value.
func (x *Explainer) describe(rules board.Rules, move board.Move) Move {
	// Weights near the largest float would make the sum overflow, and JSON has no infinity.
	const largestShare = math.MaxFloat64 / 128
	m := Move{
		Step:     x.stepOf(&move),
		Cells:    move.Cells(),
		Keys:     rules.Keys(&move),
		Shape:    move.Shape.Rows(),
		After:    move.After.Rows(),
		Features: weights.Vector{},
		move:     move,
		shares:   x.policy.Shares(&move),
		rating:   x.player.Rate(&move),
	}
	if rules.Movement.HasSpins() {
		m.Spin = move.Spin.String()
	}
	if rules.Movement.HasSpins() || rules.IsVersus() {
		m.Attack = &Attack{Rows: move.Attack, Combo: move.Streak.Combo, BackToBack: move.Streak.BackToBack}
	}
	view := x.policy.Timing.View(&move)
	for _, f := range x.features {
		m.Features[f.Name] = f.Value(view)
		share := min(max(m.shares[f.Name], -largestShare), largestShare)
		m.shares[f.Name] = share
		m.Rating += share
	}
	return m
}
