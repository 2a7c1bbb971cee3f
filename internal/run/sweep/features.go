package sweep

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"stackwright/features"
	"stackwright/internal/config"
)

// This file lets a sweep compare runs with and without a feature: --vary feature.holes=with,without.

const (
	// featurePrefix begins the Flag of such an axis. The name of a feature, a set or a formula follows.
	featurePrefix = "feature."
	with, without = "with", "without"
	// noFormulas is the value of --vary formulas that stands for no file.
	noFormulas = "none"
)

func isWithOrWithout(value string) bool { return value == with || value == without }

func checkFeatureAxis(axis Axis, given config.Config) error {
	if given.HasProgram {
		return errors.New("your own game has parameters, not features: vary them with --vary params or --vary fix")
	}
	name := strings.TrimPrefix(axis.Flag, featurePrefix)
	_, isExclusion := features.Exclusion(name)
	isOther := func(value string) bool { return !isWithOrWithout(value) }
	if name == "" || isExclusion || strings.Contains(name, ",") || slices.ContainsFunc(axis.Values, isOther) {
		return fmt.Errorf("a feature is varied as in --vary %sholes=with,without, not as in %.60q",
			featurePrefix, axis.Flag+"="+strings.Join(axis.Values, ","))
	}
	return nil
}

// Resolver returns the Config that a run stores for the given one: it names every feature, and no file.
type Resolver func(config.Config) (config.Config, error)

// switchFeatures returns c with the features that a setting adds, and without those that it leaves out.
// The rest are those that c alone would tune, which may follow from its objective or from its start.
func (p *Plan) switchFeatures(s Setting, c config.Config, resolve Resolver) (config.Config, error) {
	var added, leftOut []string
	for flag, value := range p.valuesOf(s) {
		name, isFeature := strings.CutPrefix(flag, featurePrefix)
		switch {
		case isFeature && value == with:
			added = append(added, name)
		case isFeature:
			leftOut = append(leftOut, "-"+name)
		}
	}
	if added == nil && leftOut == nil {
		return c, nil
	}

	resolved, err := resolve(c)
	if err != nil {
		return c, err
	}
	list := slices.Clone(resolved.Search.Features)
	for _, name := range added {
		// The list names a formula that is not tuned as -name.
		list = slices.DeleteFunc(list, func(word string) bool { return word == "-"+name })
		if !slices.Contains(list, name) { // one that is there keeps its place, so that the run is the usual one
			list = append(list, name)
		}
	}
	resolved.Search.Features = slices.Concat(list, leftOut)
	resolved.Search.Population = c.Search.Population // whose default follows the number of features
	resolved.Limits = c.Limits
	return resolved, nil
}
