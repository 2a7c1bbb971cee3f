package kernel

import "stackwright/features/formula"

// measure is a list, by column, that the sieve can give a program.
type measure int

const (
	filled measure = iota
	heights
	holes
	previous
	landed
	noMeasure
)

// measureOf tells which measure a step is, by the way that package formula builds it.
func measureOf(n *formula.Node) measure {
	switch {
	case n.Op == formula.Filled:
		return filled
	case n.Op == formula.Previous:
		return previous
	case n.Op == formula.Landed:
		return landed
	case n.Op == formula.Length && n.A.Op == formula.Filled:
		return heights
	case n.Op == formula.Xor && n.B.Op == formula.Filled && n.A.Op == formula.Below && measureOf(n.A.A) == heights:
		return holes
	default:
		return noMeasure
	}
}

// sieveBoards are the measures of the boards of a turn, in the layout byDrop.
type sieveBoards struct {
	width     int              // of the piece; 0 before the move
	unchanged [noMeasure]place // for the columns that the piece is not in
	changed   [noMeasure]place // for the others, in the rows from 0 to width
}

// mostReach is how far from the piece's columns a nearTotal can read.
const mostReach = 8

// newUnchanged returns memory for the measures before the move. They are 0 off the board.
func (w *workspace) newUnchanged() (unchanged [noMeasure]place) {
	for m := range unchanged {
		unchanged[m] = place{buffer: w.kept(slotRows + rowRegisters), at: mostReach, stride: 1}
	}
	unchanged[previous] = unchanged[filled]
	return unchanged
}

// dropPiece begins a program with the call that drops a turn of that width. Which turn is set before each run.
func dropPiece(d *draft, unchanged [noMeasure]place, width int) *sieveBoards {
	b := &sieveBoards{width: width, unchanged: unchanged}
	for _, m := range []measure{filled, heights, holes} {
		b.changed[m] = borrowed(-mostReach)
	}
	d.add("Drop0", b.changed[filled], b.changed[heights], b.changed[holes], 1)
	return b
}

// changedRows returns a measure of the piece's columns. That of the piece alone is computed when first asked for.
func (b *sieveBoards) changedRows(d *draft, m measure) place {
	if m == landed && b.changed[m].buffer == nil {
		b.changed[m] = borrowed(-mostReach)
		d.add("Xor", b.changed[m], b.changed[filled], b.unchanged[filled], b.width)
	}
	return b.changed[m]
}

// byDrop returns some rows of a measure, in that layout.
func (b *sieveBoards) byDrop(d *draft, m measure, rows window) place {
	if b.width == 0 || m == previous {
		return b.unchanged[m]
	}
	out := b.changedRows(d, m)
	for _, margin := range rows.outside(window{end: b.width}) {
		d.addOn(margin, "Copy", out, b.unchanged[m], b.unchanged[m])
	}
	return out
}

// byElement returns some rows of a measure, in that layout. With the piece at x, its column i is the board's x+i.
func (b *sieveBoards) byElement(d *draft, m measure, rows window) place {
	out := borrowedElements()
	d.addOn(rows, "Repeat", out, b.unchanged[m], b.unchanged[m])
	if m != previous {
		changed := b.changedRows(d, m)
		d.add("Diagonal", out, changed, changed, b.width)
	}
	return out
}
