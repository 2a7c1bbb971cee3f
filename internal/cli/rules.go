package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"stackwright/board"
	"stackwright/internal/base/words"
	"stackwright/internal/settings"
	"stackwright/weights"
)

// Rules are the flags that define a game.
type Rules struct {
	given board.Rules
	own   bool
	flags *pflag.FlagSet
}

// Add adds the flags, with that objective as the default.
func (r *Rules) Add(flags *pflag.FlagSet, goal board.Objective) {
	r.given.Objective, r.flags = goal, flags
	settings.Rules(&r.given).AddTo(flags)
}

// AddOwn adds the flag that takes the rules from the weight files given to For.
func (r *Rules) AddOwn() {
	r.flags.BoolVar(&r.own, "own-rules", false, "play by the rules in the weight file; flags win")
}

// For returns the rules to play the policies by. It tells the user where a
// default differs from a policy's own rules.
func (r *Rules) For(policies ...*weights.Policy) (board.Rules, error) {
	policies = slices.DeleteFunc(slices.Clone(policies), func(p *weights.Policy) bool { return p.Rules == nil })
	if !r.own {
		rules, err := settings.CompleteRules(r.given)
		for _, p := range policies {
			if own, errOwn := r.over(*p.Rules); err == nil && errOwn == nil && own != rules {
				Note("note: the rules in %s are %v, but the defaults make these %v; --own-rules takes the file's", words.Plain(p.Name), p.Rules, rules)
			}
		}
		return rules, err
	}
	if len(policies) == 0 {
		return board.Rules{}, errors.New("--own-rules needs a weight file that records its rules: give them as flags instead")
	}
	rules, err := r.over(*policies[0].Rules)
	for _, p := range policies[1:] {
		if other, errOther := r.over(*p.Rules); err == nil && errOther == nil && other != rules {
			err = fmt.Errorf("--own-rules cannot choose between the rules in %s (%v) and in %s (%v). For the first: %s",
				words.Plain(policies[0].Name), rules, words.Plain(p.Name), other, settings.RuleFlags(rules))
		}
	}
	return rules, err
}

// over returns a file's rules, but for the flags that the user gave.
func (r *Rules) over(rules board.Rules) (board.Rules, error) {
	if r.flags.Changed("objective") && r.given.Objective != rules.Objective { // the cap and the points belong to the objective
		rules.MaxPieces, rules.Points = 0, [4]int64{}
	}
	settings.Rules(&rules).Override(r.flags)
	return settings.CompleteRules(rules)
}
