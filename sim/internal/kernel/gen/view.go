package main

import (
	"fmt"
	"slices"

	"stackwright/board"
)

const (
	columns = board.Width
	margin  = 2 // columns of wall kept on each side

	// A wall is a column that is full, and taller than any board.
	fullColumn = -1
	wallHeight = 64
)

// mode says what a feature's definition is being used for.
type mode int

const (
	// whole computes the features of a board after a move.
	whole mode = iota
	// base computes those of a board before the move, and keeps the partial results.
	base
	// delta rates a move that clears no row, from base's partial results and
	// the columns that changed. Columns count from the piece's leftmost one.
	delta
)

// turn is one way that a piece can be turned. Each has a sieve of its own, in which its shape is constant.
type turn struct {
	shape  *board.Shape
	number int
	last   bool // of its piece
}

// turns returns each piece's distinct turns.
func turns() (list []turn) {
	for p := range board.Piece(board.Pieces) {
		for _, at := range p.Placements() {
			if at.Column == 0 {
				list = append(list, turn{shape: p.Shape(at.Turn), number: at.Turn})
			}
		}
		list[len(list)-1].last = true
	}
	return list
}

// rows returns those of the shape's column i, as a mask. It may be outside the shape.
func (t turn) rows(i int) int {
	if i < 0 || i >= t.shape.Width {
		return 0
	}
	return int(t.shape.Cols[i])
}

// view is the board as a feature sees it. A column is a mask of its filled cells, with bit 0 at the floor.
type view struct {
	*builder
	mode  mode
	width int // of the piece, in delta mode
	turn      // likewise
	// keepValues says that the features' values go to the results too.
	keepValues bool
	// fromZero says that in base mode a running total is 0, whatever the board.
	fromZero bool
	// boardName, if not empty, names a board in the frame to measure in place of that after the move.
	boardName string

	// These name the partial results: see totals.go.
	totalsName string
	totals     int // how many have been used under that name
}

// changed reports whether column i is one that the piece is known to be in.
func (v *view) changed(i int) bool { return v.mode == delta && i >= 0 && i < v.width }

// perColumn is a value that every column has, walls too.
func (v *view) perColumn(name string, i int) address {
	at := v.variable(name, columns+2*margin, i+margin)
	at.byX = v.mode == delta
	return at
}

// perMove is a value of the move being rated.
func (v *view) perMove(name string, i int) address {
	at := v.variable(fmt.Sprint(name, i), columns, 0)
	at.byX = v.mode == delta
	return at
}

// isWall reports whether column i is known to be a wall. In delta mode that depends on x, and the frame tells.
func (v *view) isWall(i int) bool { return v.mode != delta && (i < 0 || i >= columns) }

// col returns the filled cells of column i. Walls are full.
func (v *view) col(i int) *node {
	switch {
	case v.isWall(i):
		return v.num(fullColumn)
	case v.changed(i):
		return v.load(v.perMove("newCol", i))
	}
	return v.load(v.perColumn(v.boardName+"col", i))
}

// height returns the height of column i. Walls are taller than any board.
func (v *view) height(i int) *node {
	switch {
	case v.isWall(i):
		return v.num(wallHeight)
	case v.changed(i):
		return v.plus(v.row(), v.shape.Top[i])
	}
	return v.storedHeight(i)
}

// storedHeight returns the height that the frame has for column i. In delta mode it is that before the move.
func (v *view) storedHeight(i int) *node { return v.load(v.perColumn(v.boardName+"colHeight", i)) }

// before returns column i as it was before the move.
func (v *view) before(i int) *node {
	if v.mode == delta {
		return v.load(v.perColumn("col", i))
	}
	if v.isWall(i) {
		return v.num(fullColumn)
	}
	return v.load(v.perColumn("before", i))
}

// piece returns the piece's cells in column i, where it landed.
func (v *view) piece(i int) *node {
	if v.mode == delta {
		return v.landed(v.rows(i))
	}
	return v.load(v.perColumn("piece", i))
}

// landed returns some rows of the shape, as rows of the board where the piece landed. The unit is 1 << row.
func (v *view) landed(rows int) *node { return v.times(v.load(v.perMove("unit", 0)), rows) }

// patch is a mask that can have only some of the shape's rows.
type patch struct {
	mask *node
	rows int
}

// countPatches returns the set bits of patches that share no row.
// If each can have only one, it is cheaper to add up which of them are not zero than to count bits.
func (v *view) countPatches(patches []patch) *node {
	flags := v.num(0)
	union := v.num(0)
	singleRows := true
	for _, p := range patches {
		if p.rows == 0 || is(p.mask, 0) {
			continue
		}
		flags = v.add(flags, v.flag(p.mask))
		union = v.or(union, p.mask)
		singleRows = singleRows && onesIn(p.rows) == 1
	}
	if singleRows {
		return flags
	}
	return v.apply(opCountNear, union)
}

// touching returns how many of the piece's cells have a filled cell on that side, which is -1 or 1.
// Each row of the piece has just one cell that can.
func (v *view) touching(side int) *node {
	if v.mode != delta {
		rows := v.overPiece(v.or, func(i int) *node { return v.and(v.piece(i), v.before(i+side)) })
		return v.apply(opCountNear, rows)
	}
	var patches []patch
	for i := range v.width {
		rows := v.rows(i) & v.mayBeFilled(i+side)
		patches = append(patches, patch{mask: v.and(v.landed(rows), v.before(i+side)), rows: rows})
	}
	return v.countPatches(patches)
}

// mayBeFilled returns the rows of the shape in which column i may have been filled before the move.
// Those that the piece fell through cannot have been.
func (v *view) mayBeFilled(i int) int {
	if v.changed(i) {
		return 1<<v.shape.Bottom[i] - 1
	}
	return 1<<v.shape.Height - 1
}

// step returns how much higher column i+1 is than column i.
func (v *view) step(i int) *node {
	if v.changed(i) && v.changed(i+1) {
		return v.num(v.shape.Top[i+1] - v.shape.Top[i])
	}
	return v.sub(v.height(i+1), v.height(i))
}

// gap returns the number of empty cells that the piece covers in column i.
func (v *view) gap(i int) *node {
	if v.mode == delta {
		return v.sub(v.plus(v.row(), v.shape.Bottom[i]), v.storedHeight(i))
	}
	// It is the piece's top, less its cells and the column's old height. Without a cell of the piece, that top is 0.
	top := v.length(v.piece(i))
	return v.excess(top, v.add(v.count(v.piece(i)), v.length(v.before(i))))
}

// overPiece combines f of each column that the piece may be in. Outside delta mode, that is all ten.
func (v *view) overPiece(op func(x, y *node) *node, f func(i int) *node) *node {
	n := columns
	if v.mode == delta {
		n = v.width
	}
	return all(op, each(0, n-1, f)...)
}

func (v *view) boardHeight() *node { return v.load(v.variable("height", 1, 0)) }

// row returns the row where the bottom of the piece landed.
func (v *view) row() *node { return v.load(v.perMove("row", 0)) }

func (v *view) pieceHeight() *node {
	if v.mode == delta {
		return v.num(v.shape.Height)
	}
	return v.load(v.perMove("pieceHeight", 0))
}

// pieceTop returns the height of the piece's top.
func (v *view) pieceTop() *node { return v.add(v.row(), v.pieceHeight()) }

// cleared returns "lines" or "eroded", the piece's cells in those lines. The sieve rates no move that has any.
func (v *view) cleared(name string) *node {
	if v.mode == whole {
		return v.load(v.perMove(name, 0))
	}
	return v.num(0)
}

// surfaceOf returns the cells of column i up to its top, filled or not.
func (v *view) surfaceOf(i int) *node { return v.below(v.height(i)) }

// holes returns the holes of column i. Under the piece, they are all the empty cells below its lowest.
func (v *view) holes(i int) *node {
	if v.changed(i) {
		underPiece := v.plus(v.landed(1<<v.shape.Bottom[i]), -1) // a bit, less 1, is all the bits under it
		return v.without(underPiece, v.before(i))
	}
	return v.xor(v.surfaceOf(i), v.col(i))
}

// paired merges each mask with the next, with which it must share no bit, so that two are counted at once.
func (v *view) paired(masks []*node) (merged []*node) {
	for pair := range slices.Chunk(masks, 2) {
		merged = append(merged, all(v.or, pair...))
	}
	return merged
}
