package tune

import (
	"cmp"
	"maps"
	"slices"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/ga"
	"stackwright/internal/config"
	"stackwright/weights"
)

// NewSettings returns the settings that a Config asks for under some rules. The Config's Start and Formulas
// must have been read from any files that it names. earlier is the run that the start is from, or nil.
func NewSettings(c config.Config, rules board.Rules, earlier *config.Config) (Settings, error) {
	s := Settings{
		Name:         c.NameOrDefault(),
		Rules:        rules,
		Algorithm:    config.Or(c.Search.Algorithm, config.DefaultAlgorithm),
		Seed:         config.Or(c.Seed, config.DefaultSeed),
		SwitchHeight: c.Policy.SwitchHeight,
		Formulas:     c.Formulas,
		Steering:     c.Steering,
	}
	if c.Start != nil {
		s.adoptStart(*c.Start)
	}
	s.Beam = config.Or(c.Policy.Beam, s.Beam)
	s.Timing = config.Or(c.Policy.Timing, s.Timing)

	usualFeatures := s.defaultFeatures()
	if earlier != nil {
		usualFeatures = earlier.Search.Features
	}
	if err := s.chooseFeatures(c.Search.Features, usualFeatures); err != nil {
		return Settings{}, err
	}
	if earlier != nil {
		s.Inherit(earlier.Steering, s.weightNames())
	}
	s.Population = cmp.Or(c.Search.Population, s.defaultPopulation())

	if err := s.Check(); err != nil {
		return Settings{}, err
	}
	if err := s.findScales(); err != nil {
		return Settings{}, err
	}
	if err := s.findWhitening(); err != nil {
		return Settings{}, err
	}
	return s, s.checkResolution()
}

// defaultPopulation returns the objective's, or else one that suits the number of weights.
func (s *Settings) defaultPopulation() int {
	return cmp.Or(objective.Of(s.Rules.Objective).DefaultPopulation, ga.DefaultPopulation(s.Dimensions()))
}

// adoptStart sets the start, and moves its way of playing into the settings, so that they alone say it.
func (s *Settings) adoptStart(start weights.Policy) {
	s.SwitchHeight = cmp.Or(s.SwitchHeight, start.SwitchHeight)
	if start.Beam != weights.DefaultBeam {
		s.Beam = start.Beam
	}
	if start.Timing != weights.After {
		s.Timing = start.Timing
	}
	if len(start.Formulas) > 0 {
		merged := maps.Clone(start.Formulas)
		maps.Copy(merged, s.Formulas) // those given win
		s.Formulas = merged
	}
	start.Beam = 0
	start.Timing = ""
	start.Formulas = s.Formulas
	s.Start = &start
}

// config returns the Config that gives these settings.
func (s *Settings) config() config.Config {
	// Every formula is tuned unless it is left out, so the list must name those that are.
	list := slices.Clone(s.Features)
	for _, name := range slices.Sorted(maps.Keys(s.Formulas)) {
		if s.Formulas.Has(name) && !slices.Contains(s.Features, name) {
			list = append(list, "-"+name)
		}
	}
	return config.Config{
		Command:  config.Tune,
		Name:     new(s.Name),
		Seed:     new(s.Seed),
		Start:    s.Start,
		Formulas: s.Formulas,
		Rules:    config.RulesOf(s.Rules),
		Policy:   config.Policy{Beam: new(s.Beam), Timing: new(s.Timing), SwitchHeight: s.SwitchHeight},
		Search:   config.Search{Algorithm: new(s.Algorithm), Population: s.Population, Features: list},
		Steering: s.Steering,
	}
}
