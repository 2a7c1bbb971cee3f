package tune

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"stackwright/board"
	"stackwright/features"
	"stackwright/ga"
	"stackwright/internal/config"
	"stackwright/sim"
	"stackwright/tuner/search"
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
	SwitchHeight int               `json:"switch_height,omitempty"`
	Beam         weights.Beam      `json:"beam,omitempty"`
	Timing       weights.Timing    `json:"measure,omitempty"`
	Formulas     features.Formulas `json:"formulas,omitempty"`
	// Scales holds those of the features that are not in the usual sets; see scale.go.
	Scales map[string]float64 `json:"reach,omitempty"`
	// Whitening mixes the scaled weights into genes.
	Whitening Whitening `json:"whitening,omitempty"`
	search.Steering
	// Start, if set, is the policy that the search begins from.
	Start *weights.Policy `json:"start,omitempty"`
}

// HighPrefix begins the name of a weight of the second vector.
const HighPrefix = weights.HighPrefix

// Dimensions returns the number of weights being tuned.
func (s *Settings) Dimensions() int {
	if s.SwitchHeight > 0 {
		return 2 * len(s.Features)
	}
	return len(s.Features)
}

// weightNames returns the names of the weights being tuned, one vector after the other.
func (s *Settings) weightNames() []string {
	names := slices.Clone(s.Features)
	if s.SwitchHeight > 0 {
		for _, name := range s.Features {
			names = append(names, HighPrefix+name)
		}
	}
	return names
}

// featureOf returns the feature of weight i, in the order of weightNames.
func (s *Settings) featureOf(i int) string { return s.Features[i%len(s.Features)] }

func (s *Settings) moveCost() int64 { return sim.MoveCost(s.Rules, &weights.Player{Beam: s.Beam}) }

// climbs reports whether deaths on the real board may be too rare to rank
// anything. Then the champion too is scored on the training board.
func (s *Settings) climbs() bool {
	// Under this much garbage even a bot that searches dies often enough to be ranked on the real board.
	const steadyGarbage = 0.1
	return s.Rules.Endless() && s.Rules.Searches() && s.Rules.Garbage < steadyGarbage
}

// Check returns an error that names the first setting out of range.
func (s *Settings) Check() error {
	err := errors.Join(
		s.Rules.Check(),
		config.CheckName(s.Name),
		s.Algorithm.Check(),
		s.Beam.Check(s.Rules.Preview, s.Rules.Hold),
		s.Timing.Check(),
	)
	if err != nil {
		return err
	}
	isUnknown := func(name string) bool { return features.ByName(name) == nil && !s.Formulas.Has(name) }
	switch {
	case s.Population < ga.MinPopulation || s.Population > ga.MaxPopulation:
		return fmt.Errorf("population must be %d to %d, not %d", ga.MinPopulation, ga.MaxPopulation, s.Population)
	case s.SwitchHeight < 0 || s.SwitchHeight > s.Rules.Height:
		return fmt.Errorf("switch-height must be 1 to the board's height, %d, not %d", s.Rules.Height, s.SwitchHeight)
	case len(s.Features) == 0 || slices.ContainsFunc(s.Features, isUnknown):
		return fmt.Errorf("features %q are not all known to this release", s.Features)
	case !s.Whitening.fits(len(s.Features)):
		return errors.New("the whitening does not fit the features")
	case s.Start != nil && len(s.Start.Vectors()) > 1 && s.SwitchHeight == 0:
		return errors.New("the starting weights have two vectors, so switch-height must be set")
	}
	if err := s.Steering.Check(s.weightNames()); err != nil {
		return err
	}
	return s.checkStart()
}

// checkStart returns an error unless the start, if there is one, can be played and needs only the features being tuned.
func (s *Settings) checkStart() error {
	if s.Start == nil {
		return nil
	}
	player, err := s.Start.Rounded().Player()
	if err != nil {
		return fmt.Errorf("the starting weights: %w", err)
	}
	var missing []string
	for _, name := range features.Names(player.Features) {
		if !slices.Contains(s.Features, name) {
			missing = append(missing, name)
		}
	}
	if missing != nil {
		return fmt.Errorf("the starting weights use %s: add that to --features", strings.Join(missing, ","))
	}
	return nil
}
