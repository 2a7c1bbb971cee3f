package explain

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"stackwright/board"
	"stackwright/sim"
)

// Positions calls do for each line of JSON such as
// {"height": 20, "board": ["####..####"], "piece": "O", "next": "TI", "held": "S"}.
func Positions(in io.Reader, do func(sim.Position) error) error {
	const longestLine = 1 << 20
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, longestLine)
	n := 1
	for ; lines.Scan(); n++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		p, err := parsePosition(lines.Bytes())
		if err == nil {
			err = do(p)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", n, err)
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("line %d: %w", n, err)
	}
	return nil
}

func parsePosition(line []byte) (p sim.Position, err error) {
	var given struct {
		Height int      `json:"height"`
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
	if p.Board, err = board.Parse(given.Height, given.Board); err == nil {
		p.Board.Dealt, err = board.ParseBag(given.Bag)
	}
	return p, err
}
