package explain

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"stackwright/board"
	"stackwright/internal/base/files"
	"stackwright/sim"
)

// Positions calls do for each line of JSON such as
// {"height": 20, "board": ["####..####"], "piece": "O", "next": "TI", "held": "S"}.
func Positions(in io.Reader, do func(sim.Position) error) error {
	return files.EachLine(in, func(line string) error {
		p, err := parsePosition([]byte(line))
		if err != nil {
			return err
		}
		return do(p)
	})
}

func parsePosition(line []byte) (p sim.Position, err error) {
	var given struct {
		Height float64  `json:"height"`
		Board  []string `json:"board"`
		Piece  string   `json:"piece"`
		Next   string   `json:"next"`
		Held   string   `json:"held"`
		Hold   string   `json:"hold"` // an alias
		Bag    string   `json:"bag"`
	}
	if err = json.Unmarshal(line, &given); err == nil && (given.Height == 0 || given.Board == nil) {
		err = errors.New("height or board is missing")
	}
	if err != nil {
		return p, fmt.Errorf(`%w; want one position a line, such as {"height": 20, "board": ["####..####"], "piece": "O"}`, err)
	}
	if given.Height != math.Trunc(given.Height) || math.Abs(given.Height) > math.MaxInt32 {
		return p, fmt.Errorf("height is %v: want a whole number of rows", given.Height)
	}
	var ok bool
	if p.Piece, ok = board.ParsePiece(strings.ToUpper(given.Piece)); !ok {
		return p, fmt.Errorf("piece is %.20q: want one of I J L O S T Z", given.Piece)
	}
	if given.Held != "" && given.Hold != "" && !strings.EqualFold(given.Held, given.Hold) {
		return p, errors.New("held and hold name different pieces: give one of them")
	}
	if p.Outlook, err = board.ParseOutlook(given.Next, cmp.Or(given.Held, given.Hold)); err != nil {
		return p, err
	}
	if p.Board, err = board.Parse(int(given.Height), given.Board); err == nil {
		p.Board.Dealt, err = board.ParseBag(given.Bag)
	}
	return p, err
}
