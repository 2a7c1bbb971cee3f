package features

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"stackwright/internal/base/suggest"
)

// Set is a named list of features.
type Set struct {
	Name     string
	Features []*Feature
}

// Sets returns the named sets.
func Sets() []Set {
	dellacherie := named("landing_height eroded_cells row_transitions column_transitions holes well_sums")
	standard := between("lines", "near_complete_rows")
	return []Set{
		{"classic", named("aggregate_height lines holes bumpiness near_complete_rows")},
		{"dellacherie", dellacherie},
		{"dt", slices.Concat(dellacherie, named("hole_depth rows_with_holes diversity"))},
		{"standard", standard},
		{"rich", between("lines", "high_ledges")},
		{"contest", slices.Concat(standard, between("contact", "clear_4"))},
		{"first-row", slices.Concat(standard, between("best_row_cells", "finish_sz"))},
		{"bag", between("bag_fits", "bag_late_cells")},
		{"spawn", between("spawn_cells", "spawn_approach")},
	}
}

func named(names string) (list []*Feature) {
	for name := range strings.FieldsSeq(names) {
		list = append(list, ByName(name))
	}
	return list
}

func between(first, last string) []*Feature {
	return slices.Clone(table[slices.Index(table, ByName(first)) : slices.Index(table, ByName(last))+1])
}

// Names returns the features' names.
func Names(list []*Feature) []string {
	names := make([]string, len(list))
	for i, f := range list {
		names[i] = f.Name
	}
	return names
}

// Parse reads a comma-separated list of sets and features, in the order given.
// Sets may overlap; a feature named twice by itself is an error.
func Parse(spec string) ([]*Feature, error) {
	var list, single []*Feature
	sets := Sets()
	for word := range strings.SplitSeq(spec, ",") {
		var more []*Feature
		if i := slices.IndexFunc(sets, func(s Set) bool { return squash(s.Name) == squash(word) }); i >= 0 {
			more = sets[i].Features
		} else {
			f, err := Lookup(word)
			if err != nil {
				for _, s := range sets {
					if _, edits := suggest.Nearest(word, []string{s.Name}); edits <= len(s.Name)/3 {
						return nil, fmt.Errorf("unknown feature or set %.60q: did you mean %q?", word, s.Name)
					}
				}
				return nil, err
			}
			if slices.Contains(single, f) {
				return nil, fmt.Errorf("feature %s is listed twice", f.Name)
			}
			single, more = append(single, f), []*Feature{f}
		}
		for _, f := range more {
			if !slices.Contains(list, f) {
				list = append(list, f)
			}
		}
	}
	return list, nil
}

// aliases are the other spellings found in public code.
var aliases = map[string]string{
	"lines": "line clears cleared lines_cleared cleared_lines rows_cleared cleared_rows complete_lines completed_lines " +
		"complete_rows completed_rows full_lines full_rows removed_lines rows_eliminated line_clears",
	"landing_height":     "landing landing_h",
	"eroded_cells":       "eroded eroded_piece_cells eroded_pieces",
	"row_transitions":    "row_trans row_transition",
	"column_transitions": "col_trans col_transitions column_trans column_transition col_transition",
	"holes":              "hole pits hole_count holes_count buried_holes",
	"well_sums":          "well_sum wells_sum cuml_wells cumulative_wells board_wells",
	"hole_depth":         "pit_depth hole_depths holes_depth",
	"rows_with_holes":    "pit_rows hole_rows row_holes",
	"diversity":          "pattern_diversity",
	"max_height":         "max_h maximum_height highest_column pile_height",
	"aggregate_height":   "agg_height aggregated_height total_height sum_height sum_heights height_sum cumulative_height",
	"bumpiness":          "roughness bump",
	"near_complete_rows": "almost_complete_rows almost_full_rows",
}

// Aliases returns the other names that Lookup accepts for a feature.
func (f *Feature) Aliases() []string { return strings.Fields(aliases[f.Name]) }

// spellings maps each squashed name and alias to its feature.
var spellings = func() map[string]*Feature {
	m := map[string]*Feature{}
	for _, f := range table {
		for _, name := range append(f.Aliases(), f.Name) {
			m[squash(name)] = f
		}
	}
	return m
}()

// squash keeps a name's letters, in lower case, and its digits.
func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// ambiguous lists the bare names that other programs use for different things.
var ambiguous = map[string]string{
	"height":  "aggregate_height or max_height",
	"heights": "aggregate_height or max_height",
	"wells":   "well_sums or open_well_cells",
}

// Lookup finds a feature by its name or an alias. Case and separators make no
// difference, nor does a "w", "weight", "num" or the like at either end.
func Lookup(name string) (*Feature, error) {
	word := squash(name)
	if word == "" {
		return nil, fmt.Errorf("a feature's name is empty")
	}
	core := word
	for _, prefix := range []string{"", "weights", "weight", "w", "numberof", "num", "n", "k", "coef", "total"} {
		for _, suffix := range []string{"", "weights", "weight", "w", "coefficient", "coef", "factor", "multiplier"} {
			rest, okPrefix := strings.CutPrefix(word, prefix)
			rest, okSuffix := strings.CutSuffix(rest, suffix)
			if !okPrefix || !okSuffix {
				continue
			}
			if f := spellings[rest]; f != nil {
				return f, nil
			}
			if meanings, ok := ambiguous[rest]; ok {
				return nil, fmt.Errorf("%.60q is ambiguous: write %s", name, meanings)
			}
			if len(prefix) != 1 && len(suffix) != 1 && len(rest) < len(core) {
				core = rest
			}
		}
	}
	nearest, _ := suggest.Nearest(core, slices.Sorted(maps.Keys(spellings)))
	return nil, fmt.Errorf("unknown feature %.60q: did you mean %q?", name, spellings[nearest].Name)
}
