package formula

import (
	"math/bits"
	"slices"
)

// Arithmetic on what varies by row works as a circuit does, a binary digit at a
// time, on all rows at once. A plane is the mask of the rows in which a digit is 1.

// width returns how many planes hold the value. One that may be negative has a plane for its sign.
func (v *value) width() int {
	if v.low < 0 {
		return 1 + bits.Len64(uint64(max(v.high, -v.low-1)))
	}
	return max(1, bits.Len64(uint64(v.high)))
}

// not returns the rows of the board that a mask does not mark.
func (s *Scope) not(a *Node) *Node {
	if a == s.rows {
		return s.constant(0)
	}
	return s.binary(Xor, a, s.rows)
}

// and intersects two planes. No plane has a bit above the board, so the mask of all rows changes nothing.
func (s *Scope) and(a, b *Node) *Node {
	switch s.rows {
	case a:
		return b
	case b:
		return a
	}
	return s.binary(And, a, b)
}

// allRowsIf returns the plane of all rows where a flag is 1, and of none where it is 0.
func (s *Scope) allRowsIf(flag *Node) *Node { return s.binary(Mul, s.rows, flag) }

// flagOf returns 1 for a node that is positive, and 0 for one that is 0.
func (s *Scope) flagOf(n *Node) *Node { return s.binary(Min, n, s.constant(1)) }

// digits returns that many planes of any value. A negative one repeats its sign.
func (s *Scope) digits(v *value, width int) []*Node {
	planes := make([]*Node, width)
	ownWidth := v.width()
	for k := range planes {
		digit := min(k, ownWidth-1)
		switch {
		case k >= ownWidth && v.low >= 0:
			planes[k] = s.constant(0)
		case v.byRow:
			planes[k] = v.planes()[digit]
		// From here on the value is the same in every row.
		case v.isFlag():
			planes[k] = s.allRowsIf(v.node)
		case digit == ownWidth-1 && v.low < 0: // the sign
			planes[k] = s.allRowsIf(s.binary(Less, v.node, s.constant(0)))
		default:
			planes[k] = s.allRowsIf(s.flagOf(s.binary(And, v.node, s.constant(1<<digit))))
		}
	}
	return planes
}

// addWithCarry returns a + b + carry, in as many planes as a has. It is a ripple-carry adder.
func (s *Scope) addWithCarry(a, b []*Node, carry *Node) []*Node {
	sum := make([]*Node, len(a))
	for k := range sum {
		either := s.binary(Xor, a[k], b[k])
		sum[k] = s.binary(Xor, either, carry)
		if k+1 < len(sum) { // the last carry would be unused, yet count towards MaxSteps
			carry = s.binary(Or, s.and(a[k], b[k]), s.and(either, carry))
		}
	}
	return sum
}

// add returns a + b + carry, in as many planes as a has.
func (s *Scope) add(a, b []*Node) []*Node { return s.addWithCarry(a, b, s.constant(0)) }

func each(planes []*Node, f func(*Node) *Node) []*Node {
	result := make([]*Node, len(planes))
	for k, plane := range planes {
		result[k] = f(plane)
	}
	return result
}

// subtract adds the complement of b, and 1.
func (s *Scope) subtract(a, b []*Node) []*Node { return s.addWithCarry(a, each(b, s.not), s.rows) }

func (s *Scope) zeroPlanes(width int) []*Node { return slices.Repeat([]*Node{s.constant(0)}, width) }

// shifted returns planes times 2^by, in that width.
func (s *Scope) shifted(planes []*Node, by, width int) []*Node {
	result := s.zeroPlanes(width)
	copy(result[min(by, width):], planes)
	return result
}

// onPlanes does an operation whose result has that width. Digits beyond it are
// dropped, which two's complement allows.
func (s *Scope) onPlanes(op Op, a, b *value, width int) []*Node {
	x := s.digits(a, width)
	y := s.digits(b, width)
	switch op {
	case Add:
		return s.add(x, y)
	case Sub:
		return s.subtract(x, y)
	case Mul:
		return s.multiplyPlanes(x, y)
	case Less:
		return []*Node{s.lessPlane(a, b)}
	case Equal:
		return []*Node{s.equalPlane(a, b)}
	case Min:
		return s.choose(s.lessPlane(a, b), x, y)
	case Max:
		return s.choose(s.lessPlane(a, b), y, x)
	case And:
		return []*Node{s.and(x[0], y[0])}
	default: // Or or Xor, of flags
		return []*Node{s.binary(op, x[0], y[0])}
	}
}

// multiplyPlanes is long multiplication: it adds y, shifted, for each digit of x.
func (s *Scope) multiplyPlanes(x, y []*Node) []*Node {
	width := len(x)
	sum := s.zeroPlanes(width)
	for k, digit := range x {
		partial := each(y[:width-k], func(p *Node) *Node { return s.and(p, digit) })
		sum = s.add(sum, s.shifted(partial, k, width))
	}
	return sum
}

// differenceWidth is enough for a - b: a plane more for a sign that they may lack, and one for the carry.
func differenceWidth(a, b *value) int { return max(a.width(), b.width()) + 2 }

// lessPlane marks where a < b, which is the sign of their difference.
func (s *Scope) lessPlane(a, b *value) *Node {
	width := differenceWidth(a, b)
	difference := s.subtract(s.digits(a, width), s.digits(b, width))
	return difference[width-1]
}

// equalPlane marks where no digit of a and b differs.
func (s *Scope) equalPlane(a, b *value) *Node {
	width := differenceWidth(a, b)
	x := s.digits(a, width)
	y := s.digits(b, width)
	differ := s.constant(0)
	for k := range width {
		differ = s.binary(Or, differ, s.binary(Xor, x[k], y[k]))
	}
	return s.not(differ)
}

// choose returns x in the cells that a plane marks, and y in the others. It flips y's digits where they must change.
func (s *Scope) choose(where *Node, x, y []*Node) []*Node {
	chosen := make([]*Node, len(x))
	for k := range chosen {
		flips := s.and(where, s.binary(Xor, x[k], y[k]))
		chosen[k] = s.binary(Xor, y[k], flips)
	}
	return chosen
}

// move shifts a mask by a power of two of rows: up, or if that is negative down.
func (s *Scope) move(mask *Node, rows int) *Node {
	const valueBits = 31 // of a signed 32-bit number
	switch {
	case rows < 0:
		return s.shift(ShiftDown, mask, -rows)
	case rows+Rows > valueBits: // what would leave the board is cut off first, so that nothing overflows
		staying := s.binary(And, mask, s.shift(ShiftDown, s.rows, rows))
		return s.shift(ShiftUp, staying, rows)
	}
	return s.binary(And, s.shift(ShiftUp, mask, rows), s.rows)
}

func (s *Scope) moveAll(planes []*Node, rows int) []*Node {
	return each(planes, func(p *Node) *Node { return s.move(p, rows) })
}

// worth returns what the digit of plane k counts for. In two's complement, the sign's is negative.
func (v *value) worth(k int) int {
	if v.low < 0 && k == v.width()-1 {
		return -1 << k
	}
	return 1 << k
}

// sumBeyond returns the planes of the sum of the cells in a direction. Each round doubles the rows that it covers.
func (s *Scope) sumBeyond(v *value, d direction, width int) []*Node {
	sum := s.moveAll(s.digits(v, width), int(d))
	for rows := 1; rows < Rows; rows *= 2 {
		sum = s.add(sum, s.moveAll(sum, int(d)*rows))
	}
	return sum
}

// runLengths returns the planes of the length of the unbroken run just under each cell. Each round doubles
// the rows that it covers: a run that fills those so far goes on with the run of the cell that far down.
func (s *Scope) runLengths(cells *Node, width int) []*Node {
	unbroken := s.move(cells, 1) // for all the rows covered so far
	length := s.shifted([]*Node{unbroken}, 0, width)
	for rows := 1; rows < Rows; rows *= 2 {
		further := each(length, func(p *Node) *Node { return s.and(unbroken, s.move(p, rows)) })
		length = s.add(length, further)
		unbroken = s.and(unbroken, s.move(unbroken, rows))
	}
	return length
}

// sumPerRow returns the planes of each row's sum. It counts the cells of each plane, and weighs them by its digit.
func (s *Scope) sumPerRow(v *value, width int) []*Node {
	if v.columns == 1 {
		return s.digits(v, width)
	}
	sum := s.zeroPlanes(width)
	for k, plane := range v.planes() {
		term := s.shifted(s.countPerRow(plane, v.columns), k, width)
		if v.worth(k) < 0 {
			sum = s.subtract(sum, term)
		} else {
			sum = s.add(sum, term)
		}
	}
	return sum
}

// countPerRow returns the planes of how many columns of a plane mark each row.
func (s *Scope) countPerRow(plane *Node, columns int) []*Node {
	const countDigits = 4 // enough for ten
	counts := s.node(Node{Op: RowCounts, N: countDigits, A: s.spread(plane, columns)})
	digits := make([]*Node, countDigits)
	for i := range digits {
		digits[i] = s.slice(counts, countDigits, i, 1)
	}
	return digits
}

// greatest returns the greatest element. From the highest digit down, it keeps
// only the elements that have the better digit, if any of those left does.
func (s *Scope) greatest(v *value) *Node {
	result := s.constant(0)
	remaining := s.rows
	for k, plane := range slices.Backward(v.planes()) {
		isSign := v.worth(k) < 0
		better := plane
		if isSign { // there the better digit is 0
			better = s.not(plane)
		}
		noneHas := s.binary(Equal, s.reduce(Or, s.and(remaining, better), v.columns), s.constant(0))
		someHave := s.binary(Xor, noneHas, s.constant(1))
		remaining = s.and(remaining, s.binary(Or, better, s.allRowsIf(noneHas)))
		digit := someHave
		if isSign {
			digit = noneHas
		}
		result = s.binary(Add, result, s.binary(Mul, digit, s.constant(v.worth(k))))
	}
	return result
}
