package weights_test

import (
	"reflect"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

const holesOnly = `"weights": {"holes": -4}`

func TestEveryFormatOpensAndTheNewestIsWritten(t *testing.T) {
	for _, text := range []string{
		`{"format": 1, ` + holesOnly + `}`,
		`{"format": 2, ` + holesOnly + `, "high_weights": {"lines": 1}, "switch_height": 9}`,
		`{"format": 3, ` + holesOnly + `, "beam": "all", "measure": "before"}`,
	} {
		p := testenv.Must(weights.Decode([]byte(text)))(t)
		data := testenv.Must(p.Encode())(t)
		if !strings.HasPrefix(string(data), "{\n  \"format\": 4,") {
			t.Errorf("%s is written as %s", text, data)
		}
		if again := testenv.Must(weights.Decode(data))(t); !reflect.DeepEqual(again, p) {
			t.Errorf("%+v reads back as %+v", p, again)
		}
	}
}

func TestRulesThatAreLeftOutHaveTheirDefaults(t *testing.T) {
	p := testenv.Must(weights.Decode([]byte(`{"format": 3, ` + holesOnly + `, "rules": {"objective": "score"}}`)))(t)
	want := board.Rules{Objective: board.Score, Height: 20, Randomizer: board.Bag, Points: board.DefaultPoints()}
	if *p.Rules != want {
		t.Errorf("%+v, want %+v", *p.Rules, want)
	}
}

func TestDecodeNamesTheDamage(t *testing.T) {
	const start = `{"format": 3, ` + holesOnly
	for text, want := range map[string]string{
		"":                          "cut short",
		start:                       "cut short",
		start + `} {}`:              "more after the end",
		start + ",\n}":              "line 2 is not JSON",
		start + `, "comment": "x"}`: `unknown key "comment"`,
		start + `, "name": null}`:   `in "name", a value is null`,
		start + `, "format": 3}`:    `"format" is given twice`,
		start + `, "name": 7}`:      "name has a JSON number: want text",
		`{` + holesOnly + `}`:       "no format number",
		`{"format": 5, "new": 1}`:   "format 5",
		`{"format": 1, "weights": {"Holes": -4}}`: `write the feature "Holes" as "holes"`,

		start + `, "rules": {"objective": "score", "points": [1, 2, 3, 4, 5]}}`: "want four whole numbers",
		start + `, "rules": {"objective": "survival", "height": "9"}}`:          "height has a JSON string",
	} {
		if p, err := weights.Decode([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %+v, %v; want an error with %q", text, p, err, want)
		}
	}
}

func TestAFloorCountsItsGames(t *testing.T) {
	for games, want := range []string{"(no game ended)", "(only 1 game ended)", "(only 2 games ended)"} {
		score := weights.Score{Mean: 5, Floor: true, Games: int64(games)}
		if got := score.Describe(board.Rules{Objective: board.Survival}); !strings.HasSuffix(got, want) {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"format": 1, ` + holesOnly + `}`))
	f.Add([]byte(`{"format": 3, "weights": {"x": 1}, "formulas": {"x": "holes * 2"}, "beam": 2, ` +
		`"rules": {"objective": "score", "points": [1, 2, 3, 4]}, "score": {"mean": 1, "stderr": 0}}`))
	f.Add([]byte(`{"format": 4, ` + holesOnly + `, "rules": {"objective": "attack", "garbage": 0.3}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := weights.Decode(data)
		if err != nil {
			return
		}
		written := testenv.Must(p.Encode())(t)
		again := testenv.Must(testenv.Must(weights.Decode(written))(t).Encode())(t)
		if string(again) != string(written) {
			t.Errorf("%s is written again as %s", written, again)
		}
	})
}
