package weights

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/internal/words"
)

// ErrRules is the cause of the error for a file whose rules are no valid game.
var ErrRules = errors.New("its rules")

// DecodeRules reads and checks the "rules" of a weight file.
// Any but the objective may be left out, and then has its flag's default.
func DecodeRules(data []byte) (*board.Rules, error) {
	rules, err := decodeRules(string(data))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrRules, err)
	}
	return rules, nil
}

func decodeRules(text string) (*board.Rules, error) {
	given := struct {
		board.Rules
		// Points hides the rules' array, which encoding/json would fill from a list of any length.
		Points []int64 `json:"points"`
	}{Rules: board.Rules{Height: board.JudgeHeight, Randomizer: board.Bag}}
	err := decodeStrictly(text, &given)
	if unknown, ok := errors.AsType[unknownKeyError](err); ok {
		return nil, fmt.Errorf("unknown rule %.40s: use %s", unknown.quotedKey, words.Or(RuleKeys()))
	}
	if err != nil {
		return nil, err
	}

	rules := &given.Rules
	if rules.Objective == "" {
		return nil, errors.New("they name no objective")
	}
	switch {
	case len(given.Points) == len(rules.Points):
		copy(rules.Points[:], given.Points)
	case given.Points != nil:
		points, _ := json.Marshal(given.Points) // numbers always can be
		return nil, fmt.Errorf("points is %.40s: want four whole numbers", points)
	case objective.Of(rules.Objective).TakesPoints():
		rules.Points = board.DefaultPoints()
	}
	if rules.Movement == board.NESMoves {
		rules.RowFrames, rules.KeyFrames = rules.Frames()
	}
	return rules, rules.Check()
}

// RuleKeys lists the keys that the rules of a weight file may have.
func RuleKeys() []string {
	var keys []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[board.Rules]()) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key != "" && key != "-" {
			keys = append(keys, key)
		}
	}
	return keys
}
