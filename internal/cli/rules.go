package cli

import (
	"slices"

	"github.com/spf13/pflag"

	"stackwright/board"
	"stackwright/internal/config"
	"stackwright/internal/words"
	"stackwright/weights"
)

// Rules are the flags that define a game. They win over the rules in a weight file, and those over the defaults.
type Rules struct {
	given     config.Rules
	ownRules  *bool
	objective board.Objective // the default
}

// Add adds the flags, with that objective as the default.
func (r *Rules) Add(flags *pflag.FlagSet, objective board.Objective) {
	r.objective = objective
	Bind(flags, r.given.Keys(objective)...)
	Bind(flags, config.OwnRulesKey(&r.ownRules))
}

// Given reports whether the user gave any rule as a flag.
func (r *Rules) Given() bool { return r.given != config.Rules{} }

// For returns the rules to play the policies by: those of the first that has any.
// It tells the user of any other that was made for another game.
func (r *Rules) For(policies ...*weights.Policy) (board.Rules, error) {
	rules, err := r.choose(policies)
	if err == nil {
		config.NoteRules(rules, Note)
	}
	return rules, err
}

func (r *Rules) choose(policies []*weights.Policy) (board.Rules, error) {
	hasNoRules := func(p *weights.Policy) bool { return p.Rules == nil }
	policies = slices.DeleteFunc(slices.Clone(policies), hasNoRules)
	if len(policies) == 0 || !config.Or(r.ownRules, true) {
		return r.given.OverDefaults(r.objective)
	}
	first := policies[0]
	rules, err := r.given.Over(*first.Rules)
	if err != nil {
		return rules, err
	}
	for _, p := range policies[1:] {
		if other, err := r.given.Over(*p.Rules); err == nil && other != rules {
			Note("note: %s was made for %v, but plays here by the rules of %s",
				words.Plain(p.Name), p.Rules, words.Plain(first.Name))
		}
	}
	return rules, nil
}
