package weights

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"stackwright/features"
)

// This file takes a policy to the parameters of a user's own game, and back. Such a game passes its parameters to
// a library that was baked from the policy, their Base, and which keeps all else that the policy has.

// HighPrefix begins the name of a weight of the second vector, where both vectors are in one list.
const HighPrefix = "high_"

// Params returns all the policy's weights as parameters, under the names by which a library takes them.
func (p *Policy) Params() (Vector, error) {
	params := maps.Clone(p.Weights)
	for _, feature := range p.High.Names() {
		name := HighPrefix + feature
		if params.has(name) {
			return nil, errors.New("two of the weights would be named " + name)
		}
		params[name] = p.High[feature]
	}
	return params, nil
}

// Applied returns the policy that parameters stand for: their Base, with each parameter in place of its weight.
// It has no score, since theirs was not made under its rules. A parameter that names no feature is among its
// Weights too, so that Check refuses it. A policy with no Base is returned as it is.
func (p *Policy) Applied() *Policy {
	if p.Base == nil {
		return p
	}
	applied := *p.Base
	applied.Name = p.Name
	applied.Origin = p.Origin
	applied.Score = nil
	applied.isApplied = true
	applied.Weights = maps.Clone(p.Base.Weights)
	applied.High = maps.Clone(p.Base.High)
	for name, value := range p.Weights {
		if feature, isHigh := p.Base.highFeature(name); isHigh {
			applied.High[feature] = value
		} else {
			applied.Weights[name] = value
		}
	}
	return &applied
}

// TunedInOwnGame reports whether the weights are the parameters of a user's own game, or were Applied from such.
func (p *Policy) TunedInOwnGame() bool { return p.OwnGame || p.isApplied }

// highFeature returns the feature whose weight in the second vector a parameter is, if it is such a weight.
// A feature's own name may begin with the prefix, as high_ledges does. As in a library, that meaning comes first.
func (p *Policy) highFeature(param string) (feature string, isHigh bool) {
	feature, hasPrefix := strings.CutPrefix(param, HighPrefix)
	isNamed := slices.ContainsFunc(p.Vectors(), func(v Vector) bool { return v.has(param) })
	isFeature := features.ByName(feature) != nil || p.Formulas.Has(feature)
	return feature, p.High != nil && hasPrefix && !isNamed && isFeature
}

var errBaseOfParams = errors.New("a base must be a policy of features, and not the parameters of a game")

// checkBase returns an error unless the Base, if there is one, is a sound policy for our game.
func (p *Policy) checkBase() error {
	if p.Base == nil {
		return nil
	}
	if p.Base.OwnGame {
		return errBaseOfParams
	}
	if err := p.Base.Check(); err != nil {
		return fmt.Errorf("its base: %w", err)
	}
	return nil
}
