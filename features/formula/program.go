package formula

// The size of the largest board.
const (
	Columns = 10
	Rows    = 24
)

// Op is an operation of a program.
type Op uint8

// Operations without operands.
const (
	Constant    Op = iota // Value
	BoardHeight           // in rows
	ColumnIndex           // 0 to 9
	Dealt                 // a bit for each of IJLOSTZ that has left the bag
	Filled                // the board as features see it
	Previous              // the board before the move
	Landed                // the piece where it came to rest, before any row clears
	MoveFact              // the Fact that Value names
)

// Operations on each element. An operand with one element serves for all.
const (
	Add Op = MoveFact + 1 + iota
	Sub
	Mul
	Min
	Max
	And
	Or
	Xor
	Equal     // 1 or 0
	Less      // 1 or 0
	Pairs     // for each bit of A, the bits of B above it, summed
	Runs      // for each bit of A, the unbroken bits of B just below it, summed
	ClearRows // A without the rows that B marks; those above move down
	Abs
	ShiftUp   // by Value, a power of two
	ShiftDown // likewise
	Length    // the number of bits needed to hold A
	Below     // the mask of the A lowest bits
	Count     // of set bits
	Lookup    // Table[A]
	Spread    // A's one element, repeated
)

// Operations on a whole list.
const (
	Slice     Op = Spread + 1 + iota // element i is A's element i + Value, or 0 if there is none
	Reduce                           // A's elements, combined by the operation Value
	RowCounts                        // four masks: the binary digits of how many of A's elements have each row's bit
)

// Node is a step of a program. Equal steps are one Node, and none changes once it is made.
type Node struct {
	Op    Op
	N     int // elements
	A, B  *Node
	Value int
	Table *[]int32
}

// Operands returns those of A and B that the step has.
func (n *Node) Operands() []*Node {
	switch {
	case n.A == nil:
		return nil
	case n.B == nil:
		return []*Node{n.A}
	}
	return []*Node{n.A, n.B}
}

// Formula is a compiled feature.
type Formula struct {
	Name, Text string
	// Result is the feature's value times Unit, and lies from Low to High.
	Result          *Node
	Unit, Low, High int
	// OfMove says that it is about the piece or its clear, and not the board alone.
	OfMove bool

	scope *Scope
	plan  func() plan
}

// Steps returns the nodes that the results need, each after its operands.
func Steps(results ...*Node) (steps []*Node) {
	seen := map[*Node]bool{nil: true}
	var visit func(n *Node)
	visit = func(n *Node) {
		if !seen[n] {
			seen[n] = true
			visit(n.A)
			visit(n.B)
			steps = append(steps, n)
		}
	}
	for _, n := range results {
		visit(n)
	}
	return steps
}
