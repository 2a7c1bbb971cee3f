package formula

type function struct {
	usage       string
	least, most int // arguments
	call        func(s *Scope, args []*value) *value
}

// A direction is where a function looks from a cell, in a column. It is also the number of rows by which
// moving a mask brings those cells to it: looking down takes a move up.
type direction int

const (
	lookUp   direction = -1
	lookDown direction = 1
)

var functions = map[string]function{
	"sum":        ofOne("(a)", (*Scope).sum),
	"min":        extremeFunction("(a) or min(a, b)", Min),
	"max":        extremeFunction("(a) or max(a, b)", Max),
	"abs":        ofOne("(a)", (*Scope).abs),
	"pow":        ofTwo("(a, constant)", (*Scope).pow),
	"diff":       ofOne("(a)", (*Scope).diff),
	"per_column": ofOne("(grid)", func(s *Scope, v *value) *value { return s.perColumn(needGrid(v)) }),
	"per_row":    ofOne("(grid)", (*Scope).perRow),
	"top":        ofOne("(grid)", (*Scope).top),
	"left":       ofOne("(grid)", func(s *Scope, v *value) *value { return s.neighbour(v, -1) }),
	"right":      ofOne("(grid)", func(s *Scope, v *value) *value { return s.neighbour(v, 1) }),
	"above":      ofOne("(grid)", func(s *Scope, v *value) *value { return s.nextCell(v, lookUp) }),
	"below":      ofOne("(grid)", func(s *Scope, v *value) *value { return s.nextCell(v, lookDown) }),
	"sum_above":  ofOne("(grid)", func(s *Scope, v *value) *value { return s.sumOfRest(v, lookUp) }),
	"sum_below":  ofOne("(grid)", func(s *Scope, v *value) *value { return s.sumOfRest(v, lookDown) }),
	"run_below":  ofOne("(grid)", (*Scope).runBelow),
	"clear_rows": ofTwo("(grid, rows)", (*Scope).clearRows),
}

func isFunction(name string) bool {
	_, ok := functions[name]
	return ok
}

// isReserved reports whether a name is that of a function, and no formula may have it. Stored formulas may be
// called clear_rows, so that name is free: a call still means the function.
func isReserved(name string) bool { return isFunction(name) && name != "clear_rows" }

func ofOne(usage string, f func(*Scope, *value) *value) function {
	call := func(s *Scope, args []*value) *value { return f(s, args[0]) }
	return function{usage: usage, least: 1, most: 1, call: call}
}

func ofTwo(usage string, f func(s *Scope, a, b *value) *value) function {
	call := func(s *Scope, args []*value) *value { return f(s, args[0], args[1]) }
	return function{usage: usage, least: 2, most: 2, call: call}
}

// extremeFunction returns min or max, which takes the elements of one value, or each pair of two.
func extremeFunction(usage string, op Op) function {
	call := func(s *Scope, args []*value) *value {
		if len(args) == 2 {
			return s.arithmetic(op, args[0], args[1])
		}
		return s.extreme(op, args[0])
	}
	return function{usage: usage, least: 1, most: 2, call: call}
}

// need returns an argument, and fails unless it is ok.
func need(v *value, ok bool, what string) *value {
	if !ok {
		fail("this needs %s, and is given %s", what, v.kind())
	}
	return v
}

func needGrid(v *value) *value { return need(v, v.byRow && v.columns > 0, "a grid") }
func needRows(v *value) *value { return need(v, v.byRow, "a grid or an array by row") }
func needMask(v *value) *value { return need(v, v.isMask, "a grid or an array by row, of 0 and 1") }

// summed returns a value with the range and unit of a sum of up to that many of v's elements, and no nodes yet.
func summed(v *value, terms int64) *value {
	if v.cells > 0 {
		terms = min(terms, v.cells)
	}
	return &value{columns: v.columns, low: min(v.low*terms, 0), high: max(v.high*terms, 0), unit: v.unit}
}

// perColumn sums each column. Without a shortcut, it counts the bits of each plane, and weighs them by its digit.
func (s *Scope) perColumn(v *value) *value {
	sum := summed(v, Rows)
	sum.node = v.columnSum
	if sum.node == nil {
		sum.node = s.constant(0)
		for k, plane := range v.planes() {
			weighted := s.binary(Mul, s.unary(Count, plane), s.constant(v.worth(k)))
			sum.node = s.binary(Add, sum.node, weighted)
		}
	}
	return s.checked(sum)
}

func (s *Scope) perRow(v *value) *value {
	sum := summed(needGrid(v), int64(v.columns))
	sum.columns = 0
	sum.cells = v.cells
	if v.nonZero != nil {
		sum.nonZero = s.reduce(Or, v.nonZero, v.columns)
	}
	return s.withPlanes(sum, func(width int) []*Node { return s.sumPerRow(v, width) })
}

func (s *Scope) sum(v *value) *value {
	terms := int64(max(v.columns, 1))
	byColumn := v
	if v.byRow {
		terms *= Rows
		byColumn = s.perColumn(v)
	}
	sum := summed(v, terms)
	sum.columns = 0
	sum.node = s.reduce(Add, byColumn.node, v.columns)
	return s.checked(sum)
}

// extreme returns the Min or the Max of a value's elements.
func (s *Scope) extreme(op Op, v *value) *value {
	result := &value{low: v.low, high: v.high, unit: v.unit}
	switch {
	case !v.byRow:
		result.node = s.reduce(op, v.node, v.columns)
	case op == Min:
		return s.negate(s.extreme(Max, s.negate(v)))
	default:
		result.node = s.greatest(v)
	}
	return s.checked(result)
}

func (s *Scope) abs(v *value) *value {
	if v.low >= 0 {
		return v
	}
	if v.byRow {
		return s.combine(Max, v, s.negate(v), upTo(v.magnitude()), v.unit)
	}
	result := &value{columns: v.columns, low: max(-v.high, 0), high: v.magnitude(), unit: v.unit}
	result.node = s.unary(Abs, v.node)
	return s.checked(result)
}

// columnsOf returns n columns of a value, from the given one. Those off its ends are 0.
func (s *Scope) columnsOf(v *value, from, n int) *value {
	part := &value{columns: n, low: v.low, high: v.high, unit: v.unit, cells: v.cells}
	if from < 0 || from+n > v.columns {
		part.low = min(v.low, 0)
		part.high = max(v.high, 0)
	}
	cut := func(a *Node) *Node { return s.slice(a, v.columns, from, n) }
	if !v.byRow {
		part.node = cut(v.node)
		return s.checked(part)
	}
	return s.withPlanes(part, func(width int) []*Node { return each(s.digits(v, width), cut) })
}

// neighbour gives each column the value of the one on that side, which is -1 or 1.
func (s *Scope) neighbour(v *value, side int) *value {
	need(v, v.columns > 0, "a grid or an array by column")
	return s.columnsOf(v, side, v.columns)
}

func (s *Scope) diff(v *value) *value {
	need(v, v.columns > 1, "two columns or more")
	return s.arithmetic(Sub, s.columnsOf(v, 1, v.columns-1), s.columnsOf(v, 0, v.columns-1))
}

func (s *Scope) top(v *value) *value {
	needMask(v)
	return s.checked(&value{columns: v.columns, node: s.unary(Length, v.nonZero), high: Rows, unit: 1})
}

// nextCell gives each cell the value of the next one in that direction, or 0 off the board.
func (s *Scope) nextCell(v *value, d direction) *value {
	result := summed(needRows(v), 1)
	result.cells = v.cells
	return s.withPlanes(result, func(width int) []*Node { return s.moveAll(s.digits(v, width), int(d)) })
}

// sumOfRest gives each cell the sum of all the cells in that direction.
// For a mask, the usual uses have shortcuts: a comparison with 0, and the sum of a product with another mask.
func (s *Scope) sumOfRest(v *value, d direction) *value {
	sum := summed(needRows(v), Rows-1)
	cells := v.nonZero
	switch {
	case v.isMask && d == lookUp:
		upToTop := s.unary(Below, s.unary(Length, cells))
		sum.nonZero = s.shift(ShiftDown, upToTop, 1)
		sum.sumWithin = func(mask *Node) *Node { return s.binary(Pairs, mask, cells) }
	case v.isMask:
		// A mask and its negative differ in just the bits above its lowest.
		aboveLowest := s.binary(Xor, cells, s.binary(Sub, s.constant(0), cells))
		sum.nonZero = s.binary(And, aboveLowest, s.rows)
		sum.sumWithin = func(mask *Node) *Node { return s.binary(Pairs, cells, mask) }
	}
	return s.withPlanes(sum, func(width int) []*Node { return s.sumBeyond(v, d, width) })
}

// clearRows takes the marked rows out of a value. Those above move down, and rows of 0 come in at the top.
func (s *Scope) clearRows(v, rows *value) *value {
	result := summed(needRows(v), 1)
	result.cells = v.cells
	need(rows, rows.isMask && rows.columns == 0, "an array by row of 0 and 1 as its second argument")
	without := func(plane *Node) *Node { return s.binary(ClearRows, plane, rows.nonZero) }
	return s.withPlanes(result, func(width int) []*Node { return each(s.digits(v, width), without) })
}

func (s *Scope) runBelow(v *value) *value {
	length := summed(needMask(v), Rows-1)
	length.sumWithin = func(mask *Node) *Node { return s.binary(Runs, mask, v.nonZero) }
	return s.withPlanes(length, func(width int) []*Node { return s.runLengths(v.nonZero, width) })
}
