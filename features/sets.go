package features

import (
	"fmt"
	"slices"
	"strings"

	"stackwright/internal/suggest"
)

// Set is a named list of features.
type Set struct {
	Name     string
	Features []*Feature
}

// Sets returns the named sets.
func Sets() []Set {
	classic := byNames("aggregate_height", "lines", "holes", "bumpiness", "near_complete_rows")
	dellacherie := byNames(
		"landing_height", "eroded_cells", "row_transitions", "column_transitions", "holes", "well_sums")
	standard := between("lines", "near_complete_rows")
	nes := slices.Concat(
		byNames("landing_height", "row_transitions", "column_transitions", "holes", "hole_depth", "rows_with_holes",
			"diversity", "max_height", "aggregate_height", "near_complete_rows", "cover_gaps", "no_spot_sz",
			"few_spots_sz", "contact"),
		between("clear_1", "clear_4"),
		between("left_height", "tuck_holes"))
	return []Set{
		{Name: "classic", Features: classic},
		{Name: "dellacherie", Features: dellacherie},
		{Name: "dt", Features: slices.Concat(dellacherie, byNames("hole_depth", "rows_with_holes", "diversity"))},
		{Name: "standard", Features: standard},
		{Name: "rich", Features: between("lines", "high_ledges")},
		{Name: "contest", Features: slices.Concat(standard, between("contact", "clear_4"))},
		{Name: "first-row", Features: slices.Concat(standard, between("best_row_cells", "finish_sz"))},
		{Name: "bag", Features: between("bag_fits", "bag_late_cells")},
		{Name: "spawn", Features: between("spawn_cells", "spawn_approach")},
		{Name: "nes", Features: nes},
		{Name: "versus", Features: slices.Concat(byNames("landing_height"), between("attack", "vs_wells_3"))},
	}
}

// between returns the built-in features from one to another, both included, as builtin.txt orders them.
func between(first, last string) []*Feature {
	from := slices.Index(builtIn, ByName(first))
	to := slices.Index(builtIn, ByName(last))
	return slices.Clone(builtIn[from : to+1])
}

// Parse reads a comma-separated list of sets and features, in the order given.
// Sets may overlap; a feature named twice by itself is an error.
// One with a minus before it is left out, wherever it stands in the list.
func Parse(spec string) ([]*Feature, error) {
	var list, namedAlone, excluded []*Feature
	for word := range strings.SplitSeq(spec, ",") {
		name, isExclusion := Exclusion(word)
		members, isSet, err := parseWord(name)
		if err != nil {
			return nil, err
		}
		if isExclusion {
			excluded = append(excluded, members...)
			continue
		}
		if !isSet {
			if slices.Contains(namedAlone, members[0]) {
				return nil, fmt.Errorf("feature %s is listed twice", members[0].Name)
			}
			namedAlone = append(namedAlone, members[0])
		}
		for _, f := range members {
			if !slices.Contains(list, f) {
				list = append(list, f)
			}
		}
	}
	list = slices.DeleteFunc(list, func(f *Feature) bool { return slices.Contains(excluded, f) })
	if len(list) == 0 {
		return nil, fmt.Errorf("%.60q leaves no feature", spec)
	}
	return list, nil
}

// minusSigns are the plain one, and the dashes that word processors put in its place.
const minusSigns = "-\u2010\u2011\u2013\u2014\u2212"

// Exclusion reports whether a word of a list leaves something out, as -holes does, and returns it without the minus.
// The dashes that word processors put in count as a minus.
func Exclusion(word string) (name string, isExclusion bool) {
	word = strings.TrimSpace(word)
	name = strings.TrimLeft(word, minusSigns)
	return strings.TrimSpace(name), name != word
}

// parseWord returns the members of a set, or the one feature of that name.
func parseWord(word string) (members []*Feature, isSet bool, err error) {
	// These signs mean "not" elsewhere. Lookup ignores signs, and so would take the feature in.
	if strings.IndexAny(word, "!~^") == 0 {
		return nil, false, fmt.Errorf("%.60q is no name: to leave it out, write -%.60s", word, word[1:])
	}
	sets := Sets()
	for _, set := range sets {
		if normalize(set.Name) == normalize(word) {
			return set.Features, true, nil
		}
	}
	f, err := Lookup(word)
	if err == nil {
		return []*Feature{f}, false, nil
	}
	for _, set := range sets {
		_, edits := suggest.Nearest(word, []string{set.Name})
		if edits <= len(set.Name)/3 {
			return nil, false, fmt.Errorf("unknown feature or set %.60q: did you mean %q?", word, set.Name)
		}
	}
	return nil, false, err
}
