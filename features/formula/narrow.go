package formula

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

const narrowBits = 16

// signed and unsigned report whether 16 bits hold the span, read in that way.
func (s span) signed() bool   { return s.low >= math.MinInt16 && s.high <= math.MaxInt16 }
func (s span) unsigned() bool { return s.low >= 0 && s.high <= math.MaxUint16 }

// FitsIn16Bits reports whether 16-bit arithmetic gives these results exactly, on a board of that height
// whose cells are all in the lowest 16 rows. Sums, products and masks may overflow, since that leaves
// their low bits right; but an operation that looks at high bits needs operands that have none.
func FitsIn16Bits(height int, results []*Node) bool {
	spans := map[*Node]span{}
	uppers := map[*Node]*elements{}
	for _, n := range Steps(results...) {
		s, fits := n.narrowSpan(spans[n.A], spans[n.B], int64(height))
		if !fits {
			return false
		}
		uppers[n] = n.upperBits(s, uppers[n.A], uppers[n.B], height)
		if uppers[n] != nil && *uppers[n] == (elements{}) && !s.unsigned() {
			s = upTo(math.MaxUint16)
		}
		// Every node fits 32 bits. Holding its span to those keeps the products of spans from overflowing.
		spans[n] = span{low: max(s.low, math.MinInt32), high: min(s.high, math.MaxInt32)}
	}
	return !slices.ContainsFunc(results, func(n *Node) bool { return !spans[n].signed() })
}

// upperBits returns the bits above the lowest 16 of each of a node's elements, given its span and its operands' upper
// bits. It returns nil if they can vary. Those rows of the board are empty, so a mask often has the same bits there
// after every move. For instance, per_row(empty) == 1 has none, though its span cannot show that.
func (n *Node) upperBits(s span, a, b *elements, height int) *elements {
	var upper elements
	switch {
	case s.unsigned():
		return &upper
	case n.Op == Constant:
		upper[0] = int32(n.Value) >> narrowBits
	case n.Op == Below && n.A.Op == BoardHeight:
		upper[0] = (1<<height - 1) >> narrowBits
	case n.isBitwise() && a != nil && (n.B == nil || b != nil):
		n.combine(&upper, a, cmp.Or(b, a))
	default:
		return nil
	}
	n.repeatSole(&upper)
	return &upper
}

// isBitwise reports whether each bit of a node depends only on that same bit of its operands' elements.
func (n *Node) isBitwise() bool {
	switch n.Op {
	case And, Or, Xor, Spread, Slice, RowCounts:
		return true
	case Reduce:
		return Op(n.Value) == And || Op(n.Value) == Or
	default:
		return false
	}
}

// narrowSpan returns a node's span, given its operands'. It also reports whether
// the low 16 bits of those are enough to compute the node's own.
func (n *Node) narrowSpan(a, b span, height int64) (s span, fits bool) {
	switch n.Op {
	case Constant:
		return exactly(int64(n.Value)), true
	case BoardHeight:
		return exactly(height), true
	case ColumnIndex:
		return upTo(Columns - 1), true
	case Filled, Previous, Landed:
		return upTo(math.MaxUint16), true
	case Dealt:
		return upTo(allPieces), true
	case MoveFact:
		return upTo(facts[n.Value].high), true
	case Add:
		return a.plus(b), true
	case Sub:
		return a.minus(b), true
	case Mul:
		return a.times(b), true
	case Min, Max:
		return a.union(b), a.signed() && b.signed()
	case Equal:
		return upTo(1), a.union(b).signed() || a.union(b).unsigned()
	case Less:
		return upTo(1), a.signed() && b.signed()
	case Abs:
		return upTo(max(a.high, -a.low)), a.signed()
	case And, Or, Xor, RowCounts:
		return bitwiseSpan(n.Op, a, b), true
	case ShiftUp:
		return upTo(a.high << n.Value), a.low >= 0
	case ShiftDown:
		return upTo(a.high >> n.Value), a.unsigned()
	case Below:
		rows := min(max(a.high, 0), Rows)
		return upTo(1<<rows - 1), a.signed()
	case Count, Length:
		return upTo(narrowBits), a.unsigned()
	case Runs:
		return upTo(narrowBits * narrowBits), a.unsigned()
	case Pairs:
		return upTo(narrowBits * narrowBits), a.unsigned() && b.unsigned()
	case ClearRows:
		return upTo(a.high), a.unsigned() && b.unsigned()
	case Spread, Slice:
		return a.union(exactly(0)), true
	case Reduce:
		if Op(n.Value) == Add {
			return a.scaled(int64(n.A.N)), true
		}
		step := &Node{Op: Op(n.Value)} // the others stay within the span of one step
		return step.narrowSpan(a, a, height)
	default: // a Lookup, whose index is always within its table, and so within 16 bits
		return span{low: int64(slices.Min(*n.Table)), high: int64(slices.Max(*n.Table))}, true
	}
}

func bitwiseSpan(op Op, a, b span) span {
	switch {
	// An intersection is no greater than an operand that is not negative, and the lesser bound is the better.
	case op == And && a.low >= 0 && (b.low < 0 || a.high < b.high):
		return upTo(a.high)
	case op == And && b.low >= 0:
		return upTo(b.high)
	case a.low < 0 || b.low < 0:
		return span{low: math.MinInt32, high: math.MaxInt32}
	}
	width := bits.Len64(uint64(a.high | b.high))
	return upTo(1<<width - 1)
}
