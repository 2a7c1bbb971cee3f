package kernel

import (
	"slices"

	"stackwright/features/formula"
)

// byElement is the layout in which row i holds element i. It serves for any step. The row before the first element,
// and those after the last, can be asked for too, and are 0. So a Slice is just its operand's rows, counted anew.
type byElement struct {
	*draft
	fixed  formula.Fixed
	inputs inputs
}

// inputs are the steps that the sieve or the rater gives to byElement.
type inputs interface {
	has(n *formula.Node) bool
	// place adds any calls that give some rows of a step. Its place must have room for the other rows, from -1 on.
	place(d *draft, n *formula.Node, rows window) place
}

// borrowedElements returns a place for any value in the layout byElement.
func borrowedElements() place { return borrowed(-1) }

// linkResults adds the calls for the formulas, and returns the row of each one's result.
func (l byElement) linkResults(results []*formula.Node) (rows []place) {
	var needs []need
	for _, n := range results {
		needs = append(needs, need{step: n, rows: oneRow})
	}
	places := link(l, needs)
	for _, n := range results {
		rows = append(rows, places[n])
	}
	return rows
}

func (l byElement) isGiven(n *formula.Node) bool { return l.fixed[n] != nil || l.inputs.has(n) }

func (l byElement) operands(n *formula.Node, rows window) (needs []need) {
	rows = rows.within(window{end: n.N})
	switch {
	case rows.size() == 0:
		return nil
	case n.Op == formula.Slice:
		return []need{{step: n.A, rows: rows.moved(n.Value)}}
	case n.Op == formula.RowCounts:
		return []need{{step: n.A, rows: window{end: formula.Columns}}}
	case n.Op == formula.Reduce:
		_, terms := foldOf(n)
		return []need{{step: terms, rows: window{end: terms.N}}}
	}
	for _, operand := range n.Operands() {
		if operand.N == 1 {
			needs = append(needs, need{step: operand, rows: oneRow})
		} else {
			needs = append(needs, need{step: operand, rows: rows})
		}
	}
	return needs
}

func (l byElement) compute(n *formula.Node, rows window, places map[*formula.Node]place) place {
	elements := window{end: n.N}
	own := rows.within(elements)
	out := borrowedElements()
	switch {
	case l.fixed[n] != nil:
		return l.constantRows(l.fixed[n][:n.N], rows)
	case own.size() == 0: // only zeros are wanted
	case l.inputs.has(n):
		out = l.inputs.place(l.draft, n, own)
	case n.Op == formula.Slice:
		from := places[n.A].row(n.Value)
		if own == rows {
			return from
		}
		l.addOn(own, "Copy", out, from, from) // since the rows beside these must be 0, and the operand's are not
	case n.Op == formula.RowCounts:
		l.add("RowCounts", out, places[n.A], places[n.A], 1)
	case n.Op == formula.Reduce:
		l.reduce(n, out, places)
	default:
		l.elementwise(n, own, out, forEveryElement(n.A, places), forEveryElement(n.B, places))
	}
	for _, margin := range rows.outside(elements) {
		l.addOn(margin, "Copy", out, l.number(0), l.number(0))
	}
	return out
}

// forEveryElement returns an operand's place. The only row of a number serves for every element.
func forEveryElement(n *formula.Node, places map[*formula.Node]place) place {
	if n != nil && n.N == 1 {
		return places[n].repeated()
	}
	return places[n]
}

// constantRows returns some rows of a list that is the same for every move.
func (l byElement) constantRows(elements []int32, rows window) place {
	var numbers []int32
	for i := rows.first; i < rows.end; i++ {
		numbers = append(numbers, slices.Repeat([]int32{elementOr(0, elements, i)}, rowRegisters)...)
	}
	return place{buffer: l.constant(numbers), at: -rows.first * rowRegisters, stride: rowRegisters}
}

// elementOr returns element i of a list, or another number if there is none.
func elementOr(other int32, elements []int32, i int) int32 {
	if i < 0 || i >= len(elements) {
		return other
	}
	return elements[i]
}

// reduce begins with the first two elements, or with the count of the first, and folds the others into that.
func (l byElement) reduce(n *formula.Node, out place, places map[*formula.Node]place) {
	fold, terms := foldOf(n)
	rows := places[terms]
	begin, done := operationNames[formula.Op(n.Value)], 2
	if terms != n.A {
		begin, done = "Count", 1
	}
	l.add(begin, out, rows, rows.row(1), 1)
	l.add(fold, out, rows.row(done), l.number(^l.neutral(n)), terms.N-done)
}
