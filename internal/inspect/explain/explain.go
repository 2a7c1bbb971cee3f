// Package explain shows why a policy makes its move.
package explain

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"stackwright/board"
	"stackwright/features"
	"stackwright/sim"
	"stackwright/weights"
)

// Positions calls do for each line of JSON such as
// {"height": 20, "board": ["####..####"], "piece": "O"}.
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
		if err != nil {
			return fmt.Errorf("line %d: %w", n, err)
		}
		if err := do(p); err != nil {
			return err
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
	p.Board, err = board.Parse(given.Height, given.Board)
	return p, err
}

// Move is a legal move and its measures.
type Move struct {
	R        int            `json:"r"`
	X        int            `json:"x"`
	Shape    []string       `json:"shape"`
	After    []string       `json:"after"`
	Score    float64        `json:"score"`
	Features weights.Vector `json:"features"` // the value of every feature

	move   board.Move
	shares weights.Vector
	rank   int // the player's whole-number score
}

// Explanation is a position's moves, by turn and then by column.
type Explanation struct {
	Best  *Move  `json:"best"` // nil if the piece fits nowhere
	Moves []Move `json:"moves"`
	piece board.Piece
}

// New explains a position, in which the kernel made the given choice.
func New(policy *weights.Policy, player *weights.Player, p sim.Position, choice sim.Choice) Explanation {
	e := Explanation{Moves: []Move{}, piece: p.Piece}
	for _, at := range p.Piece.Placements() {
		m := Move{R: at.Turn, X: at.Column + 1, Features: weights.Vector{}}
		if !p.Board.Drop(p.Piece, at, &m.move) {
			continue
		}
		m.Shape, m.After, m.shares, m.rank = m.move.Shape.Rows(), m.move.After.Rows(), policy.Shares(&m.move), player.Score(&m.move)
		for _, f := range features.All() {
			m.Features[f.Name] = f.Value(&m.move)
			// Weights near the largest float would overflow.
			m.shares[f.Name] = min(max(m.shares[f.Name], -math.MaxFloat64/128), math.MaxFloat64/128)
			m.Score += m.shares[f.Name]
		}
		e.Moves = append(e.Moves, m)
		if !choice.Lost && at == choice.Placement {
			e.Best = &m
		}
	}
	return e
}

// Draw shows the top moves side by side, each with its features' shares of its score.
func (e Explanation) Draw(out io.Writer, top int) error {
	if e.Best == nil {
		_, err := fmt.Fprintf(out, "%v fits nowhere: the game is lost.\n\n", e.piece)
		return err
	}
	moves := slices.Clone(e.Moves)
	slices.SortStableFunc(moves, func(a, b Move) int { return cmp.Compare(b.rank, a.rank) })
	moves = moves[:min(top, len(moves))]
	var s strings.Builder
	row := func(label string, cell func(m *Move) string) {
		line := fmt.Sprintf("%-19s", label)
		for i := range moves {
			line += fmt.Sprintf(" %19s", cell(&moves[i]))
		}
		s.WriteString(line + "\n")
	}
	row(fmt.Sprintf("%v: top %d of %d", e.piece, len(moves), len(e.Moves)), func(m *Move) string { return fmt.Sprintf("r=%d x=%d", m.R, m.X) })
	height := moves[0].move.Before.Stack()
	for _, m := range moves {
		height = max(height, m.move.Row+m.move.Shape.Height)
	}
	for y := height - 1; y >= 0; y-- {
		row("", func(m *Move) string { return "|" + picture(&m.move, y, e.piece) + "|" })
	}
	row("", func(*Move) string { return "+----------+" })
	row("feature", func(*Move) string { return fmt.Sprintf("%6s %10s", "value", "share") })
	for _, f := range features.All() {
		if slices.ContainsFunc(moves, func(m Move) bool { return m.shares[f.Name] != 0 }) {
			row(f.Name, func(m *Move) string { return fmt.Sprintf("%6g %+10.4g", m.Features[f.Name], m.shares[f.Name]) })
		}
	}
	row("score", func(m *Move) string { return fmt.Sprintf("%+.6g", m.Score) })
	_, err := fmt.Fprintln(out, s.String())
	return err
}

// picture draws row y as the piece lands, before any row clears.
func picture(m *board.Move, y int, piece board.Piece) (row string) {
	for x, c := range m.Before.Cols {
		if j := x - m.Column; j >= 0 && j < m.Shape.Width && m.Shape.Cols[j]<<m.Row>>y&1 != 0 {
			row += piece.String()
		} else {
			row += string(".#"[c>>y&1])
		}
	}
	return row
}
