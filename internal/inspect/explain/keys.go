package explain

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"stackwright/board"
	"stackwright/internal/suggest"
)

// positionKeys gives each key of a position, and the words that other programs use for it.
var positionKeys = []struct {
	key   string
	words []string
}{
	{"next", []string{"next", "preview", "queue", "upcoming", "lookahead"}},
	{"held", []string{"held", "hold"}},
	{"bag", []string{"bag", "remaining"}},
	{"height", []string{"height"}},
	{"board", []string{"board"}},
	{"piece", []string{"piece"}},
	{"row_frames", []string{"rowframes"}},
	{"key_frames", []string{"keyframes"}},
	{"combo", []string{"combo"}},
	{"back_to_back", []string{"backtoback"}},
}

// ruleKeys are the rules that a position cannot set, without their separators.
var ruleKeys = []string{"rules", "objective", "randomizer", "randomiser", "maxpieces", "points", "topout", "garbage"}

// checkOtherKey refuses a key that a position does not have, if its writer seems to have meant it to count.
// Any other key is taken for a remark of the writer's own, such as an id or the expected move.
func checkOtherKey(key string, value json.RawMessage) error {
	word := lettersOf(key)
	if slices.Contains(ruleKeys, word) {
		return fmt.Errorf("unknown key %.60q: a position has no rules, "+
			"only height, board, piece, next, held, bag, combo and back_to_back", key)
	}
	if word == "moves" && namesWayToMove(value) { // and not, say, a list of the expected moves
		return fmt.Errorf("unknown key %.60q: give the way to move as the flag --moves", key)
	}
	if strings.EqualFold(key, "b2b") { // too short to be known by its letters
		return fmt.Errorf(`unknown key %q: did you mean "back_to_back"?`, key)
	}
	// The keys that may be left out are also recognised within a longer name, such as next_piece.
	optional := []string{"next", "held", "bag", "combo", "back_to_back"}
	for _, known := range positionKeys {
		isOptional := slices.Contains(optional, known.key)
		for _, usual := range known.words {
			extends := strings.HasPrefix(word, usual) || word == "piece"+usual || word == "pieces"+usual
			if misspells(word, usual) || (isOptional && extends) {
				return fmt.Errorf("unknown key %.60q: did you mean %q?", key, known.key)
			}
		}
	}
	return nil
}

func namesWayToMove(value json.RawMessage) bool {
	var way *board.Movement // nil for null
	return json.Unmarshal(value, &way) == nil && way != nil && way.Check() == nil
}

// lettersOf returns a key's letters, in lower case.
func lettersOf(key string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, key)
}

// misspells reports whether a word is the usual one but for one slip, or for the order of its letters.
// Another first letter makes another word, as with "text" and "next".
func misspells(word, usual string) bool {
	sorted := func(s string) []rune { return slices.Sorted(slices.Values([]rune(s))) }
	if len(word) == len(usual) && slices.Equal(sorted(word), sorted(usual)) {
		return true
	}
	_, edits := suggest.Nearest(word, []string{usual})
	return edits <= 1 && (word[0] == usual[0] || len(word) != len(usual))
}
