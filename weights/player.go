package weights

import (
	"cmp"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/words"
)

// Vector maps the names of features to their weights.
type Vector map[string]float64

// Player is a policy in whole numbers, the form that chooses moves. Every
// kernel and every baked bot plays the same moves from it.
type Player struct {
	Features []*features.Feature
	// Low has a weight for each feature's raw value. If High is not empty, it
	// takes over while the stack is SwitchHeight or taller.
	Low, High    []int16
	SwitchHeight int
	Beam         Beam
	Timing       Timing
	// Formulas define those of Features that are a user's, so that they can travel to other machines.
	Formulas features.Formulas
	// Critic, if not nil, picks among the Shortlist. Where Check refuses the rules, the simulator does too,
	// and the methods that return no error go by the weights alone.
	Critic *Critic
}

// Check returns an error unless the player's search and critic can play under the rules.
func (p *Player) Check(rules board.Rules) error {
	if err := p.Critic.Check(rules); err != nil {
		return err
	}
	return p.Beam.Check(rules.Preview, rules.Hold)
}

// VectorFor returns the weights that play on a stack of that height.
func (p *Player) VectorFor(stack int) []int16 {
	if len(p.High) > 0 && stack >= p.SwitchHeight {
		return p.High
	}
	return p.Low
}

// LongestSequence returns the most moves whose ratings a search can add up in 32 bits.
// That is enough for the longest preview, and mostly far more.
func (p *Player) LongestSequence() int {
	longest := longestSequence(p.Features, p.Low)
	if len(p.High) > 0 {
		longest = min(longest, longestSequence(p.Features, p.High))
	}
	return longest
}

// Rate returns a move's rating: the weighted sum of its features.
func (p *Player) Rate(m *board.Move) int {
	ofMove, ofBoard := p.weigh(m, p.VectorFor(m.Before.Stack()))
	return ofMove + ofBoard
}

// weigh returns a move's rating in two parts: that of the features of the move itself, such as the rows that it
// clears, and that of the features of the board that it leaves.
func (p *Player) weigh(m *board.Move, vector []int16) (ofMove, ofBoard int) {
	seen := p.Timing.View(m)
	for i, f := range p.Features {
		share := int(vector[i]) * f.Raw(seen)
		if f.OfMove() {
			ofMove += share
		} else {
			ofBoard += share
		}
	}
	return ofMove, ofBoard
}

// Timing says when the features of a board are computed. The empty one is After.
type Timing string

// The timings.
const (
	After  Timing = "after"  // full rows are cleared
	Before Timing = "before" // the piece is locked, and full rows are still there
)

// Check returns an error unless it is a known timing.
func (when Timing) Check() error {
	return words.OneOf("measure", string(cmp.Or(when, After)), []string{string(After), string(Before)})
}

// View returns a move as the features see it.
func (when Timing) View(m *board.Move) *board.Move {
	if when == Before {
		return m.Locked()
	}
	return m
}
