// Package tune is the tuning loop: it asks an optimiser for candidates, has a
// simulator score them, and keeps a champion. Its path depends on the settings
// alone; limits decide only where on that path a run stops.
package tune

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"stackwright/board"
	"stackwright/features"
	"stackwright/ga"
	"stackwright/weights"
)

// Settings are all that a run's path depends on.
type Settings struct {
	Name       string       `json:"name"` // of the tuned policy
	Rules      board.Rules  `json:"rules"`
	Algorithm  ga.Algorithm `json:"algo"`
	Features   []string     `json:"features"`
	Seed       uint64       `json:"seed"`
	Population int          `json:"population"`
	// SwitchHeight, if not 0, tunes a second vector for stacks at least that tall.
	SwitchHeight int `json:"switch_height,omitempty"`
	// Start, if set, is the policy that the search begins from.
	Start *weights.Policy `json:"start,omitempty"`
}

// Dimensions returns the number of weights being tuned.
func (s *Settings) Dimensions() int {
	if s.SwitchHeight > 0 {
		return 2 * len(s.Features)
	}
	return len(s.Features)
}

// Check returns an error that names the first setting out of range.
func (s *Settings) Check() error {
	if err := errors.Join(s.Rules.Check(), s.Algorithm.Check()); err != nil {
		return err
	}
	switch {
	case len(s.Name) > 200 || !utf8.ValidString(s.Name):
		return errors.New("name must be text of at most 200 bytes")
	case s.Population < ga.MinPopulation || s.Population > ga.MaxPopulation:
		return fmt.Errorf("population must be %d to %d, not %d", ga.MinPopulation, ga.MaxPopulation, s.Population)
	case s.SwitchHeight < 0 || s.SwitchHeight > s.Rules.Height:
		return fmt.Errorf("switch-height must be 1 to the board's height, %d, not %d", s.Rules.Height, s.SwitchHeight)
	case len(s.Features) == 0 || slices.ContainsFunc(s.Features, func(name string) bool { return features.ByName(name) == nil }):
		return fmt.Errorf("features %q are not all known to this release", s.Features)
	case s.Start == nil:
		return nil
	case s.Start.High != nil && s.SwitchHeight == 0:
		return errors.New("the starting weights have two vectors, so switch-height must be set")
	}
	player, err := s.Start.Player()
	if err != nil {
		return fmt.Errorf("the starting weights: %w", err)
	}
	missing := slices.DeleteFunc(features.Names(player.Features), func(name string) bool { return slices.Contains(s.Features, name) })
	if len(missing) > 0 {
		return fmt.Errorf("the starting weights use %s: add that to --features", strings.Join(missing, ","))
	}
	return nil
}

// exact reports whether training plays every order of the first bag, which
// leaves next to no noise.
func (s *Settings) exact() bool {
	return s.Rules.Objective == board.Judge && s.Rules.Randomizer == board.Bag
}

// endless reports whether games last until the bot dies. Only then do short
// boards and splitting stand in for the real games.
func (s *Settings) endless() bool {
	return s.Rules.Objective == board.Survival && s.Rules.MaxPieces == 0
}

// Purpose keeps the seeds of different uses apart.
type Purpose uint64

// The purposes.
const (
	training Purpose = iota + 1
	validation
	finalTest
	searching
	// Evaluation is for scores that a user asks for, outside any tuning.
	Evaluation
)

// Seed returns the seed for a purpose and a path, from the user's seed.
func (p Purpose) Seed(seed uint64, path ...uint64) board.Seed {
	return board.Seed(seed).Derive(uint64(p)).Derive(path...)
}
