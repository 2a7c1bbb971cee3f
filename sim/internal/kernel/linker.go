package kernel

import (
	"slices"
	"strconv"

	"stackwright/features/formula"
)

// listRoutineNames names the routine of gen/lists.go for each operation that has one. A shift's ends in its amount.
var listRoutineNames = map[formula.Op]string{
	formula.Add: "Add", formula.Sub: "Sub", formula.Mul: "Mul", formula.Abs: "Abs",
	formula.Min: "Min", formula.Max: "Max", formula.Equal: "Equal", formula.Less: "Less",
	formula.And: "And", formula.Or: "Or", formula.Xor: "Xor",
	formula.ShiftUp: "ShiftUp", formula.ShiftDown: "ShiftDown",
	formula.Length: "Length", formula.Below: "Below", formula.Count: "Count",
	formula.Pairs: "Pairs", formula.Runs: "Runs", formula.ClearRows: "ClearRows",
}

// linker turns the formulas' steps into a program: it gives each step memory, and the calls that fill it.
type linker struct {
	*program
	height  int
	before  bool // features see the board before rows clear
	places  map[*formula.Node]place
	readers map[*formula.Node]int // how many steps read each
}

// place is where a step's value is.
type place struct {
	rows []uint32 // from its first element
	// fixed says that it is the same for every move. It is then computed once, and a number fills all ten rows.
	fixed bool
	slot  *slotUse
}

// slotUse counts the steps that have yet to read a slot, directly or through a slice of it.
type slotUse struct {
	memory  []uint32
	readers int
}

// link builds the program for the kernel's formulas. The width must be the same each time, since the slots are kept.
func (p *program) link(k *Kernel, e *engine, width int) {
	*p = program{engine: e, width: width, slots: p.slots, calls: p.calls[:0]}
	l := &linker{
		program: p,
		height:  k.height,
		before:  k.before,
		places:  map[*formula.Node]place{},
		readers: map[*formula.Node]int{},
	}
	results := k.formulaResults()
	steps := formula.Steps(results...)
	for _, n := range steps {
		l.readers[n.A]++
		l.readers[n.B]++
	}
	for _, n := range results {
		l.readers[n]++ // a reader that never comes, so that the slot is never released
	}
	for _, n := range steps {
		l.places[n] = l.place(n)
		// Only now are the operands released, so that a step never writes over what it reads.
		l.release(l.places[n.A])
		l.release(l.places[n.B])
	}
	for _, n := range results {
		p.results = append(p.results, l.places[n].rows)
	}
}

// place finds memory for a step, whose operands have theirs, and adds its calls.
func (l *linker) place(n *formula.Node) place {
	a, b := l.places[n.A], l.places[n.B]
	if view, ok := l.viewOf(n, a); ok {
		view.slot.readers += l.readers[n]
		return view
	}
	fixed := !isInput(n.Op) && (n.A == nil || a.fixed) && (n.B == nil || b.fixed)
	slot := &slotUse{readers: l.readers[n]}
	if fixed || isInput(n.Op) { // these are set before any call, so no earlier step may share their memory
		slot.memory = l.freshSlot()
	} else {
		slot.memory = l.spareSlot()
	}
	rows := l.elements(slot.memory)
	if fixed {
		l.computeNow(n, rows, a, b)
	} else {
		l.compute(n, rows, a, b)
	}
	return place{rows: rows, fixed: fixed, slot: slot}
}

// isInput reports whether an operation reads something of the move.
func isInput(op formula.Op) bool {
	isBoard := op == formula.Filled || op == formula.Previous || op == formula.Landed
	return isBoard || op == formula.Dealt || op == formula.MoveFact
}

// viewOf returns a slice as a part of its operand's memory, if it can be one. That spares a copy.
func (l *linker) viewOf(n *formula.Node, a place) (place, bool) {
	if n.Op != formula.Slice || a.fixed {
		return a, false
	}
	switch {
	case n.Value >= 0 && n.Value+n.N <= n.A.N: // it lies within the operand
		a.rows = a.rows[n.Value*l.width:]
	case n.A.N == formula.Columns && n.A.Op != formula.Slice: // it takes in one of the slot's rows of zeros
		a.rows = a.slot.memory[(1+n.Value)*l.width:]
	default:
		return a, false
	}
	return a, true
}

// release notes that an operand has been read, and frees its slot after the last reader.
func (l *linker) release(operand place) {
	if operand.slot == nil || operand.fixed {
		return
	}
	operand.slot.readers--
	if operand.slot.readers == 0 {
		l.free = append(l.free, operand.slot.memory)
	}
}

// computeNow puts a fixed step's value in out, and leaves no call in the program.
func (l *linker) computeNow(n *formula.Node, out []uint32, a, b place) {
	first := len(l.calls)
	l.compute(n, out, a, b)
	l.run(l.calls[first:])
	l.calls = l.calls[:first]
	if n.N == 1 {
		for x := 1; x < formula.Columns; x++ {
			copy(l.row(out, x), l.row(out, 0))
		}
	}
}

// compute adds the calls that put a step's value in out.
func (l *linker) compute(n *formula.Node, out []uint32, a, b place) {
	switch n.Op {
	case formula.Constant, formula.ColumnIndex:
		l.countFrom(n.Value, out, n.N)
	case formula.BoardHeight:
		l.countFrom(l.height, out, n.N)
	case formula.Dealt, formula.MoveFact, formula.Filled, formula.Previous, formula.Landed:
		l.input(n, out)
	case formula.Spread, formula.Slice:
		l.addGo(func() { l.copyElements(n, out, a.rows) })
	case formula.Lookup:
		l.addGo(func() { lookUp(*n.Table, out, a.rows[:n.N*l.width]) })
	case formula.Reduce:
		l.reduce(formula.Op(n.Value), out, a.rows, n.A.N)
	case formula.RowCounts:
		l.rowCounts(n, out, a.rows)
	default:
		l.elementwise(n, out, a, b)
	}
}

// countFrom fills that many rows at once: the first with a number, and each later one with one more.
func (l *linker) countFrom(first int, out []uint32, rows int) {
	for i := 0; i < rows*l.width; i += l.engine.words {
		l.engine.fill(out[i:], uint32(first+i/l.width))
	}
}

// input asks for out to be filled before the program runs.
func (l *linker) input(n *formula.Node, out []uint32) {
	if n.Op != formula.Filled || !l.before {
		l.inputs = append(l.inputs, programInput{rows: out, what: n.Op, fact: formula.Fact(n.Value)})
		return
	}
	// The routines give the board after rows clear. Before that, it is the previous board with the piece.
	landed := l.elements(l.freshSlot())
	l.inputs = append(l.inputs,
		programInput{rows: out, what: formula.Previous},
		programInput{rows: landed, what: formula.Landed})
	l.addCall("Or", out, out, landed, n.N)
}

func lookUp(table []int32, out, indexes []uint32) {
	last := uint32(len(table) - 1)
	for i, index := range indexes {
		out[i] = uint32(table[min(index, last)]) // an illegal move's index may be out of range
	}
}

// reduce combines the first half of the rows with the second, again and again, until one is left.
func (l *linker) reduce(op formula.Op, out, from []uint32, rows int) {
	for inPlace := false; rows > 1; inPlace = true {
		pairs := rows / 2
		remaining := rows - pairs
		l.addCall(listRoutineNames[op], out, from, from[remaining*l.width:], pairs)
		if remaining > pairs && !inPlace { // the middle row has no partner, and is copied as x | x
			middle := l.row(from, pairs)
			l.addCall("Or", l.row(out, pairs), middle, middle, 1)
		}
		from = out
		rows = remaining
	}
}

// rowCounts adds up the columns' masks by binary addition, in all of the board's rows at once.
// Row k of out is digit k of the counts. It is the sum of some masks, whose carries are the masks for the next digit.
func (l *linker) rowCounts(n *formula.Node, out, masks []uint32) {
	// Ten masks make eight carries in all, so one slot holds those and two rows of scratch.
	slot := l.spareSlot()
	spare := slices.Collect(slices.Chunk(l.elements(slot), l.width))
	scratch := [2][]uint32(spare)
	spare = spare[len(scratch):]

	addends := slices.Collect(slices.Chunk(masks[:n.A.N*l.width], l.width))
	for k := range n.N {
		digit := l.row(out, k)
		if len(addends) == 0 {
			l.addCall("Xor", digit, digit, digit, 1) // which is 0
			continue
		}
		sum := addends[0]
		if len(addends) == 1 {
			l.addCall("Or", digit, sum, sum, 1) // a copy
		}
		var carries [][]uint32
		for more := range slices.Chunk(addends[1:], 2) {
			carry := spare[0]
			spare = spare[1:]
			l.adder(digit, carry, sum, more, scratch)
			sum = digit
			carries = append(carries, carry)
		}
		addends = carries
	}
	l.free = append(l.free, slot)
}

// adder adds one or two more masks to the first, as a circuit's half or full adder does. The sum may replace the first.
func (l *linker) adder(sum, carry, first []uint32, more [][]uint32, scratch [2][]uint32) {
	if len(more) == 1 {
		l.addCall("And", carry, first, more[0], 1)
		l.addCall("Xor", sum, first, more[0], 1)
		return
	}
	either, both := scratch[0], scratch[1]
	l.addCall("Xor", either, more[0], more[1], 1)
	l.addCall("And", both, more[0], more[1], 1)
	l.addCall("And", carry, first, either, 1)
	l.addCall("Or", carry, carry, both, 1)
	l.addCall("Xor", sum, first, either, 1)
}

// copyElements does a Spread or a Slice.
func (l *linker) copyElements(n *formula.Node, out, from []uint32) {
	for x := range n.N {
		source := x + n.Value
		switch {
		case n.Op == formula.Spread:
			copy(l.row(out, x), from)
		case source >= 0 && source < n.A.N:
			copy(l.row(out, x), l.row(from, source))
		default:
			clear(l.row(out, x))
		}
	}
}

// elementwise adds the calls of an operation that has a list routine.
func (l *linker) elementwise(n *formula.Node, out []uint32, a, b place) {
	routine := listRoutineNames[n.Op]
	if n.Op == formula.ShiftUp || n.Op == formula.ShiftDown {
		routine += strconv.Itoa(n.Value)
	}
	left, right := n.A, n.B
	if right == nil { // the routine ignores its second list, but needs one
		right = left
		b = a
	}
	if (left.N == n.N || a.fixed) && (right.N == n.N || b.fixed) {
		l.addCall(routine, out, a.rows, b.rows, n.N)
		return
	}
	for x := range n.N { // one operand is a number, whose only row, x%1, serves for every column
		l.addCall(routine, l.row(out, x), l.row(a.rows, x%left.N), l.row(b.rows, x%right.N), 1)
	}
}
