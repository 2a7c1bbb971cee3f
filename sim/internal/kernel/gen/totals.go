package main

import (
	"fmt"
	"slices"
)

// A feature is a total over the board, and a piece changes only a few columns of it. The helpers here let one
// definition serve all three modes: base mode stores partial results, and delta mode builds on them.
// There are two ways.
//
//   - running keeps the total itself. It serves where the change that a piece makes is easy to say.
//   - fold keeps, for every x, the total of the terms left of x and that of the terms right of x.
//     A move then needs only the terms that read the piece's columns.
//
// The modes find the same partial results by asking for them in the same order, since those are numbered.

// nameTotals begins a new series of partial results.
func (v *view) nameTotals(name string) {
	v.totalsName = name
	v.totals = 0
}

// nextTotal returns the name of the next partial result.
func (v *view) nextTotal() string {
	v.totals++
	return fmt.Sprint(v.totalsName, v.totals)
}

// shared computes something that several blocks need, and keeps its partial results where each of them finds them.
func (v *view) shared(name string, compute func() *node) *node {
	outer := *v
	v.nameTotals(name)
	value := compute()
	v.totalsName = outer.totalsName
	v.totals = outer.totals
	return value
}

// running returns a total that a move changes by a known amount, given the total for a whole board.
func (v *view) running(total func() *node, op func(x, y *node) *node, change func() *node) *node {
	at := v.variable(v.nextTotal(), 1, 0)
	switch v.mode {
	case base:
		if v.fromZero {
			total = func() *node { return v.num(0) }
		}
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

// fold combines all the terms of a span with op, for which zero is neutral.
func (v *view) fold(s span, op func(x, y *node) *node, f func(i int) *node) *node {
	return v.combine(s, op, v.terms(s, f))
}

// terms returns f of each position that must be computed. In delta mode, those are the ones that read the piece.
func (v *view) terms(s span, f func(i int) *node) []*node {
	if v.mode != delta {
		return each(s.first, s.last, f)
	}
	lastX := columns - v.width
	return each(-s.right, v.width-1+s.left, func(i int) *node {
		alwaysInSpan := i >= s.first && i+lastX <= s.last
		if s.walled || alwaysInSpan {
			return f(i)
		}
		return v.only(i, f(i), func(column int) bool { return column >= s.first && column <= s.last })
	})
}

// only returns value if the board's column at position i is wanted, else zero.
func (v *view) only(i int, value *node, wanted func(column int) bool) *node {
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

// combine is fold for terms that are already computed. Only base mode needs exactly one for each position.
func (v *view) combine(s span, op func(x, y *node) *node, terms []*node) *node {
	name := v.nextTotal()
	// leftOf(x) holds the terms that read only columns before x, and from(x) those that read only x and later ones.
	// The frame starts as zeros, which is right where there is no such term.
	leftOf := func(x int) address { return v.variable(name+"left", columns, x) }
	from := func(x int) address { return v.variable(name+"right", columns, x-1) }

	switch v.mode {
	case delta:
		total := all(op, knownFirst(terms)...)
		total = op(total, v.load(byX(leftOf(0))))
		return op(total, v.load(byX(from(v.width))))
	case base:
		pastFirst := s.first + s.right + 1 // the column after the last that term 0 reads
		total := terms[0]
		for i := 0; pastFirst+i < columns; i++ {
			v.store(leftOf(pastFirst+i), total)
			total = op(total, terms[i+1])
		}
		startOfFirst := s.first - s.left // the first column that term 0 reads
		total = terms[len(terms)-1]
		for i := len(terms) - 1; startOfFirst+i >= 1; i-- {
			v.store(from(startOfFirst+i), total)
			total = op(total, terms[i-1])
		}
	case whole: // it needs no partial results
	}
	return all(op, terms...)
}

// knownFirst puts the constants first, so that they are combined while generating.
func knownFirst(terms []*node) []*node {
	var known, others []*node
	for _, term := range terms {
		if term.known {
			known = append(known, term)
		} else {
			others = append(others, term)
		}
	}
	return slices.Concat(known, others)
}
