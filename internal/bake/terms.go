package bake

import (
	"fmt"
	"slices"
	"strconv"

	"stackwright/features/formula"
)

// An interpreter spends more time on a loop over ten columns than on the arithmetic in it. So for Python and
// JavaScript a formula's lists are taken apart into terms, each of which is one number. Features share equal terms.
// This file makes the terms, and program.go writes them out.

// term is one whole number: a constant, an input, or an operation on other terms.
type term struct {
	kind termKind
	text string
	args []*term
	name string // for a variable that holds it; "" if the formulas have none
}

// termKind says what a term's text is.
type termKind int

const (
	constant   termKind = iota // its digits
	input                      // the name of a variable that the template declares
	operation                  // the operator that goes between each two of the args
	comparison                 // the same, for an operator that gives true or false
	call                       // the name of a helper, which takes the args
	index                      // nothing: the first arg is a list, and the second a place in it
)

var (
	operators = map[formula.Op]string{
		formula.Add: "+", formula.Sub: "-", formula.Mul: "*", formula.And: "&", formula.Or: "|", formula.Xor: "^",
		formula.ShiftUp: "<<", formula.ShiftDown: ">>",
	}
	helpers = map[formula.Op]string{
		formula.Min: "min", formula.Max: "max", formula.Abs: "abs",
		formula.Length: "bit_length", formula.Below: "low_bits", formula.Count: "bit_count",
		formula.Pairs: "pairs_above", formula.Runs: "runs_below", formula.ClearRows: "clear_rows",
		formula.RowCounts: "row_counts",
	}
	numberInputs = map[formula.Op]string{formula.BoardHeight: "board_height", formula.Dealt: "dealt"}
	columnInputs = map[formula.Op]string{
		formula.Filled: "filled", formula.Previous: "previous", formula.Landed: "landed",
	}
)

// terms makes terms, and never two that are equal.
type terms struct {
	formula *formula.Formula // the one that is being taken apart, which knows the names of its nodes
	known   map[string]*term // by their kind, text and args
	ofNode  map[element]*term
	tables  []*[]int32 // of the pows that round
}

// element is one number of a node's list.
type element struct {
	node *formula.Node
	x    int
}

// result returns the term that is a formula's result.
func (ts *terms) result(f *formula.Formula) *term {
	ts.formula = f
	return ts.of(f.Result, 0)
}

// of returns the term for element x of a node. A node of one element has the same term for every x.
func (ts *terms) of(n *formula.Node, x int) *term {
	if n.N == 1 {
		x = 0
	}
	if t := ts.ofNode[element{n, x}]; t != nil {
		return t
	}
	t := ts.compute(n, x)
	ts.ofNode[element{n, x}] = t
	// The "_" keeps a user's name apart from every word of the language and of the baked file.
	if name := ts.formula.NameOf(n); name != "" && t.name == "" {
		t.name = name + "_"
		if n.N > 1 {
			t.name += strconv.Itoa(x)
		}
	}
	return t
}

func (ts *terms) compute(n *formula.Node, x int) *term {
	switch n.Op {
	case formula.Constant:
		return ts.constant(n.Value)
	case formula.ColumnIndex:
		return ts.constant(x)
	case formula.BoardHeight, formula.Dealt:
		return ts.make(input, numberInputs[n.Op])
	case formula.MoveFact:
		return ts.make(input, formula.Fact(n.Value).String())
	case formula.Filled, formula.Previous, formula.Landed:
		return ts.make(input, columnName(columnInputs[n.Op], x))
	case formula.Spread:
		return ts.of(n.A, 0)
	case formula.Slice:
		from := x + n.Value
		if from < 0 || from >= n.A.N {
			return ts.constant(0)
		}
		return ts.of(n.A, from)
	case formula.Reduce:
		return ts.apply(formula.Op(n.Value), ts.all(n.A)...)
	case formula.RowCounts:
		return ts.make(index, "", ts.apply(n.Op, ts.all(n.A)...), ts.constant(x))
	case formula.Lookup:
		return ts.make(index, "", ts.table(n.Table), ts.of(n.A, x))
	case formula.ShiftUp, formula.ShiftDown:
		return ts.apply(n.Op, ts.of(n.A, x), ts.constant(n.Value))
	default:
		if n.B == nil {
			return ts.apply(n.Op, ts.of(n.A, x))
		}
		return ts.apply(n.Op, ts.of(n.A, x), ts.of(n.B, x))
	}
}

// all returns the term for each of a node's elements.
func (ts *terms) all(n *formula.Node) []*term {
	list := make([]*term, n.N)
	for x := range list {
		list[x] = ts.of(n, x)
	}
	return list
}

// apply returns an operation on some terms. A column's number, and its neighbour off the board, are now constants,
// so it leaves out what those make needless.
func (ts *terms) apply(op formula.Op, args ...*term) *term {
	zero := ts.constant(0)
	switch op {
	case formula.Equal, formula.Less:
		return ts.compare(op, args[0], args[1])
	case formula.Add, formula.Or, formula.Xor:
		args = without(args, zero)
	case formula.Mul:
		args = without(args, ts.constant(1))
	default: // every arg counts
	}
	switch {
	case (op == formula.And || op == formula.Mul) && slices.Contains(args, zero):
		return zero
	case op == formula.Xor && len(args) == 2 && args[0].text == "^" && args[0].args[1] == args[1]:
		return args[0].args[0] // as when a mask is inverted twice
	case helpers[op] != "":
		return ts.make(call, helpers[op], args...)
	case len(args) == 1:
		return args[0]
	}
	return ts.make(operation, operators[op], args...)
}

// without returns the args that are not the identity of their operation, or that alone if there is no other.
func without(args []*term, identity *term) []*term {
	others := slices.DeleteFunc(args, func(t *term) bool { return t == identity })
	if len(others) == 0 {
		return []*term{identity}
	}
	return others
}

func (ts *terms) compare(op formula.Op, a, b *term) *term {
	if a.kind != constant || b.kind != constant {
		if op == formula.Equal {
			return ts.make(comparison, "==", a, b)
		}
		return ts.make(comparison, "<", a, b)
	}
	first, _ := strconv.Atoi(a.text) // a constant's text is a number
	second, _ := strconv.Atoi(b.text)
	if (op == formula.Equal && first == second) || (op == formula.Less && first < second) {
		return ts.constant(1)
	}
	return ts.constant(0)
}

func (ts *terms) constant(value int) *term { return ts.make(constant, strconv.Itoa(value)) }

// table returns the constant list that holds a table of powers.
func (ts *terms) table(table *[]int32) *term {
	if !slices.Contains(ts.tables, table) {
		ts.tables = append(ts.tables, table)
	}
	return ts.make(input, tableName(slices.Index(ts.tables, table)))
}

func columnName(board string, x int) string { return fmt.Sprintf("%s_%d", board, x) }

func tableName(i int) string { return fmt.Sprint("POWERS", i+1) }

// make returns the one term with that kind, text and args.
func (ts *terms) make(kind termKind, text string, args ...*term) *term {
	key := fmt.Sprint(kind, " ", text, " ", args) // each arg is written as its address
	if ts.known[key] == nil {
		ts.known[key] = &term{kind: kind, text: text, args: args}
	}
	return ts.known[key]
}
