package kernel

import (
	"slices"
	"strconv"

	"stackwright/features/formula"
)

// operationNames names the interpreter's operation for each of a formula's that has one. A shift's ends in its amount.
var operationNames = map[formula.Op]string{
	formula.Add: "Add", formula.Sub: "Sub", formula.Mul: "Mul", formula.Abs: "Abs",
	formula.Min: "Min", formula.Max: "Max", formula.Equal: "Equal", formula.Less: "Less",
	formula.And: "And", formula.Or: "Or", formula.Xor: "Xor",
	formula.ShiftUp: "ShiftUp", formula.ShiftDown: "ShiftDown",
	formula.Length: "Length", formula.Below: "Below", formula.Count: "Count",
	formula.Pairs: "Pairs", formula.Runs: "Runs", formula.ClearRows: "ClearRows",
}

// window is the rows from first to before end.
type window struct{ first, end int }

// oneRow is the window of a number.
var oneRow = window{end: 1}

func (w window) size() int { return max(w.end-w.first, 0) }

func (w window) moved(by int) window { return window{first: w.first + by, end: w.end + by} }

// within returns the rows that are in both windows.
func (w window) within(v window) window {
	return window{first: max(w.first, v.first), end: min(w.end, v.end)}
}

// joined returns the least window that has the rows of both.
func (w window) joined(v window) window {
	switch {
	case w.size() == 0:
		return v
	case v.size() == 0:
		return w
	}
	return window{first: min(w.first, v.first), end: max(w.end, v.end)}
}

// outside returns the rows that are before another window, and those that are after it.
func (w window) outside(v window) [2]window {
	return [2]window{{first: w.first, end: min(w.end, v.first)}, {first: max(w.first, v.end), end: w.end}}
}

// layout is a way to hold the elements of a formula's steps in rows. There are two: byElement and byDrop.
type layout interface {
	// isGiven reports whether a step's value is at hand, so that its operands are not needed.
	isGiven(n *formula.Node) bool
	// operands returns the steps that some rows of a step are computed from, and the rows of each.
	operands(n *formula.Node, rows window) []need
	// compute adds the calls that give some rows of a step, whose operands have their places. It returns its place.
	compute(n *formula.Node, rows window, places map[*formula.Node]place) place
}

// need is some rows of a step.
type need struct {
	step *formula.Node
	rows window
}

// link adds the calls that meet some needs, and returns the places of the steps. It computes only the rows that
// something reads. So it first goes backward, to find those, and then forward.
func link(l layout, needs []need) map[*formula.Node]place {
	windows := map[*formula.Node]window{}
	var last []*formula.Node
	for _, need := range needs {
		windows[need.step] = windows[need.step].joined(need.rows)
		last = append(last, need.step)
	}
	steps := formula.Steps(last...)
	for _, n := range slices.Backward(steps) {
		if windows[n].size() == 0 || l.isGiven(n) {
			continue
		}
		for _, need := range l.operands(n, windows[n]) {
			windows[need.step] = windows[need.step].joined(need.rows)
		}
	}
	places := map[*formula.Node]place{}
	for _, n := range steps {
		if windows[n].size() > 0 {
			places[n] = l.compute(n, windows[n], places)
		}
	}
	return places
}

// elementwise adds the calls of a step that works on each element, for some rows.
func (d *draft) elementwise(n *formula.Node, rows window, out, a, b place) {
	if n.B == nil {
		b = a
	}
	name := operationNames[n.Op]
	switch n.Op {
	case formula.Lookup:
		for i := rows.first; i < rows.end; i++ {
			d.addLookup(*n.Table, out.row(i), a.row(i))
		}
		return
	case formula.Spread:
		name = "Copy"
	case formula.ShiftUp, formula.ShiftDown:
		name += strconv.Itoa(n.Value)
	default: // its name is enough
	}
	d.addOn(rows, name, out, a, b)
}

// addOn adds a call on the same rows of three places.
func (d *draft) addOn(rows window, operation string, out, left, right place) {
	d.add(operation, out.row(rows.first), left.row(rows.first), right.row(rows.first), rows.size())
}

// number returns a place with that number in all its rows.
func (w *workspace) number(n int32) place {
	return place{buffer: w.constant(slices.Repeat([]int32{n}, rowRegisters))}
}

// neutral returns the number that changes nothing in a Reduce.
func (w *workspace) neutral(reduce *formula.Node) int32 {
	greatest := int32(1)<<(w.bits-1) - 1
	switch formula.Op(reduce.Value) {
	case formula.Min:
		return greatest
	case formula.Max:
		return ^greatest
	case formula.And:
		return -1
	default:
		return 0
	}
}

// foldOf returns the operation that does a Reduce, and the step whose rows it takes. One operation both counts bits
// and sums the counts.
func foldOf(reduce *formula.Node) (operation string, terms *formula.Node) {
	if formula.Op(reduce.Value) == formula.Add && reduce.A.Op == formula.Count {
		return "FoldCount", reduce.A.A
	}
	return "Fold" + operationNames[formula.Op(reduce.Value)], reduce.A
}
