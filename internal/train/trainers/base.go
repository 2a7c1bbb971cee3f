package trainers

import (
	"maps"
	"slices"
	"strings"

	"stackwright/internal/convert"
	"stackwright/weights"
)

// This file makes a policy of ours the start of a tuning in a user's game, whose library was baked from it.

// findForOwnGame loads weights for a user's own game. params are the names that the user gave, or nil.
// minimize says that the best of a table of trials has the lowest score.
func findForOwnGame(spec string, params []string, minimize bool) (convert.Found, error) {
	options := convert.Options{Features: params, Params: params, AnyParams: params == nil, Minimize: minimize}
	found, err := convert.Find(spec, options)
	if err == nil && found.Rules == nil {
		return found, nil
	}
	// A file that has more than numbers, as an export does, is read as it is for a bake.
	whole, errWhole := convert.Find(spec, convert.Options{})
	if errWhole != nil || whole.TunedInOwnGame() {
		return found, err
	}
	hasMore := whole.Rules != nil || whole.High != nil || len(whole.Formulas) > 0 || !whole.HasDefaultSearch()
	if !hasMore || err == nil && !maps.Equal(whole.Weights, found.Weights) {
		return found, err
	}
	return whole, nil
}

// baseOf returns the policy that a library baked from the weights plays by, or nil if they are mere numbers.
func baseOf(p *weights.Policy) *weights.Policy {
	if p.OwnGame && p.Base == nil {
		return nil
	}
	base := *p.Applied()
	if base.Check() != nil { // some parameters are the game's own, so no library is baked from them
		return p.Base
	}
	base.Score = nil
	base.Origin = ""
	return &base
}

// asParams returns a start's weights as the parameters of a user's game. base may be nil.
// params are those that the user named, if any.
func asParams(start, base *weights.Policy, params []string, env Env) (weights.Vector, error) {
	isHigh := func(name string) bool { return strings.HasPrefix(name, weights.HighPrefix) }
	if start.High != nil {
		const secondVector = "note: the weights have a second vector, for stacks of %d or more. "
		if params != nil && !slices.ContainsFunc(params, isHigh) {
			env.Note(secondVector+"It is left out, as no parameter begins with %s",
				start.SwitchHeight, weights.HighPrefix)
			start = &weights.Policy{Weights: start.Weights}
		} else {
			env.Note(secondVector+"Its parameters begin with %s", start.SwitchHeight, weights.HighPrefix)
		}
	}
	values, err := start.Params()
	if err != nil || base == nil || params == nil {
		return values, err
	}
	return namedOnly(values, base, params, env), nil
}

// namedOnly returns the values of params alone, if each has one there or in the base. Otherwise it returns them all.
func namedOnly(values weights.Vector, base *weights.Policy, params []string, env Env) weights.Vector {
	known, err := base.Params()
	if err != nil {
		return values
	}
	maps.Copy(known, values)
	named := weights.Vector{}
	for _, name := range params {
		value, isKnown := known[name]
		if !isKnown {
			return values
		}
		named[name] = value
	}
	if len(named) < len(values) {
		env.Note("note: your game is sent only the weights in --params. A library that was baked from " +
			"these weights keeps the others")
	}
	return named
}
