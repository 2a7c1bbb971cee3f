// Package weights holds a policy, which is what a weight file says, and its integer form, the Player, which
// chooses moves. It reads and writes our own file format, and has the policies that come with Stackwright.
package weights

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"stackwright/board"
	"stackwright/features"
)

// Policy is the content of a weight file. It plays the move whose weighted features sum highest.
type Policy struct {
	Name    string `json:"name,omitempty" toml:"-"`
	Weights Vector `json:"weights" toml:"weights"`
	// High, if set, replaces Weights while the stack is SwitchHeight or taller.
	High         Vector            `json:"high_weights,omitempty" toml:"high_weights,omitempty"`
	SwitchHeight int               `json:"switch_height,omitempty" toml:"switch_height,omitempty"`
	Beam         Beam              `json:"beam,omitempty" toml:"-"`
	Timing       Timing            `json:"measure,omitempty" toml:"-"`
	Formulas     features.Formulas `json:"formulas,omitempty" toml:"-"`
	// OwnGame says that Weights are the parameters of a user's own game, whose names need not be those of features.
	OwnGame bool `json:"own_game,omitempty" toml:"-"`
	// Integers are those of its parameters that take whole values alone.
	Integers []string `json:"integers,omitempty" toml:"-"`
	// Minimize says that a lower score is better in that game.
	Minimize bool `json:"minimize,omitempty" toml:"-"`

	Rules  *board.Rules `json:"rules,omitempty" toml:"-"` // the game that the weights and their Score are for
	Score  *Score       `json:"score,omitempty" toml:"-"`
	Origin string       `json:"origin,omitempty" toml:"-"` // who or what made the weights

	// Critic, if not nil, picks among the moves that the weights like best. It comes late in a file, being long.
	Critic *Critic `json:"critic,omitempty" toml:"-"`
	// Base, if not nil, is the policy whose weights the parameters of a user's own game replace. See Applied.
	Base *Policy `json:"base,omitempty" toml:"-"`

	isApplied bool // Applied made it
}

// Vectors returns the policy's one or two vectors, that for low stacks first.
func (p *Policy) Vectors() []Vector {
	if p.High == nil {
		return []Vector{p.Weights}
	}
	return []Vector{p.Weights, p.High}
}

// Features returns the features that the policy names: built-in ones in the order of the table, and then its formulas.
func (p *Policy) Features() []*features.Feature {
	all, _ := p.Formulas.All() // Check reports a mistake in them
	return slices.DeleteFunc(all, func(f *features.Feature) bool {
		return !p.Weights.has(f.Name) && !p.High.has(f.Name)
	})
}

// HasDefaultSearch reports whether the beam and the timing of features are both the default.
func (p *Policy) HasDefaultSearch() bool {
	return p.Beam.Width() == DefaultBeam.Width() && p.Timing != Before
}

// Bare returns what decides the policy's play, without what only describes it.
func (p *Policy) Bare() *Policy {
	bare := p.WithOrigin("")
	bare.Name = ""
	bare.Rules = nil
	bare.Score = nil
	bare.isApplied = false
	return bare
}

// WithOrigin returns a copy that has another origin, and plays the same.
// Weights that evolve tuned are Rounded, since only their origin let them play as they were.
func (p *Policy) WithOrigin(origin string) *Policy {
	result := new(*p)
	if p.TunedAsRounded() {
		result = p.Rounded()
	}
	result.Origin = origin
	return result
}

// Check returns an error unless the policy is well formed, for our game or the user's own.
func (p *Policy) Check() error {
	if p.OwnGame {
		return p.checkOwnGame()
	}
	if p.Minimize || len(p.Integers) > 0 {
		return errors.New("minimize and integers are for the parameters of your own game, which have own_game too")
	}
	if p.Base != nil {
		return errors.New("a base is for the parameters of your own game, and not for our simulator's weights")
	}
	if _, err := p.Formulas.Features(); err != nil {
		return err
	}
	if err := p.Weights.check(p.Formulas); err != nil {
		return err
	}
	// The rules are not known yet, so the beam is checked for a game with no preview and no hold.
	if err := p.Beam.Check(0, false); err != nil {
		return err
	}
	if err := p.Timing.Check(); err != nil {
		return err
	}
	return p.checkHigh()
}

// checkHigh checks the second vector and its switch height, which come together or not at all.
func (p *Policy) checkHigh() error {
	if p.High == nil && p.SwitchHeight == 0 {
		return nil
	}
	if p.SwitchHeight < 1 || p.SwitchHeight > board.MaxHeight {
		return fmt.Errorf("with high_weights, switch_height must be 1 to %d, not %d", board.MaxHeight, p.SwitchHeight)
	}
	if err := p.High.check(p.Formulas); err != nil {
		return fmt.Errorf("high_weights: %w", err)
	}
	return nil
}

// Player returns the policy in the form that chooses moves. It refuses what CheckRounding does.
func (p *Policy) Player() (*Player, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	if p.OwnGame {
		// Such parameters play in our game too, if each has a feature's name.
		p = p.Applied()
		if err := p.Weights.check(p.Formulas); err != nil {
			return nil, fmt.Errorf("these are the parameters of your own game, and ours cannot play them (%w): "+
				"score them in your game with play eval --weights W -- COMMAND, "+
				"or match them to features with evolve import --rename or --skip", err)
		}
		if err := p.checkHigh(); err != nil {
			return nil, err
		}
	}
	if err := p.CheckRounding(); err != nil {
		return nil, err
	}
	weighted := slices.DeleteFunc(p.Features(), func(f *features.Feature) bool {
		return p.Weights[f.Name] == 0 && p.High[f.Name] == 0
	})
	player := &Player{
		Features:     weighted,
		SwitchHeight: p.SwitchHeight,
		Beam:         p.Beam,
		Timing:       p.Timing,
		Formulas:     p.Formulas,
		Critic:       p.Critic,
	}
	player.Low, _ = quantize(weighted, p.Weights)
	if p.High != nil {
		player.High, _ = quantize(weighted, p.High)
	}
	return player, nil
}

// Shares returns each feature's part of a move's value, as the Player rounds it, in the units of the policy's
// weights. The parts are exact, and are infinite only if the weights are near the largest float64.
func (p *Policy) Shares(m *board.Move) Vector {
	p = p.Applied()
	vector := p.Weights
	if p.High != nil && m.Before.Stack() >= p.SwitchHeight {
		vector = p.High
	}
	list := p.Features()
	integers, scale := quantize(list, vector)
	shares := Vector{}
	for i, f := range list {
		if !vector.has(f.Name) {
			continue
		}
		share := int(integers[i]) * f.Raw(p.Timing.View(m))
		shares[f.Name] = math.Ldexp(float64(share), -scale)
	}
	return shares
}
