package network

import (
	"math/bits"
	"slices"
	"sync"

	"stackwright/board"
)

// A pattern is a small part of a board, such as three neighbouring steps of its surface. Each has a table of the
// network's rows, with one row for every form that it can take, and a board picks one row of each table.

// The forms that the parts of a pattern can take.
const (
	stepForms  = 7  // the rise from one column to the next, from -3 or less to 3 or more
	coverForms = 6  // the cells over a column's top hole, from none to 5 or more
	digForms   = 10 // see outline.dig
)

// The sizes of the tables.
const (
	slopeTable = stepForms * stepForms * stepForms
	coverTable = coverForms * stepForms * stepForms
	digTable   = digForms * digForms
	cellsTable = 1 << board.Width
)

// The first rows of the last two kinds of table, counted as appendPatterns goes through them.
const (
	firstCellsRow  = FirstPatternRow + 7*slopeTable + 10*coverTable + 9*digTable
	firstColumnRow = firstCellsRow + cellsPatterns*cellsTable
)

// cellsPatterns is how many rows of the board are patterns themselves.
const cellsPatterns = 9

// RowCount returns how many rows a network has, for boards of that height.
func RowCount(height int) int { return firstColumnRow + board.Width*columnForms(height+1) }

// columnForms returns how many pairs of a height and a top hole there are, for columns lower than a height.
// A column of height h is given h+1 of them.
func columnForms(height int) int { return height * (height + 1) / 2 }

// patternOfRow tells, for every row of the tallest network, which of a board's Patterns can pick it, or else -1.
var patternOfRow = sync.OnceValue(func() []int8 {
	tableSizes := []int{FirstPatternRow - FirstBagRow}
	for _, table := range digitTables {
		tableSizes = append(tableSizes, table.size())
	}
	tableSizes = append(tableSizes, slices.Repeat([]int{cellsTable}, cellsPatterns)...)

	patterns := slices.Repeat([]int8{-1}, FirstBagRow)
	for pattern, size := range tableSizes {
		patterns = append(patterns, slices.Repeat([]int8{int8(pattern)}, size)...)
	}
	for i := range RowCount(board.MaxHeight) - firstColumnRow {
		patterns = append(patterns, int8(len(tableSizes)+i%board.Width))
	}
	return patterns
})

// appendPatterns appends the row that a board picks in each table.
func appendPatterns(rows []uint16, cols [board.Width]uint32) []uint16 {
	o := outlineOf(cols)
	firstRow := FirstPatternRow // of the next table
	pick := func(tableSize, form int) {
		rows = append(rows, uint16(firstRow+form))
		firstRow += tableSize
	}
	// Three steps in a row.
	for x := 1; x < board.Width-2; x++ {
		pick(slopeTable, (o.steps[x]*stepForms+o.steps[x+1])*stepForms+o.steps[x+2])
	}
	// The cover over a column's top hole, with the steps on both sides of it.
	for x := range board.Width {
		pick(coverTable, (o.cover(x)*stepForms+o.steps[x])*stepForms+o.steps[x+1])
	}
	// How two neighbouring columns stand to the board's top hole.
	for x := range board.Width - 1 {
		pick(digTable, o.dig(x)*digForms+o.dig(x+1))
	}
	// The cells of three rows each: up from the top hole, up from the lowest column, and down from the top.
	hole := max(o.topHole-1, 0)
	low := slices.Min(o.heights[:])
	top := slices.Max(o.heights[:])
	for _, y := range []int{hole, hole + 1, hole + 2, low, low + 1, low + 2, top - 1, top - 2, top - 3} {
		pick(cellsTable, cellsOfRow(cols, y))
	}
	// A column's height with its top hole. Only these tables grow with the board, so they come last and are
	// interleaved: no row's number then depends on the board's height.
	for x, height := range o.heights {
		form := columnForms(height) + o.holes[x]
		rows = append(rows, uint16(firstColumnRow+form*board.Width+x))
	}
	return rows
}

// outline is what the patterns need to know of a board's columns.
type outline struct {
	heights [board.Width]int
	holes   [board.Width]int     // the row of each column's top hole, from 1; 0 if it has none
	steps   [board.Width + 1]int // the form of the step up to each column from the one on its left; 0 at a wall
	topHole int                  // the highest of holes
}

func outlineOf(cols [board.Width]uint32) (o outline) {
	for x, column := range cols {
		o.heights[x] = bits.Len32(column)
		underSurface := uint32(1)<<o.heights[x] - 1
		o.holes[x] = bits.Len32(underSurface &^ column)
	}
	const steepest = stepForms / 2
	for x := 1; x < board.Width; x++ {
		rise := o.heights[x] - o.heights[x-1]
		o.steps[x] = min(max(rise, -steepest), steepest) + steepest
	}
	o.topHole = slices.Max(o.holes[:])
	return o
}

// cover returns the form of the cells over a column's top hole.
func (o *outline) cover(x int) int {
	if o.holes[x] == 0 {
		return 0
	}
	return min(o.heights[x]-o.holes[x], coverForms-1)
}

// dig says how a column stands to the board's top hole: 0 to 5 by its height, or 6 to 9 if it covers that hole.
func (o *outline) dig(x int) int {
	above := min(max(o.heights[x]+1-o.topHole, 0), 5)
	if o.topHole > 0 && o.holes[x] == o.topHole {
		return above + 4 // a column that covers the hole is at least 2 above
	}
	return above
}

// cellsOfRow returns a row as a binary number, whose highest bit is the leftmost cell. Under the floor it is 0.
func cellsOfRow(cols [board.Width]uint32, y int) (cells int) {
	if y < 0 {
		return 0
	}
	for _, column := range cols {
		cells = 2*cells + int(column>>y&1)
	}
	return cells
}
