package foreign

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"stackwright/features"
)

// This file takes what our own files and exports hold beside their weights: rules, formulas and settings.

// Rule is a member of a file's rules, as text. A list has commas between its items.
type Rule struct{ Key, Text string }

var (
	rulesKey     = regexp.MustCompile(`^rules$`)
	objectiveKey = regexp.MustCompile(`^objective$`)
	formatKey    = regexp.MustCompile(`^format$`)
	formulasKey  = regexp.MustCompile(`^formulas$`)
	highKey      = regexp.MustCompile(`^highweights?$`)
	settingKey   = regexp.MustCompile(`^(name|beam|measure|switchheight|format)$`)
)

// takeRules takes the rules out of the tree, so that their numbers are no weights.
func (r *reader) takeRules(root *node) error {
	hasFormat := slices.ContainsFunc(root.matching(formatKey), (*node).isNumber)
	r.namesAreOurs = r.namesAreOurs || hasFormat
	given := root.matching(rulesKey)
	if len(given) == 0 {
		return nil
	}
	rules := given[0]
	switch {
	case r.isSkipped(rules.key):
		r.note("its rules were left out")
	case !hasFormat && len(rules.matching(objectiveKey)) == 0: // other programs may mean something else by "rules"
		if rules.group {
			r.note("its rules name no objective, so they were not read as the rules of a game")
		}
		return nil
	case len(given) > 1:
		return errors.New("the rules are given twice")
	case !rules.group && rules.text != "null":
		return fmt.Errorf(`the rules are %.40q: want members, such as {"objective": "survival", "height": 20}`,
			rules.text)
	default:
		for _, item := range rules.items {
			if item.group {
				item.text = strings.Join(texts(item.items), ",")
			}
			r.file.Rules = append(r.file.Rules, Rule{Key: item.key, Text: item.text})
		}
	}
	root.items = filter(root.items, func(item *node) bool { return !slices.Contains(given, item) })
	return nil
}

// takeFormulas takes the file's formulas out of the tree. The user's win over them.
func (r *reader) takeFormulas(root *node) error {
	formulas := features.Formulas{}
	for _, table := range root.matching(formulasKey) {
		for _, item := range table.items {
			if formulas[item.key] != "" {
				return fmt.Errorf("the formula %.40q is defined twice", item.key)
			}
			formulas[item.key] = item.text
		}
		table.items = nil
	}
	maps.Copy(formulas, r.options.Formulas)
	r.file.Formulas = formulas
	clear(r.knownKeys) // the formulas' names are now known too
	_, err := formulas.Features()
	return err
}

// takeSettings takes the settings in a set and in the groups around it, and returns any high weights there.
func (r *reader) takeSettings(set *node) (high *node) {
	for _, outer := range slices.Backward(set.around()) { // so that the innermost win
		for _, item := range outer.matching(settingKey) {
			if !item.group && !item.computed && !r.known(item.key) {
				r.file.Settings[squash(item.key)] = item.text
				r.taken[item] = true
			}
		}
		for _, item := range outer.matching(highKey) {
			if item.group && item != set {
				high = item
			}
		}
	}
	return high
}
