package tune

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"stackwright/features"
)

// steeredWeight is what a name in --fix or --range stands for.
type steeredWeight struct {
	feature  string
	onlyHigh bool // it is of the second vector alone
}

// spellOutSteering gives the steering the names of weightNames, in place of any other spelling.
// It returns the built-in features that are steered.
func (s *Settings) spellOutSteering() (builtIn []*features.Feature, err error) {
	meanings := map[string]steeredWeight{}
	for _, name := range s.Names() {
		weight, err := s.lookUpSteered(name)
		if err != nil {
			return nil, err
		}
		meanings[name] = weight
		if !s.Formulas.Has(weight.feature) {
			builtIn = append(builtIn, features.ByName(weight.feature))
		}
	}
	hasTwoVectors := s.SwitchHeight > 0
	s.Fix, err = spelledOut(s.Fix, meanings, hasTwoVectors)
	if err != nil {
		return nil, err
	}
	ranges, err := spelledOut(s.Ranges(), meanings, hasTwoVectors)
	s.SetRanges(ranges)
	return builtIn, err
}

func (s *Settings) lookUpSteered(name string) (steeredWeight, error) {
	if s.Formulas.Has(name) {
		return steeredWeight{feature: name}, nil
	}
	f, err := features.Lookup(name)
	if err == nil {
		return steeredWeight{feature: f.Name}, nil
	}
	rest, hasPrefix := strings.CutPrefix(name, HighPrefix)
	if !hasPrefix || s.SwitchHeight == 0 {
		return steeredWeight{}, fmt.Errorf("--fix or --range: %w", err)
	}
	weight, err := s.lookUpSteered(rest)
	weight.onlyHigh = true
	return weight, err
}

// spelledOut returns the values of --fix or --range by the names of weightNames. One for a
// feature holds in both vectors, unless the second has its own, in either flag.
func spelledOut[T any](
	given map[string]T, meanings map[string]steeredWeight, hasTwoVectors bool,
) (map[string]T, error) {
	allSteered := slices.Collect(maps.Values(meanings))
	values := map[string]T{}
	for _, spelling := range slices.Sorted(maps.Keys(given)) {
		weight := meanings[spelling]
		name := weight.feature
		if weight.onlyHigh {
			name = HighPrefix + name
		}
		if _, twice := values[name]; twice {
			return nil, fmt.Errorf("--fix or --range gives %s twice", name)
		}
		values[name] = given[spelling]

		highHasItsOwn := slices.Contains(allSteered, steeredWeight{feature: weight.feature, onlyHigh: true})
		if hasTwoVectors && !highHasItsOwn {
			values[HighPrefix+name] = given[spelling]
		}
	}
	return values, nil
}
