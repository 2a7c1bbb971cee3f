package convert

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"stackwright/board"
	"stackwright/internal/convert/foreign"
	"stackwright/weights"
)

// This file carries a policy's rules to and from the other formats. Both ways go through
// the JSON of a weight file, so a new rule needs nothing here.

const rulesAdvice = "Mend them, or leave them out with evolve import --skip rules"

// importRules checks the rules that the importer found, as those of a weight file are checked.
func importRules(list []foreign.Rule) (*board.Rules, error) {
	var members []string
	for _, rule := range list {
		key := ruleKey(rule.Key)
		members = append(members, jsonString(key)+":"+ruleValue(key, rule.Text))
	}
	return weights.DecodeRules([]byte("{" + strings.Join(members, ",") + "}"))
}

// ruleKey returns a weight file's spelling of a key such as MAX_PIECES or topOut. An unknown key stays as it is.
func ruleKey(key string) string {
	separators := strings.NewReplacer("_", "", "-", "")
	for _, ours := range weights.RuleKeys() {
		if strings.EqualFold(separators.Replace(key), separators.Replace(ours)) {
			return ours
		}
	}
	return key
}

// ruleValue returns the JSON for the text of a rule: true or false, a number, a list, or else a string.
func ruleValue(key, text string) string {
	// C writes true as 1. The decoder tells whether this rule takes true.
	if truth, err := strconv.ParseBool(text); err == nil && takesTruth(key) {
		return strconv.FormatBool(truth)
	}
	if number, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64); err == nil {
		return strconv.FormatInt(number, 10)
	}
	// Neither NaN nor an infinity has any JSON, so they go on as text, which the decoder refuses.
	if number, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
		if literal, err := json.Marshal(number); err == nil {
			return string(literal)
		}
	}
	if !strings.Contains(text, ",") {
		return jsonString(text)
	}
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		items = append(items, ruleValue(key, item))
	}
	return "[" + strings.Join(items, ",") + "]"
}

// takesTruth reports whether the rule of that key is true or false.
func takesTruth(key string) bool {
	return json.Unmarshal([]byte("{"+jsonString(key)+":true}"), new(board.Rules)) == nil
}

func jsonString(text string) string {
	quoted, _ := json.Marshal(text) // a string always can be
	return string(quoted)
}

// exportedRule is a member of the rules, for a template.
type exportedRule struct {
	Key  string
	Kind string // "text", "integer", "real", "true" or "list"
	// Value is the JSON of the rule, which most languages write alike. A list has its items, without the brackets.
	Value string
}

// exportRules returns the members that a weight file would hold, in its order.
func exportRules(rules *board.Rules) ([]exportedRule, error) {
	data, err := json.Marshal(rules)
	if err != nil {
		return nil, err
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(data, &members); err != nil {
		return nil, fmt.Errorf("%w: %w", weights.ErrRules, err)
	}
	var list []exportedRule
	for _, key := range weights.RuleKeys() {
		value, written := members[key]
		if !written {
			continue
		}
		rule := exportedRule{Key: key, Kind: "integer", Value: string(value)}
		if bytes.ContainsAny(value, ".e") {
			rule.Kind = "real"
		}
		switch value[0] {
		case '"':
			rule.Kind = "text"
		case 't':
			rule.Kind = "true"
		case '[':
			rule.Kind = "list"
			rule.Value = strings.ReplaceAll(string(bytes.Trim(value, "[]")), ",", ", ")
		}
		list = append(list, rule)
	}
	return list, nil
}
