package convert

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"stackwright/board"
	"stackwright/features"
	"stackwright/sim"
	"stackwright/weights"
)

// This file changes the signs of imported weights, and checks them by play.

// featuresNamed returns the features that the words of --negate stand for, each by its key or by any of its names.
func (read Imported) featuresNamed(names []string) ([]string, error) {
	all := features.Names(read.Features())
	if slices.Equal(names, []string{NegateAll}) {
		return all, nil
	}
	var named []string
	for _, name := range names {
		i := slices.IndexFunc(all, func(feature string) bool { return name == read.Keys[feature] })
		if i < 0 {
			builtIn, err := features.Lookup(name)
			i = slices.IndexFunc(all, func(feature string) bool {
				isKey := read.Keys[feature] != "" && features.Spells(read.Keys[feature], name)
				return isKey || features.Spells(name, feature) || err == nil && builtIn.Name == feature
			})
		}
		if i < 0 {
			return nil, fmt.Errorf("the weights have no key or feature %.60q to negate", name)
		}
		named = append(named, all[i])
	}
	return named, nil
}

// negated returns a copy of the policy with the signs of some features changed.
func negated(p *weights.Policy, names []string) *weights.Policy {
	opposite := *p
	opposite.Weights = maps.Clone(p.Weights)
	opposite.High = maps.Clone(p.High)
	for _, vector := range opposite.Vectors() {
		for name, weight := range vector {
			if slices.Contains(names, name) {
				vector[name] = 0 - weight // where -weight would make 0 into -0
			}
		}
	}
	return &opposite
}

// rewards are the features that a program adds, even if it subtracts the others.
var rewards = []string{"lines", "eroded_cells", "clear_1", "clear_2", "clear_3", "clear_4"}

// suspects returns the features whose signs may be the wrong way round. If no weight is negative, the program
// may subtract its penalties and add its rewards. Otherwise it may play its lowest sum.
func suspects(p *weights.Policy) []string {
	hasNegative := slices.Min(slices.Collect(maps.Values(p.Weights))) < 0
	return slices.DeleteFunc(features.Names(p.Features()), func(name string) bool {
		return !hasNegative && slices.Contains(rewards, name)
	})
}

// SignCheck is how a policy plays with its signs as they are, and with the likeliest other signs.
type SignCheck struct {
	Rules         board.Rules
	AsRead, Other *weights.Score
	Negate        []string // the ImportRequest.Negate that gives the other signs
}

// OtherIsFarBetter reports whether the signs are probably wrong as they were read.
func (c SignCheck) OtherIsFarBetter() bool {
	return c.Other.Mean > 3*c.AsRead.Mean+1 // the 1 is for two policies that both clear next to nothing
}

// CheckSigns plays a few games on a small board, with the policy's signs as they are and changed.
func CheckSigns(ctx context.Context, read Imported, seed board.Seed) (SignCheck, error) {
	const games = 200
	rules := board.Rules{Objective: board.Survival, Height: 8, Randomizer: board.Uniform, MaxPieces: 10_000}
	p := read.Bare()
	p.Critic = nil // which is for one height
	flipped := suspects(p)
	player, err := p.Player()
	if err != nil {
		return SignCheck{}, err
	}
	other, err := negated(p, flipped).Player()
	if err != nil {
		return SignCheck{}, err
	}
	local, err := sim.NewLocal(0, "")
	if err != nil {
		return SignCheck{}, err
	}
	scores, err := sim.Measure(ctx, local, rules, sim.GamesPlan(rules, seed, games), player, other)
	if err != nil {
		return SignCheck{}, err
	}

	// A sign that the user changed, and that is changed again, is as the file has it.
	negate := slices.DeleteFunc(features.Names(p.Features()), func(name string) bool {
		return slices.Contains(flipped, name) == slices.Contains(read.Negated, name)
	})
	if len(negate) == len(p.Features()) {
		negate = []string{NegateAll}
	}
	asRead, withOther := scores[0].Summary(rules), scores[1].Summary(rules)
	return SignCheck{Rules: rules, AsRead: asRead, Other: withOther, Negate: negate}, nil
}
