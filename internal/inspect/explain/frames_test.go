package explain

import (
	"reflect"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/testenv"
)

func TestAPositionsFramesWinOverTheRules(t *testing.T) {
	const stack = `"height": 8, "board": ["####......"], "piece": "T"`
	movesOf := func(rules board.Rules, text string) []Move {
		return testenv.Must(explainer(t, "dt20", rules).Explain(position(t, text)))(t).Moves
	}
	usual := board.Rules{Movement: board.NESMoves}
	slow := board.Rules{Movement: board.NESMoves, RowFrames: 9, KeyFrames: 4}

	want := movesOf(slow, "{"+stack+"}")
	if len(want) <= len(movesOf(usual, "{"+stack+"}")) {
		t.Fatal("a slower fall should allow more moves")
	}
	got := movesOf(usual, "{"+stack+`, "row_frames": 9, "key_frames": 4}`)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %d moves, want the %d of those frames, with their keys", len(got), len(want))
	}
}

func TestAPositionsWayToMoveIsNotPassedOver(t *testing.T) {
	for member, want := range map[string]string{ // "" if it is accepted
		`"moves": "srs"`:     "--moves",
		`"moves": "drop"`:    "--moves",
		`"moves": [[0, 1]]`:  "",
		`"moves": null`:      "",
		`"row_frames": null`: "",
		`"row_frames": 0`:    "1 to 240",
		`"key_frames": 241`:  "1 to 240",
		`"key_frames": 2.5`:  "1 to 240",
		`"rowFrames": 3`:     `"row_frames"`,
	} {
		text := `{"board": [], "piece": "T", ` + member + "}"
		err := Positions(strings.NewReader(text), 20, func(Position) error { return nil })
		if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%s gives %v, want %q", member, err, want)
		}
	}
}
