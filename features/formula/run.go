package formula

import "math/bits"

// Inputs are a move, as a program sees it.
type Inputs struct {
	Height, Dealt            int
	Filled, Previous, Landed [Columns]uint32
	Facts                    [Facts]int
}

// plan is a formula's steps, in order.
type plan []step

// step is a node, with the indexes of its operands in the plan.
type step struct {
	*Node
	a, b int
}

// elements are a step's value. One that has a single element repeats it, so that it serves for every column.
type elements = [Columns]int32

func newPlan(result *Node) (p plan) {
	index := map[*Node]int{}
	for i, n := range Steps(result) {
		index[n] = i
		p = append(p, step{Node: n, a: index[n.A], b: index[n.B]})
	}
	return p
}

// Run returns the formula's Result for one move. The simulator has its own, faster way.
func (f *Formula) Run(in *Inputs) int {
	var onStack [24]elements // enough for most formulas, which then allocate nothing
	p := f.plan()
	values := onStack[:]
	if len(p) > len(values) {
		values = make([]elements, len(p))
	}
	for i, step := range p {
		out := &values[i] // all zeros
		if step.A == nil {
			for x := range step.N {
				out[x] = in.read(step.Node, x)
			}
		} else {
			step.combine(out, &values[step.a], &values[step.b])
		}
		step.repeatSole(out)
	}
	return int(values[len(p)-1][0])
}

// combine computes a node that has operands. The elements of out must be 0.
func (n *Node) combine(out, a, b *elements) {
	switch n.Op {
	case Slice:
		end := min(n.N, n.A.N-n.Value)
		for x := max(0, -n.Value); x < end; x++ {
			out[x] = a[x+n.Value]
		}
	case Reduce:
		out[0] = reduce(Op(n.Value), a[:n.A.N])
	case RowCounts:
		countRows(out[:n.N], a[:n.A.N])
	default:
		for x := range n.N {
			out[x] = apply(n, a[x], b[x])
		}
	}
}

// repeatSole copies the value of a node that has a single element to every column.
func (n *Node) repeatSole(value *elements) {
	if n.N == 1 {
		for x := 1; x < Columns; x++ {
			value[x] = value[0]
		}
	}
}

func reduce(op Op, list []int32) int32 {
	combine := Node{Op: op}
	total := list[0]
	for _, element := range list[1:] {
		total = apply(&combine, total, element)
	}
	return total
}

// countRows adds each mask to the counts by binary addition, in all rows at once. The counts are planes.
func countRows(digits, masks []int32) {
	for _, carry := range masks {
		for k, digit := range digits {
			digits[k] = digit ^ carry
			carry &= digit
		}
	}
}

// read returns element x of a node that has no operands.
func (in *Inputs) read(n *Node, x int) int32 {
	switch n.Op {
	case BoardHeight:
		return int32(in.Height)
	case Dealt:
		return int32(in.Dealt)
	case ColumnIndex:
		return int32(x)
	case Filled:
		return int32(in.Filled[x])
	case Previous:
		return int32(in.Previous[x])
	case Landed:
		return int32(in.Landed[x])
	case MoveFact:
		return int32(in.Facts[n.Value])
	default:
		return int32(n.Value)
	}
}

func count(mask int32) int32 { return int32(bits.OnesCount32(uint32(mask))) }

func flag(yes bool) int32 {
	if yes {
		return 1
	}
	return 0
}

// apply does an operation on one element.
func apply(n *Node, a, b int32) int32 {
	switch n.Op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Min:
		return min(a, b)
	case Max:
		return max(a, b)
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case Equal:
		return flag(a == b)
	case Less:
		return flag(a < b)
	case Pairs:
		return pairs(a, b)
	case Runs:
		return runs(a, b)
	case ClearRows:
		return clearRows(a, b)
	case Abs:
		return max(a, -a)
	case ShiftUp:
		return a << n.Value
	case ShiftDown:
		return a >> n.Value
	case Length:
		return int32(bits.Len32(uint32(a)))
	case Below:
		return 1<<a - 1
	case Count:
		return count(a)
	case Lookup:
		table := *n.Table
		return table[min(uint32(a), uint32(len(table)-1))] // a board that breaks the rules may be out of range
	default: // Spread
		return a
	}
}

func pairs(a, b int32) (sum int32) {
	for a != 0 {
		aboveLowest := a ^ -a // a number and its negative differ in just the bits above its lowest
		sum += count(b & aboveLowest)
		a &= a - 1 // without that lowest bit
	}
	return sum
}

// runs moves a's bits down a row at a time, and keeps and counts those that are still on b.
func runs(a, b int32) (sum int32) {
	for a != 0 {
		a = (a >> 1) & b
		sum += count(a)
	}
	return sum
}

// clearRows takes out one full row at a time, the lowest first.
func clearRows(column, full int32) int32 {
	for full != 0 {
		lowest := full & -full
		under := lowest - 1
		column = column&under | (column>>1)&^under
		full = (full - lowest) >> 1
	}
	return column
}
