package kernel

import (
	"slices"

	"stackwright/features/formula"
)

// A piece changes only the few columns that it lands in. Many a formula reduces a list whose every element depends
// only on nearby columns, as sum(abs(diff(heights))) does. In the sieve, such a total is found as gen/totals.go finds
// those of the blocks. One program computes the terms of the board before the move, and keeps, for every x, the total
// of those before x and of those from x on. A move then needs only the terms that read the piece's columns.

// nearTotal is a Reduce that is computed in that way.
type nearTotal struct {
	reduce *formula.Node
	reach  window // the terms that a piece in column 0 alone would change, and term 0
	// before and from are rows whose register x has those two totals. They may be read up to a row off either end.
	before, from place
}

// findNearTotals returns the steps that are best computed as nearTotals.
func (w *workspace) findNearTotals(results []*formula.Node, fixed formula.Fixed) (totals []nearTotal) {
	const usualWidth = 2 // of a piece
	reaches := map[*formula.Node]window{}
	for _, n := range formula.Steps(results...) {
		if reach, ok := reachOf(n, reaches, fixed); ok {
			reaches[n] = reach
		}
		if n.Op != formula.Reduce || reaches[n.A].size() == 0 {
			continue
		}
		reach := reaches[n.A].joined(oneRow)
		if reach.size()+usualWidth-1 < n.A.N { // fewer terms change than there are
			totals = append(totals, w.newNearTotal(n, reach))
		}
	}
	return totals
}

// reachOf returns the elements of a step that column 0 of the board can change; any other column changes those that
// are as much further on. It reports false if there is no such rule, as for a number that depends on the move.
func reachOf(n *formula.Node, reaches map[*formula.Node]window, fixed formula.Fixed) (reach window, ok bool) {
	switch {
	case fixed[n] != nil:
		return window{}, true
	case isBoard(n.Op):
		return oneRow, true
	case n.N == 1 || n.Op == formula.RowCounts:
		return window{}, false
	}
	for _, operand := range n.Operands() {
		ofOperand, ok := reaches[operand]
		if !ok {
			return window{}, false
		}
		reach = reach.joined(ofOperand)
	}
	if n.Op == formula.Slice {
		reach = reach.moved(-n.Value)
	}
	return reach, true
}

func (w *workspace) newNearTotal(reduce *formula.Node, reach window) nearTotal {
	const rows = 5 // the two, with one before them and two after, whose totals have no terms
	memory := w.filled(slices.Repeat([]int32{w.neutral(reduce)}, rows*rowRegisters))
	return nearTotal{
		reduce: reduce,
		reach:  reach,
		before: place{buffer: memory, at: rowRegisters, stride: 1},
		from:   place{buffer: memory, at: 2 * rowRegisters, stride: 1},
	}
}

// byDrop is the layout of nearTotals. Register x of row i holds element x+i, with the piece dropped at x. So the rows
// from 0 are the piece's own columns, wherever it is. A list that no move changes needs only one register for each
// element, and each of its rows begins a register after the last. Elements that a list does not have hold anything.
type byDrop struct {
	*draft
	fixed  formula.Fixed
	boards *sieveBoards
}

// linkBase adds the calls that fill the totals' rows, for boards without a piece.
func (l byDrop) linkBase(totals []nearTotal) {
	var needs []need
	for _, t := range totals {
		needs = append(needs, need{step: t.reduce.A, rows: oneRow})
	}
	places := link(l, needs)
	for _, t := range totals {
		scan := "Scan" + operationNames[formula.Op(t.reduce.Value)]
		l.add(scan, t.before, places[t.reduce.A], l.limits(t.reduce.A.N, l.neutral(t.reduce), oneRow), 1)
	}
}

// linkTotals adds the calls that give the totals after the moves, and returns the row of each.
func (l byDrop) linkTotals(totals []nearTotal) map[*formula.Node]place {
	var needs []need
	for _, t := range totals {
		_, terms := foldOf(t.reduce)
		changed := t.reach.joined(t.reach.moved(l.boards.width - 1)) // by the piece's first column, up to its last
		needs = append(needs, need{step: terms, rows: changed})
	}
	places := link(l, needs)
	rows := map[*formula.Node]place{}
	for i, t := range totals {
		changed := needs[i].rows
		out := borrowedElements()
		l.add(operationNames[formula.Op(t.reduce.Value)], out, t.before.row(changed.first), t.from.row(changed.end), 1)
		fold, terms := foldOf(t.reduce)
		limits := l.limits(terms.N, l.neutral(t.reduce), changed)
		l.add(fold, out, places[terms].row(changed.first), limits.row(changed.first), changed.size())
		rows[t.reduce] = out
	}
	return rows
}

func (l byDrop) isGiven(n *formula.Node) bool { return l.fixed[n] != nil || measureOf(n) != noMeasure }

func (l byDrop) operands(n *formula.Node, rows window) (needs []need) {
	if n.Op == formula.Slice {
		rows = rows.moved(n.Value)
	}
	for _, operand := range n.Operands() {
		needs = append(needs, need{step: operand, rows: rows})
	}
	return needs
}

func (l byDrop) compute(n *formula.Node, rows window, places map[*formula.Node]place) place {
	out := borrowed(rows.first)
	switch {
	case l.fixed[n] != nil:
		return l.constantRows(l.fixed[n][:], 0, rows)
	case measureOf(n) != noMeasure:
		return l.boards.byDrop(l.draft, measureOf(n), rows)
	case n.Op == formula.Slice:
		from := places[n.A].row(n.Value)
		isWithin := n.Value >= 0 && n.Value+n.N <= n.A.N
		if isWithin || l.isZeroOffBoard(n.A) {
			return from
		}
		l.addOn(rows, "And", out, from, l.limits(n.A.N, 0, rows.moved(n.Value)).row(n.Value))
	default:
		l.elementwise(n, rows, out, places[n.A], places[n.B])
	}
	return out
}

// isZeroOffBoard reports whether a list of ten is sure to hold 0 for the elements that it does not have. That is so of
// what is given, and most operations make 0 of zeros. It looks only one step back, which is enough for the grid empty.
func (l byDrop) isZeroOffBoard(n *formula.Node) bool {
	isComputed := func(operand *formula.Node) bool { return !l.isGiven(operand) }
	keepsZeros := n.Op != formula.Slice && n.Op != formula.Equal && n.Op != formula.Lookup
	return l.isGiven(n) || keepsZeros && !slices.ContainsFunc(n.Operands(), isComputed)
}

// constantRows returns some rows of a list that is the same for every move. Elements that it lacks have another number.
func (l byDrop) constantRows(elements []int32, other int32, rows window) place {
	var numbers []int32
	for i := rows.first; i < rows.end+rowRegisters; i++ {
		numbers = append(numbers, elementOr(other, elements, i))
	}
	return place{buffer: l.constant(numbers), at: -rows.first, stride: 1}
}

// limits returns the rows by which a fold takes the elements of a list of that size, and the neutral number elsewhere.
func (l byDrop) limits(size int, neutral int32, rows window) place {
	return l.constantRows(slices.Repeat([]int32{^neutral}, size), neutral, rows)
}
