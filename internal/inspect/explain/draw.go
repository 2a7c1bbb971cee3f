package explain

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"stackwright/board"
)

// Draw shows the move that is played and the next best side by side, each with its features' shares of its value.
func (e Explanation) Draw(out io.Writer, top int) error {
	if e.Best == nil {
		_, err := fmt.Fprintf(out, "%v fits nowhere: the game is lost.\n\n", e.pieces)
		return err
	}
	var text strings.Builder
	moves := e.leading(top)
	e.drawTable(&text, moves)
	for _, m := range moves {
		if m.Keys != nil {
			fmt.Fprintf(&text, "Keys of %s: %s\n", m.place(), m.describeKeys())
		}
	}
	for _, remark := range e.remarks() {
		fmt.Fprintln(&text, remark)
	}
	_, err := fmt.Fprintln(out, text.String())
	return err
}

// leading returns at most that many moves: the one that is played, and then the others by rating.
func (e Explanation) leading(top int) []Move {
	others := slices.DeleteFunc(slices.Clone(e.Moves), func(m Move) bool { return m.is(e.Best.move) })
	slices.SortStableFunc(others, func(a, b Move) int { return cmp.Compare(b.rating, a.rating) })
	moves := append([]Move{*e.Best}, others...)
	return moves[:min(top, len(moves))]
}

// drawTable draws a column of labels, and then a column for each move.
func (e Explanation) drawTable(text *strings.Builder, moves []Move) {
	const width = 19 // of a cell, unless one needs more
	table := tabwriter.NewWriter(text, width+1, 0, 1, ' ', 0)
	addRow := func(label string, cell func(Move) string) {
		fmt.Fprint(table, label)
		for _, m := range moves {
			fmt.Fprintf(table, "\t%*s", width, cell(m))
		}
		fmt.Fprintln(table)
	}

	addRow(fmt.Sprintf("%v: top %d of %d", e.pieces, len(moves), len(e.Moves)), Move.place)
	for y := drawnHeight(moves) - 1; y >= 0; y-- {
		addRow("", func(m Move) string { return "|" + Row(&m.move, y, m.Piece) + "|" })
	}
	addRow("", func(Move) string { return "+----------+" })
	addRow("feature", func(Move) string { return fmt.Sprintf("%6s %10s", "value", "share") })
	for _, f := range e.features {
		counts := slices.ContainsFunc(moves, func(m Move) bool { return m.shares[f.Name] != 0 })
		if !counts {
			continue
		}
		addRow(f.Name, func(m Move) string { return fmt.Sprintf("%6g %+10.4g", m.Features[f.Name], m.shares[f.Name]) })
	}
	addRow("rating", func(m Move) string { return fmt.Sprintf("%+.6g", m.Rating) })
	if e.Shortlist != nil {
		addRow("risk", Move.describeRisk)
	}
	_ = table.Flush() // to memory
}

// drawnHeight returns how many rows it takes to show the stack and each move's piece.
func drawnHeight(moves []Move) int {
	height := moves[0].move.Before.Stack()
	for _, m := range moves {
		height = max(height, m.move.Row+m.move.Shape.Height)
	}
	return height
}

// remarks says what decides the move, where the table does not.
func (e Explanation) remarks() (lines []string) {
	if e.Shortlist != nil {
		lines = append(lines, fmt.Sprintf("Of the %d highest ratings, the critic plays that with the least risk: "+
			"the logarithm of the discounted chance of dying.", len(e.Shortlist)))
	}
	if e.Blocked {
		lines = append(lines,
			"The dealt piece cannot appear, so under top-out spawn the game is lost before any of these moves.")
	}
	if e.Plan != nil {
		var steps []string
		for _, step := range e.Plan {
			steps = append(steps, step.Piece+" "+step.place())
		}
		lines = append(lines,
			"Each rating is of that move alone. The first is played, since it begins the best sequence:",
			"  "+strings.Join(steps, ", then "))
	}
	return lines
}

func (s Step) place() string {
	place := fmt.Sprintf("r=%d x=%d", s.R, s.X)
	if s.Y != 0 {
		place += fmt.Sprintf(" y=%d", s.Y)
	}
	if s.Hold {
		return "(held) " + place
	}
	return place
}

func (m Move) describeKeys() string {
	var keys []string
	for _, key := range m.Keys {
		keys = append(keys, string(key))
	}
	if m.move.Spin != board.NoSpin {
		keys = append(keys, fmt.Sprintf("(a %v spin)", m.move.Spin))
	}
	text := strings.Join(keys, " ")
	if m.move.Attack > 0 && m.Attack != nil {
		text += fmt.Sprint(", for attack ", m.move.Attack)
	}
	return text
}

func (m Move) describeRisk() string {
	if m.Risk == nil {
		return "not shortlisted"
	}
	return fmt.Sprintf("%+.3f", *m.Risk)
}

// Row draws row y as the piece lands, before any row clears, with that letter in the piece's cells.
func Row(m *board.Move, y int, letter string) (row string) {
	isFilled := func(b *board.Board, x int) bool { return b.Cols[x]&(1<<y) != 0 }
	withPiece := &m.Locked().After
	for x := range board.Width {
		switch {
		case isFilled(&m.Before, x):
			row += "#"
		case isFilled(withPiece, x):
			row += letter
		default:
			row += "."
		}
	}
	return row
}
