package board

import (
	"fmt"
	"strings"
)

// CheckHeight returns an error unless a board can have this many rows.
func CheckHeight(height int) error {
	if height < MinHeight || height > MaxHeight {
		return fmt.Errorf("height must be %d to %d, not %d", MinHeight, MaxHeight, height)
	}
	return nil
}

// Parse reads a board as Rows draws it: top row first, '#' for a filled cell
// and '.' for an empty one. Empty rows above the stack may be left out.
func Parse(height int, rows []string) (Board, error) {
	if err := CheckHeight(height); err != nil {
		return Board{}, err
	}
	if len(rows) > height {
		return Board{}, fmt.Errorf("the board has %d rows, but its height is %d", len(rows), height)
	}
	b := Board{Height: height}
	for i, row := range rows {
		if len(row) != Width || strings.Trim(row, "#.") != "" {
			return Board{}, fmt.Errorf("board row %d is %.40q: want %d cells, each '#' or '.'", i+1, row, Width)
		}
		if !strings.Contains(row, ".") {
			return Board{}, fmt.Errorf("board row %d is full, so it would have been cleared", i+1)
		}
		for x := range Width {
			if row[x] == '#' {
				b.Cols[x] |= 1 << (len(rows) - 1 - i)
			}
		}
	}
	return b, nil
}
