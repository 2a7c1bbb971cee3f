package features

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"stackwright/internal/suggest"
)

// Names returns the features' names.
func Names(list []*Feature) []string {
	names := make([]string, len(list))
	for i, f := range list {
		names[i] = f.Name
	}
	return names
}

// aliases are the other spellings found in public code.
var aliases = map[string]string{
	"lines": `line clears cleared lines_cleared cleared_lines rows_cleared cleared_rows complete_lines
		completed_lines complete_rows completed_rows full_lines full_rows removed_lines rows_eliminated
		line_clears lines_removed rows_removed`,
	"aggregate_height": `agg_height aggregated_height total_height sum_height sum_heights height_sum
		cumulative_height`,
	"landing_height":     "landing landing_h",
	"eroded_cells":       "eroded eroded_piece_cells eroded_pieces",
	"row_transitions":    "row_trans row_transition",
	"column_transitions": "col_trans col_transitions column_trans column_transition col_transition",
	"holes":              "hole pits hole_count holes_count buried_holes",
	"well_sums":          "well_sum wells_sum cuml_wells cumulative_wells board_wells",
	"hole_depth":         "pit_depth hole_depths holes_depth blockades",
	"rows_with_holes":    "pit_rows hole_rows row_holes",
	"diversity":          "pattern_diversity",
	"max_height":         "max_h maximum_height highest_column pile_height absolute_height",
	"bumpiness":          "roughness bump",
	"near_complete_rows": "almost_complete_rows almost_full_rows",
	"height_range":       "relative_height",
	"clear_1":            "single singles clear_single",
	"clear_2":            "double doubles clear_double",
	"clear_3":            "triple triples clear_triple",
	"clear_4":            "tetris tetrises clear_tetris",
}

// Aliases returns the other names that Lookup accepts for a feature.
func (f *Feature) Aliases() []string { return strings.Fields(aliases[f.Name]) }

// ambiguous lists the normalised names that other programs use for two different things, the likelier first.
// A name that is an alias too is read as the first.
var ambiguous = map[string][2]string{
	"height":     {"aggregate_height", "max_height"},
	"heights":    {"aggregate_height", "max_height"},
	"wells":      {"well_sums", "open_well_cells"},
	"wellsum":    {"well_sums", "open_well_cells"},
	"wellssum":   {"well_sums", "open_well_cells"},
	"welldepth":  {"open_well_cells", "deepest_well"},
	"welldepths": {"open_well_cells", "well_sums"},
	"roughness":  {"bumpiness", "height_variance"},
}

// ErrAmbiguous is Lookup's error for a name with two common meanings.
var ErrAmbiguous = errors.New("is ambiguous")

// spellings maps each normalised name and alias to its feature.
var spellings = listSpellings()

func listSpellings() map[string]*Feature {
	bySpelling := map[string]*Feature{}
	for _, f := range builtIn {
		for _, name := range append(f.Aliases(), f.Name) {
			bySpelling[normalize(name)] = f
		}
	}
	return bySpelling
}

// normalize keeps a name's letters, in lower case, and its digits.
func normalize(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1 // strings.Map drops it
	}, name)
}

// What programs put before and after the name of a feature, to name its weight.
var (
	prefixes = []string{"", "weights", "weight", "w", "numberof", "num", "n", "k", "coef", "total"}
	suffixes = []string{"", "weights", "weight", "w", "coefficient", "coef", "factor", "multiplier"}
)

// stem returns a normalised name without a "w", "weight", "num" or the like at either
// end: the first such form that means anything, or else the shortest likely one.
func stem(name string) string {
	word := normalize(name)
	shortest := word
	for _, prefix := range prefixes {
		for _, suffix := range suffixes {
			rest, hasPrefix := strings.CutPrefix(word, prefix)
			rest, hasSuffix := strings.CutSuffix(rest, suffix)
			if !hasPrefix || !hasSuffix {
				continue
			}
			_, isAmbiguous := ambiguous[rest]
			if isAmbiguous || spellings[rest] != nil {
				return rest
			}
			// A single letter is more likely part of a misspelt name, as in "wels".
			isLikely := len(prefix) != 1 && len(suffix) != 1
			if isLikely && len(rest) < len(shortest) {
				shortest = rest
			}
		}
	}
	return shortest
}

// Spells reports whether a key is a name, in any of the ways that Lookup allows for a built-in feature's.
func Spells(key, name string) bool {
	before, after, found := strings.Cut(normalize(key), normalize(name))
	return found && slices.Contains(prefixes, before) && slices.Contains(suffixes, after)
}

// Lookup finds a feature by its name or an alias. Case and separators make no
// difference, nor does a "w", "weight", "num" or the like at either end.
func Lookup(name string) (*Feature, error) {
	if f := spellings[stem(name)]; f != nil {
		return f, nil
	}
	if meanings := Meanings(name); meanings != nil {
		first, second := meanings[0], meanings[1]
		return nil, fmt.Errorf("%.60q %w: write %s or %s. The first is %s, and the second %s",
			name, ErrAmbiguous, first.Name, second.Name, first.Definition, second.Definition)
	}
	if near := Near(name); near != nil {
		return nil, fmt.Errorf("unknown feature %.60q: did you mean %q?", name, near.Name)
	}
	if normalize(name) == "" {
		return nil, errors.New("a feature's name is empty")
	}
	return nil, fmt.Errorf("unknown feature %.60q", name)
}

// Meanings returns the two features that other programs mean by a name, the likelier first,
// or nil if it is clear or unknown.
func Meanings(name string) []*Feature {
	if meanings, ok := ambiguous[stem(name)]; ok {
		return byNames(meanings[:]...)
	}
	return nil
}

// Near returns the feature whose name or alias a name may be a slip for, or nil.
func Near(name string) *Feature {
	word := stem(name)
	if f := spellings[word+"s"]; f != nil { // a singular for a plural is the likeliest slip
		return f
	}
	known := slices.Sorted(maps.Keys(spellings))

	// A longer word may have more slips. One of three letters is near too many names to tell.
	nearest, edits := suggest.Nearest(word, known)
	if len(word) > 3 && edits <= 1+len(word)/12 {
		return spellings[nearest]
	}

	// Two letters that have changed places count as two edits, but are one slip.
	anagrams := slices.DeleteFunc(known, func(other string) bool { return !isAnagram(word, other) })
	nearest, edits = suggest.Nearest(word, anagrams)
	if edits == 2 {
		return spellings[nearest]
	}
	return nil
}

func isAnagram(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	lettersOfA, lettersOfB := []byte(a), []byte(b)
	slices.Sort(lettersOfA)
	slices.Sort(lettersOfB)
	return slices.Equal(lettersOfA, lettersOfB)
}
