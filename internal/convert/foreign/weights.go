package foreign

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"stackwright/features"
	"stackwright/internal/words"
)

// This file reads a set as weights.

// unnamedMark begins the key of a number that the user left out by its place.
const unnamedMark = "number #"

// unsafeInFlag is what a terminal or a list of flags would act on. A key still matches without it.
var unsafeInFlag = regexp.MustCompile(`[,"\pC]`)

// spread takes in the members of another record, as "...base" and "**base" do.
var spread = regexp.MustCompile(`^(\.\.\.?|\*\*)[\pL_][\w.:()]*$`)

// readSet returns the weights of a set. Its error names every key that is wrong, and not only the first.
func (r *reader) readSet(set *node) ([]Weight, error) {
	if len(set.items) > maxItems {
		return nil, fmt.Errorf("the file has %d keys or numbers in one set, far more than there are features",
			len(set.items))
	}
	if set.isList() {
		if err := r.nameNumbers(set); err != nil {
			return nil, err
		}
	}
	items := filter(set.items, r.isWeight)
	isLees := len(items) == 4 && len(set.matching(leesKey)) == 4 &&
		!r.options.forOwnGame() && len(r.options.Renames) == 0
	var list []Weight
	var unknown, faults []error
	var skips []string
	for _, item := range items {
		name, err := r.feature(cmp.Or(r.renamed(item.key), item.key))
		switch {
		case !item.hasKey():
			return nil, fmt.Errorf("line %d: %.40q stands among the weights, but is not a name with a number",
				item.line, item.text)
		case err != nil && !isLees:
			unknown = append(unknown, err)
			skips = append(skips, unsafeInFlag.ReplaceAllString(item.key, " "))
		default:
			weight, err := readWeight(item, cmp.Or(name, "aggregate_height"), list) // which is Lee's heightWeight
			faults = append(faults, err)
			list = append(list, weight)
			r.taken[item] = true
		}
	}
	if err := errors.Join(append(faults, checkDecimalMarks(filter(items, (*node).isNumber)))...); err != nil {
		return nil, errors.Join(append(unknown, err)...)
	}
	// A table of trials has other columns, which do no harm if every parameter has its own.
	isTrial := len(list) > 0 && len(list) == len(r.options.Params) && r.fitnessOf(set) != nil
	switch {
	case unknown != nil && !isTrial:
		return nil, r.adviseOnKeys(errors.Join(unknown...), skips)
	case list == nil:
		return nil, errNoWeights
	case isLees:
		return list, r.readAsLees(list)
	}
	return list, nil
}

// adviseOnKeys adds what to do about unknown keys. Only the user can say what they mean, so no rename is filled in.
func (r *reader) adviseOnKeys(err error, skips []string) error {
	if r.options.forOwnGame() {
		return err
	}
	err = fmt.Errorf("%w\nIn evolve import, --rename KEY=FEATURE reads a key as a feature of "+
		`"evolve features" or of your --formulas, and --skip KEY leaves it out`, err)
	return r.advise(err, "To leave them all out", Options{Skip: skips})
}

// nameNumbers gives keys to a set that has none: from the nearest list of names in the file, or else from the user.
func (r *reader) nameNumbers(set *node) error {
	names := r.options.Features
	for _, outer := range slices.Backward(set.around()) {
		for _, list := range filter(outer.matching(nameKey), func(n *node) bool { return n.group && n != set }) {
			if inFile := texts(list.items); slices.ContainsFunc(inFile, r.known) || len(r.options.Features) == 0 {
				names = inFile
			}
		}
	}
	if len(names) == 0 {
		return fmt.Errorf("there are %d numbers and no names (%s): name them in order with the --features "+
			"of evolve import, and _ for one to leave out", len(set.items), set.summary())
	}
	if len(names) != len(set.items) {
		return fmt.Errorf("there are %d weights, but %d names (in the file or in --features, "+
			"where _ leaves one out): %s", len(set.items), len(names), set.summary())
	}
	for i, item := range set.items {
		item.key = names[i]
		if names[i] == "_" {
			item.key = fmt.Sprint(unnamedMark, i+1)
		}
	}
	return nil
}

// isWeight reports whether an item of the set must become a weight.
func (r *reader) isWeight(n *node) bool {
	switch {
	case r.isSkipped(n.key) || r.taken[n] || strings.HasPrefix(n.key, unnamedMark):
		return false
	case r.renamed(n.key) != "" || r.file.Formulas.Has(n.key) || slices.Contains(r.options.Params, n.key):
		return true
	case isStatistic(n) || r.options.AnyParams && (n.group || !n.hasNumber()):
		return false
	case !n.hasKey(): // a number or a name on its own may be half of a weight, and a spread may hold more
		return n.isNumber() || !n.computed && r.known(n.text) || spread.MatchString(n.text)
	case n.group: // a function may have a feature's name, but C++'s "holes{-4}" is no function
		isInitializer := n.isList() && len(n.items) == 1 && n.items[0].isNumber()
		return r.known(n.key) && (!n.isBlock || isInitializer)
	}
	// An expression under an unknown name is left out, unless that name is near a feature's.
	return r.known(n.key) || n.isNumber() || features.Near(n.key) != nil && n.hasNumber()
}

// readWeight reads an item as the weight of a feature, which none of the earlier weights may have.
func readWeight(item *node, feature string, earlier []Weight) (Weight, error) {
	value, ok := parseNumber(item.text)
	weight := Weight{Key: item.key, Feature: feature, Value: value}
	twin := slices.IndexFunc(earlier, func(other Weight) bool { return other.Feature == feature })
	switch {
	case strings.ContainsRune(item.key, undecoded): // keys match by letters and digits, so it may be a lost sign
		return weight, fmt.Errorf("the name %.40q cannot be read", item.key)
	case !ok:
		return weight, fmt.Errorf("the weight of %s is %.40q, which is not a plain number", feature, item.text)
	case twin >= 0:
		return weight, fmt.Errorf("%s is given twice, as %.40q and, on line %d, as %.40q",
			feature, earlier[twin].Key, item.line, item.key)
	}
	return weight, nil
}

// otherMeanings gives, for a feature, what some programs compute under its name, however they spell that.
var otherMeanings = map[string]string{"well_sums": "open_well_cells", "hole_depth": "burial"}

// noteOtherMeaning warns of a key that programs use for two features, unless the user said which is meant.
func (r *reader) noteOtherMeaning(w Weight) {
	isUsers := r.renamed(w.Key) != "" || r.file.Formulas.Has(w.Feature) || slices.Contains(r.options.Features, w.Key)
	if r.namesAreOurs || r.options.forOwnGame() || isUsers {
		return
	}
	meanings := features.Meanings(w.Key)
	if other := otherMeanings[w.Feature]; other != "" {
		meanings, _ = features.Parse(w.Feature + "," + other) // both are built in
	}
	if meanings == nil || leesKey.MatchString(squash(w.Key)) {
		return
	}
	usual, other := meanings[0], meanings[1]
	r.note("%s was read as %s (%s). Some programs mean %s (%s): then import it with --rename %s",
		w.Key, usual.Name, usual.Definition, other.Name, other.Definition, words.Argument(w.Key+"="+other.Name))
}

// leesKey is one of the four of Yiyuan Lee's tuner, which subtracts all but the weight of lines.
var leesKey = regexp.MustCompile(`^(height|lines|holes|bumpiness)weight$`)

// readAsLees makes his penalties negative, unless they are already, and takes on his timing of features.
func (r *reader) readAsLees(list []Weight) error {
	how := "their penalties are negative already"
	hasNegative := slices.ContainsFunc(list, func(w Weight) bool { return w.Feature != "lines" && w.Value < 0 })
	for i, w := range list {
		if w.Feature == "lines" || w.Value <= 0 {
			continue
		}
		if hasNegative {
			err := errors.New("the signs are ambiguous: these are the keys of Lee's tuner, " +
				"which stores penalties as positive and measures before rows clear, but one is negative")
			renamed := Options{Renames: []string{"heightWeight=aggregate_height"}} // which makes them plain keys
			return r.advise(err, "To take them as they are", renamed)
		}
		how = "it stores penalties as positive, so aggregate_height, holes and bumpiness were negated"
		list[i].Value = -w.Value
	}
	r.file.Settings["measure"] = cmp.Or(r.file.Settings["measure"], "before")
	r.note("these are the keys of Lee's tuner, which measures before rows clear; %s", how)
	return nil
}
