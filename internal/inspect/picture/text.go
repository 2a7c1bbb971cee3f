package picture

import (
	"fmt"
	"strings"

	"stackwright/board"
)

// terminalColors are the cells' colours among a terminal's 256.
var terminalColors = [...]int{empty: 234, clearing: 231, garbage: 244, 51, 27, 208, 226, 40, 129, 196}

// Text draws the frame, in colour or with the pieces' letters. A cell is two characters wide.
func (f *Frame) Text(color bool) (lines []string) {
	for y := f.Height - 1; y >= 0; y-- {
		lines = append(lines, "|"+drawCells(f.rows[y][:], color, ".")+"|")
	}
	lines = append(lines, "+"+strings.Repeat("--", board.Width)+"+")

	var panel []string
	for _, s := range f.panel() {
		panel = append(panel, fmt.Sprintf(" %-7s", s.label))
		for _, row := range s.cells {
			panel = append(panel, drawCells(row[:], color, " "))
		}
	}
	if panel == nil {
		return lines
	}
	// Either may be the taller.
	for len(lines) < len(panel) {
		lines = append(lines, strings.Repeat("  ", board.Width+1))
	}
	for len(panel) < len(lines) {
		panel = append(panel, strings.Repeat("  ", slotColumns))
	}
	for i := range lines {
		lines[i] += " " + panel[i]
	}
	return lines
}

// drawCells draws a row. Without colour, blank stands for an empty cell.
func drawCells(cells []cell, color bool, blank string) (line string) {
	for _, c := range cells {
		switch {
		case color: // two spaces on that background
			line += fmt.Sprintf("\x1b[48;5;%dm  \x1b[0m", terminalColors[c])
		case c == empty:
			line += " " + blank
		case c == clearing:
			line += " ="
		case c == garbage:
			line += " #"
		default:
			line += " " + board.Piece(c-firstPiece).String()
		}
	}
	return line
}

// NameClear names a move as players do, such as "T-spin double". emptied says that it leaves no cell on the board.
// A move with neither a spin nor a clear has no name.
func NameClear(lines int, spin board.Spin, emptied bool) string {
	if lines > 0 && emptied {
		return "perfect clear"
	}
	spinName := [...]string{board.MiniSpin: "mini T-spin", board.FullSpin: "T-spin"}[spin]
	rowsName := [...]string{"", "single", "double", "triple", "tetris"}[lines]
	return strings.TrimSpace(spinName + " " + rowsName)
}
