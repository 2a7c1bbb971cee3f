package weights

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"stackwright/board"
	"stackwright/features"
	"stackwright/weights/network"
)

// Critic is a small neural network that picks among the four moves that a policy's weights
// like best. It is for boards of one height and straight drops, with no preview, hold or garbage.
type Critic struct {
	net *network.Network
	// stored is worked out once, since most of the critics of a training are never saved.
	stored func() storedCritic
}

var errEmptyCritic = errors.New("the critic is empty")

// storedCritic is a critic as a weight file holds it.
type storedCritic struct {
	Height  int    `json:"height"`
	SHA256  string `json:"sha256"` // of the network's bytes
	Network []byte `json:"network"`
}

// NewCritic is for Stackwright's own packages. The network must not change afterwards.
func NewCritic(net *network.Network) *Critic {
	store := func() storedCritic {
		data := net.Encode()
		return storedCritic{Height: net.Height, SHA256: network.Hash(data), Network: data}
	}
	return &Critic{net: net, stored: sync.OnceValue(store)}
}

// Network returns what the simulator and baked bots run, or nil for a nil critic.
func (c *Critic) Network() *network.Network {
	if c == nil {
		return nil
	}
	return c.net
}

// Check returns an error unless the critic can play under the rules. A nil one always can.
func (c *Critic) Check(rules board.Rules) error {
	const instead = `or play by its weights alone, with "critic" taken out of the file`
	switch {
	case c == nil:
		return nil
	case c.net == nil:
		return errEmptyCritic
	case rules.Preview > 0:
		return errors.New("a critic cannot play with a preview: leave that out, " + instead)
	case rules.Hold:
		return errors.New("a critic cannot play with hold: leave that out, " + instead)
	case rules.Movement != board.StraightDrop:
		return fmt.Errorf("a critic cannot play with moves %s: leave that out, %s", rules.Movement, instead)
	case rules.Garbage > 0:
		return errors.New("a critic cannot play with garbage: leave that out, " + instead)
	case rules.IsVersus():
		return fmt.Errorf("a critic cannot play for the objective %s: choose another, %s", rules.Objective, instead)
	case rules.Height != c.net.Height:
		return fmt.Errorf("the critic is for a height of %d, not %d: "+
			"use that height, train another with evolve critic, %s", c.net.Height, rules.Height, instead)
	}
	return nil
}

// Risk returns its estimate for the board after a move: the natural logarithm of the discounted
// chance of dying from there. The board must be of the critic's height.
func (c *Critic) Risk(m *board.Move) float64 {
	var in network.Inputs
	for i, name := range network.FeatureNames {
		in.Features[i] = int16(features.ByName(name).Raw(m))
	}
	in.SetPatterns(m.After.Cols, uint8(m.After.Dealt))
	return c.net.Risk(&in).Log()
}

// MarshalJSON writes the critic as a weight file holds it.
func (c *Critic) MarshalJSON() ([]byte, error) {
	if c.net == nil {
		return nil, errEmptyCritic
	}
	return json.Marshal(c.stored())
}

// UnmarshalJSON reads what MarshalJSON wrote, and refuses a critic that is cut, altered or too large.
func (c *Critic) UnmarshalJSON(data []byte) error {
	var s storedCritic
	if err := json.Unmarshal(data, &s); err != nil {
		return fmt.Errorf("the critic is cut short or altered: %w", err)
	}
	net, err := network.Decode(s.Network, s.SHA256)
	if err == nil && net.Height != s.Height {
		err = fmt.Errorf("it has been altered: it says height %d, but its network is for %d", s.Height, net.Height)
	}
	if err != nil {
		return fmt.Errorf("the critic cannot be used: %w", err)
	}
	*c = *NewCritic(net)
	return nil
}
