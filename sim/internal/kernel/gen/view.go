package main

import "fmt"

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

// view is the board as a feature sees it.
type view struct {
	*builder
	mode  mode
	width int    // of the piece, in delta mode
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
		return v.load(v.perMove("newHeight", i))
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
		return v.load(v.perMove("newCells", i))
	}
	return v.load(v.perColumn("piece", i))
}

// gap returns the number of empty cells that the piece covers in column i.
func (v *view) gap(i int) *node {
	if v.mode == delta {
		return v.sub(v.add(v.row(), v.shape(shapeBottom+i)), v.load(v.perColumn("colHeight", i)))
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

func (v *view) shape(field int) *node { return v.load(address{space: inShape, word: field * v.words}) }
func (v *view) boardHeight() *node    { return v.load(v.variable("height", 1, 0)) }

// row returns the row where the bottom of the piece landed.
func (v *view) row() *node { return v.load(v.perMove("row", 0)) }

func (v *view) pieceHeight() *node {
	if v.mode == delta {
		return v.shape(shapeHeight)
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

// memo returns a value of column i alone, which is computed again only if the
// column changed. In delta mode it is zero for a wall.
func (v *view) memo(name string, i int, value *node) *node {
	if v.mode == whole || v.changed(i) || v.isWall(i) {
		return value
	}
	at := v.perColumn(v.block+name, i)
	if v.mode == base {
		v.store(at, value)
	}
	return v.load(at)
}

// holes returns the holes of column i. Under the piece, they are all the empty cells below its lowest.
func (v *view) holes(i int) *node {
	if v.changed(i) {
		return v.without(v.plus(v.piece(i), -1), v.col(i))
	}
	return v.xor(v.below(v.height(i)), v.col(i))
}

// running returns a total that each column of the piece changes by a known
// amount, given the total for a whole board.
func (v *view) running(total func() *node, op func(x, y *node) *node, change func(i int) *node) *node {
	v.folds++
	at := v.variable(fmt.Sprint(v.block, v.folds), 1, 0)
	switch v.mode {
	case base:
		v.store(at, total())
		return v.load(at)
	case delta:
		return op(v.overPiece(op, change), v.load(at))
	default:
		return total()
	}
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

// countApart sums the set bits of terms that share no bit with the next term,
// so that two can be counted at once.
func (v *view) countApart(s span, f func(i int) *node) *node {
	var counts []*node
	for _, group := range v.groupApart(v.terms(s, f)) {
		counts = append(counts, v.count(group...))
	}
	return v.combine(s, v.add, counts)
}

// groupApart merges such terms as far as the mode allows, into the groups
// that are counted together.
func (v *view) groupApart(masks []*node) (groups [][]*node) {
	if v.mode == base {
		for _, m := range masks {
			groups = append(groups, []*node{m})
		}
		return groups
	}
	var merged []*node
	for i := 0; i < len(masks); i += 2 {
		merged = append(merged, all(v.or, masks[i:min(i+2, len(masks))]...))
	}
	return [][]*node{merged}
}
