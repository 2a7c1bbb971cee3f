package tune

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/features"
)

// defaultFeatures returns the words for the features that suit the rules.
func (s *Settings) defaultFeatures() []string {
	if s.Rules.Objective == board.Score && s.Rules.Movement == board.NESMoves {
		return []string{"nes"}
	}
	return []string{objective.Of(s.Rules.Objective).Features}
}

// chooseFeatures sets Features from the words that the user gave, or if those are nil from the usual ones.
// The built-in features come first, and then every formula. Words such as -holes leave some out.
func (s *Settings) chooseFeatures(given, usual []string) error {
	formulas, err := s.Formulas.Features()
	if err != nil {
		return err
	}
	words := given
	if words == nil {
		words = usual
	}
	wanted, excluded, err := s.splitExclusions(words)
	if err != nil {
		return err
	}
	// A list that the user chose is taken at its word. Any other grows to hold what the run needs.
	isChosen := given != nil
	if wanted == nil && excluded != nil {
		wanted = s.defaultFeatures()
		isChosen = false
	}

	builtIn, err := s.parseBuiltIn(wanted)
	if err != nil {
		return err
	}
	steered, err := s.spellOutSteering()
	if err != nil {
		return err
	}
	// Even a chosen list grows by the bag's features, so that "--features first-row --from judge" works.
	bag, _ := features.Parse("bag") // a set that exists
	for _, f := range slices.Concat(steered, s.neededFeatures()) {
		mayJoin := !isChosen || slices.Contains(bag, f)
		if mayJoin && !slices.Contains(builtIn, f) {
			builtIn = append(builtIn, f)
		}
	}

	// A formula replaces the built-in feature of its name.
	names := slices.DeleteFunc(features.Names(builtIn), s.Formulas.Has)
	s.Features = append(names, features.Names(formulas)...)
	return s.exclude(excluded)
}

// splitExclusions returns the words that ask for features, and the names that words such as -holes leave out.
func (s *Settings) splitExclusions(words []string) (wanted, excluded []string, err error) {
	for _, word := range words {
		name, isExclusion := features.Exclusion(word)
		switch {
		case !isExclusion:
			wanted = append(wanted, strings.TrimSpace(word))
		case s.Formulas.Has(name):
			excluded = append(excluded, name)
		default:
			list, err := features.Parse(name)
			if err != nil {
				return nil, nil, err
			}
			excluded = append(excluded, features.Names(list)...)
		}
	}
	return wanted, excluded, nil
}

// parseBuiltIn returns the features that the words stand for, but for those that name formulas.
func (s *Settings) parseBuiltIn(words []string) ([]*features.Feature, error) {
	words = slices.DeleteFunc(slices.Clone(words), s.Formulas.Has)
	if len(words) == 0 {
		return nil, nil
	}
	return features.Parse(strings.Join(words, ","))
}

// neededFeatures returns those that the rules or the start call for.
func (s *Settings) neededFeatures() []*features.Feature {
	var needed []*features.Feature
	if s.Rules.TopOut == board.Spawn {
		needed, _ = features.Parse("spawn") // a set that exists
	}
	if s.Start != nil {
		needed = slices.Concat(needed, s.Start.Features())
	}
	return needed
}

// exclude leaves features out of the search, and out of the weights that it starts from.
func (s *Settings) exclude(names []string) error {
	s.Features = slices.DeleteFunc(s.Features, func(name string) bool { return slices.Contains(names, name) })
	if len(s.Features) == 0 {
		return errors.New("--features leaves no feature to tune")
	}
	if s.Start == nil {
		return nil
	}
	// The start's maps may be shared with the other runs of a sweep.
	start := *s.Start
	start.Weights = maps.Clone(start.Weights)
	start.High = maps.Clone(start.High)
	for _, name := range names {
		delete(start.Weights, name)
		delete(start.High, name)
	}
	s.Start = &start
	return nil
}
