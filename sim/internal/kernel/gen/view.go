package main

import (
	"fmt"
	"math/bits"
	"slices"

	"stackwright/board"
)

const (
	columns = 10
	margin  = 2 // columns of wall kept on each side
)

// mode says what a feature's definition is being used for.
type mode int

const (
	// whole measures a board after a move.
	whole mode = iota
	// base measures a board before the move, and keeps the partial results.
	base
	// delta measures a move that clears no row, from base's partial results and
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

// view is the board as a feature sees it.
type view struct {
	*builder
	mode  mode
	width int    // of the piece, in delta mode
	turn         // likewise
	block string // the features being measured
	// keepValues says that the features' values go to the results too.
	keepValues bool
	folds      int // partial results that the block has used so far
}

func (v *view) changed(i int) bool { return v.mode == delta && i >= 0 && i < v.width }

// perColumn is a value that every column has, walls too.
func (v *view) perColumn(name string, i int) address {
	at := v.variable(name, columns+2*margin, i+margin)
	at.byX = v.mode == delta
	return at
}

// perMove is a value of the move being measured.
func (v *view) perMove(name string, i int) address {
	at := v.variable(fmt.Sprint(name, i), columns, 0)
	at.byX = v.mode == delta
	return at
}

func (v *view) isWall(i int) bool { return v.mode != delta && (i < 0 || i >= columns) }

// col returns the filled cells of column i. Walls are full.
func (v *view) col(i int) *node {
	switch {
	case v.isWall(i):
		return v.num(-1)
	case v.changed(i):
		return v.load(v.perMove("newCol", i))
	}
	return v.load(v.perColumn("col", i))
}

// height returns the height of column i. Walls are taller than any board.
func (v *view) height(i int) *node {
	switch {
	case v.isWall(i):
		return v.num(64)
	case v.changed(i):
		return v.plus(v.row(), v.shape.Top[i])
	}
	return v.load(v.perColumn("colHeight", i))
}

// before returns column i as it was before the move.
func (v *view) before(i int) *node {
	if v.mode == delta {
		return v.load(v.perColumn("col", i))
	}
	if v.isWall(i) {
		return v.num(-1)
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

// landed returns some rows of the shape, as rows of the board where the piece landed.
func (v *view) landed(rows int) *node { return v.times(v.load(v.perMove("unit", 0)), rows) }

// patch is a mask that can have only some of the shape's rows.
type patch struct {
	mask *node
	rows int
}

// countPatches returns the set bits of patches that share no row.
func (v *view) countPatches(patches []patch) *node {
	flags, union, single := v.num(0), v.num(0), true
	for _, p := range patches {
		if p.rows != 0 && !is(p.mask, 0) {
			flags, union, single = v.add(flags, v.flag(p.mask)), v.or(union, p.mask), single && bits.OnesCount(uint(p.rows)) == 1
		}
	}
	if single {
		return flags
	}
	return v.apply(opCountNear, union)
}

// touching returns how many of the piece's cells have a filled cell on that side. Each row has one that can.
func (v *view) touching(side int) *node {
	if v.mode != delta {
		return v.apply(opCountNear, v.overPiece(v.or, func(i int) *node { return v.and(v.piece(i), v.before(i+side)) }))
	}
	var patches []patch
	for i := range v.width {
		rows := v.rows(i) & v.mayBeFilled(i+side)
		patches = append(patches, patch{v.and(v.landed(rows), v.before(i+side)), rows})
	}
	return v.countPatches(patches)
}

// mayBeFilled returns the rows of the shape in which column i may have been filled before the move: not those that the piece fell through.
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
		return v.sub(v.plus(v.row(), v.shape.Bottom[i]), v.load(v.perColumn("colHeight", i)))
	}
	return v.excess(v.length(v.piece(i)), v.add(v.count(v.piece(i)), v.length(v.before(i))))
}

// overPiece combines f of each column that the piece may be in.
func (v *view) overPiece(op func(x, y *node) *node, f func(i int) *node) *node {
	n := columns
	if v.mode == delta {
		n = v.width
	}
	return all(op, each(0, n-1, f)...)
}

func each(from, to int, f func(i int) *node) (values []*node) {
	for i := from; i <= to; i++ {
		values = append(values, f(i))
	}
	return values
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

// cleared returns "lines" or "eroded", the piece's cells in those lines.
func (v *view) cleared(name string) *node {
	if v.mode == whole {
		return v.load(v.perMove(name, 0))
	}
	return v.num(0)
}

// holes returns the holes of column i. Under the piece, they are all the empty cells below its lowest.
func (v *view) holes(i int) *node {
	if v.changed(i) {
		return v.without(v.plus(v.landed(1<<v.shape.Bottom[i]), -1), v.before(i))
	}
	return v.xor(v.below(v.height(i)), v.col(i))
}

// running returns a total that a move changes by a known amount, given the total for a whole board.
func (v *view) running(total func() *node, op func(x, y *node) *node, change func() *node) *node {
	v.folds++
	at := v.variable(fmt.Sprint(v.block, v.folds), 1, 0)
	switch v.mode {
	case base:
		v.store(at, total())
		return v.load(at)
	case delta:
		return op(change(), v.load(at))
	default:
		return total()
	}
}

// runningByColumn is running, for a change that each column of the piece has a part in.
func (v *view) runningByColumn(total func() *node, op func(x, y *node) *node, change func(i int) *node) *node {
	return v.running(total, op, func() *node { return v.overPiece(op, change) })
}

// span describes terms, one for each position from first to last. The term at
// position i reads columns i-left to i+right.
type span struct {
	first, last, left, right int
	// walled says that a term beyond first or last is zero by itself.
	walled bool
}

var (
	singles    = span{first: 0, last: columns - 1}
	pairs      = span{first: 0, last: columns - 2, right: 1}
	triples    = span{first: 0, last: columns - 3, right: 2}
	neighbours = span{first: 0, last: columns - 1, left: 1, right: 1, walled: true}
)

// positions returns the terms that must be computed.
func (v *view) positions(s span) (from, to int) {
	if v.mode == delta {
		return -s.right, v.width - 1 + s.left
	}
	return s.first, s.last
}

// terms returns f of each position that must be computed.
func (v *view) terms(s span, f func(i int) *node) []*node {
	from, to := v.positions(s)
	return each(from, to, func(i int) *node {
		if v.mode != delta || s.walled || i >= s.first && i+columns-v.width <= s.last {
			return f(i)
		}
		return v.only(i, f(i), func(x int) bool { return x >= s.first && x <= s.last })
	})
}

// only returns value if the true column of position i is wanted, else zero.
func (v *view) only(i int, value *node, wanted func(x int) bool) *node {
	mask := func(x int) int {
		if wanted(x + i) {
			return -1
		}
		return 0
	}
	if v.mode == delta {
		return v.and(value, v.perX(mask))
	}
	return v.and(value, v.num(mask(0)))
}

// fold combines all the terms of a span with op, for which zero is neutral.
func (v *view) fold(s span, op func(x, y *node) *node, f func(i int) *node) *node {
	return v.combine(s, op, v.terms(s, f))
}

// combine is fold for terms that are already computed. Only base mode needs
// them one a position: it keeps what lies left and right of every piece.
func (v *view) combine(s span, op func(x, y *node) *node, terms []*node) *node {
	v.folds++
	left := func(x int) address { return v.variable(fmt.Sprint(v.block, v.folds, "left"), columns, x) }
	right := func(end int) address { return v.variable(fmt.Sprint(v.block, v.folds, "right"), columns, end-1) }
	switch v.mode {
	case delta:
		slices.SortStableFunc(terms, knownFirst) // so that those become one
		return op(op(all(op, terms...), v.load(byX(left(0)))), v.load(byX(right(v.width))))
	case base:
		// The frame starts as zeros, which is right where no term lies.
		for i, total := 0, terms[0]; i+s.first+s.right+1 < columns; i++ {
			v.store(left(i+s.first+s.right+1), total)
			total = op(total, terms[i+1])
		}
		for i, total := len(terms)-1, terms[len(terms)-1]; i+s.first-s.left >= 1; i-- {
			v.store(right(i+s.first-s.left), total)
			total = op(total, terms[i-1])
		}
	case whole:
	}
	return all(op, terms...)
}

func knownFirst(a, b *node) int {
	return map[bool]int{true: 1}[b.known] - map[bool]int{true: 1}[a.known]
}

// paired merges each mask with the next, with which it must share no bit, so that two are counted at once.
func (v *view) paired(masks []*node) (merged []*node) {
	for pair := range slices.Chunk(masks, 2) {
		merged = append(merged, all(v.or, pair...))
	}
	return merged
}
