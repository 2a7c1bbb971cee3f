package explain

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"stackwright/board"
	"stackwright/internal/textfile"
)

const example = `{"height": 20, "board": ["####..####"], "piece": "O"}`

// Position is a board with a piece to play, and what else the player knows.
type Position struct {
	Board board.Board
	Piece board.Piece
	board.Outlook
	EmptyHold bool // the game has hold, and nothing is held yet; the Outlook's Hold is then false
	// RowFrames and KeyFrames, where they are not 0, take the place of the rules' under board.NESMoves.
	RowFrames, KeyFrames int
}

// Positions calls do for each JSON object of a stream, such as
// {"height": 20, "board": ["####..####"], "piece": "O", "next": "TI", "held": "S"}.
// One that gives no height has usualHeight.
func Positions(in io.Reader, usualHeight int, do func(Position) error) error {
	return textfile.EachJSON(in, func(value json.RawMessage) error {
		given, err := readMembers(value)
		if err != nil {
			return err
		}
		given.height = cmp.Or(given.height, float64(usualHeight))
		position, err := given.position()
		if err != nil {
			return err
		}
		return do(position)
	})
}

// members are those of a position, as a user gives them.
type members struct {
	height                 float64
	board                  []string
	piece, next, held, bag string
	hold                   string // an alias of held
	rowFrames, keyFrames   frames
	combo                  combo
	backToBack             bool
}

// frames is a count of frames, or 0 if it is not given.
type frames int

var wantFrames = fmt.Sprintf("a whole number from 1 to %d", board.MaxFrames)

func (f *frames) UnmarshalJSON(text []byte) error { return readCount(text, 1, board.MaxFrames, f) }

// combo is how many moves in a row have cleared rows.
type combo int

// longestCombo keeps a search's sums far from overflowing. No real combo comes near it.
const longestCombo = 1_000_000

var wantCombo = fmt.Sprintf("how many moves in a row have just cleared rows, from 0 to %d", longestCombo)

func (c *combo) UnmarshalJSON(text []byte) error { return readCount(text, 0, longestCombo, c) }

// readCount reads a whole number from least to most, which may be written as 2.0. A null is as good as left out.
func readCount[T ~int](text []byte, least, most float64, target *T) error {
	var count *float64
	if err := json.Unmarshal(text, &count); err != nil || count == nil {
		return err
	}
	if *count != math.Trunc(*count) || *count < least || *count > most {
		return fmt.Errorf("want a whole number from %v to %v", least, most)
	}
	*target = T(*count)
	return nil
}

func readMembers(value json.RawMessage) (members, error) {
	var object map[string]json.RawMessage
	if json.Unmarshal(value, &object) != nil {
		return members{}, fmt.Errorf("%s is no position: want one object after another, such as %s",
			show(value), example)
	}
	var given members
	fields := map[string]struct {
		target any
		want   string
	}{
		"height": {&given.height, "a whole number of rows, such as 20"},
		"board":  {&given.board, `a list of rows as text, top row first, such as ["####..####"]`},
		"piece":  {&given.piece, `a piece's letter, such as "O"`},
		"next":   {&given.next, `the letters of the preview as one text, such as "TI"`},
		"held":   {&given.held, `the held piece's letter, such as "S", or "-" for an empty hold`},
		"hold":   {&given.hold, `the held piece's letter, such as "S", or "-" for an empty hold`},
		"bag":    {&given.bag, `the letters left in the bag as one text, such as "JLZ"`},

		"row_frames": {&given.rowFrames, wantFrames},
		"key_frames": {&given.keyFrames, wantFrames},

		"combo":        {&given.combo, wantCombo},
		"back_to_back": {&given.backToBack, "true if the last clear was a spin or of four rows, and otherwise false"},
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		field, known := fields[strings.ToLower(key)]
		if !known {
			if err := checkOtherKey(key, object[key]); err != nil {
				return members{}, err
			}
			continue
		}
		if json.Unmarshal(object[key], field.target) != nil {
			return members{}, fmt.Errorf("%s is %s: want %s", key, show(object[key]), field.want)
		}
	}
	return given, nil
}

// show returns the start of a JSON value, on one line.
func show(value json.RawMessage) string {
	const longest = 40
	text := []rune(strings.Join(strings.Fields(string(value)), " "))
	if len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return string(text)
}

func (given members) position() (Position, error) {
	if given.board == nil {
		return Position{}, fmt.Errorf("board is missing; want a position such as %s", example)
	}
	if given.height != math.Trunc(given.height) || math.Abs(given.height) > math.MaxInt32 {
		return Position{}, fmt.Errorf("height is %v: want a whole number of rows", given.height)
	}
	piece, ok := board.ParsePiece(strings.ToUpper(given.piece))
	if !ok {
		return Position{}, fmt.Errorf("piece is %.20q: want one of I J L O S T Z", given.piece)
	}
	if given.held != "" && given.hold != "" && !strings.EqualFold(given.held, given.hold) {
		return Position{}, errors.New("held and hold name different pieces: give one of them")
	}
	held := cmp.Or(given.held, given.hold)
	emptyHold := held == board.EmptyHold
	if emptyHold {
		held = "" // the preview stays whole, since a flag may yet limit it
	}
	outlook, err := board.ParseOutlook(given.next, held)
	if err != nil {
		return Position{}, err
	}
	outlook.Streak = board.Streak{Combo: int(given.combo), BackToBack: given.backToBack}
	b, err := board.Parse(int(given.height), given.board)
	if err != nil {
		return Position{}, err
	}
	b.Dealt, err = board.ParseBag(given.bag)
	if err != nil {
		return Position{}, err
	}
	return Position{
		Board: b, Piece: piece, Outlook: outlook, EmptyHold: emptyHold,
		RowFrames: int(given.rowFrames), KeyFrames: int(given.keyFrames),
	}, nil
}
