package formula

import "sync"

const (
	leastHeight  = 4 // of a board
	pieceCells   = 4 // which is also the most rows that a move can fill
	pieceLetters = "ijlostz"
)

// defineInputs defines the names that describe a move.
func (s *Scope) defineInputs() {
	height := s.input(BoardHeight, 1)
	filled := s.input(Filled, Columns)
	previous := s.input(Previous, Columns)
	landed := s.input(Landed, Columns)
	s.rows = s.unary(Below, height)

	heights := s.unary(Length, filled)
	holes := s.binary(Xor, s.unary(Below, heights), filled)
	full := s.reduce(And, s.binary(Or, previous, landed), Columns)
	// If features are computed before rows clear, the full rows are still in the board, and none has cleared.
	cleared := s.binary(Xor, full, s.reduce(And, filled, Columns))
	piece := s.binary(ClearRows, landed, cleared)

	s.values = map[string]*value{
		"board_height": {node: height, low: leastHeight, high: Rows, unit: 1},
		"heights":      {columns: Columns, node: heights, high: Rows, unit: 1},
		"x":            {columns: Columns, node: s.input(ColumnIndex, Columns), high: Columns - 1, unit: 1},
		"y":            {byRow: true, high: Rows - 1, unit: 1, isY: true, planes: sync.OnceValue(s.rowNumbers)},
		"filled":       mask(filled, Columns),
		"empty":        mask(s.not(filled), Columns),
		"hole":         mask(holes, Columns),
		"piece":        moveMask(piece, Columns, pieceCells),
		"landed":       moveMask(landed, Columns, pieceCells),
		"previous":     moveMask(previous, Columns, 0),
		"full":         moveMask(full, 0, pieceCells),
	}
	dealt := s.input(Dealt, 1)
	for i, letter := range pieceLetters {
		inBag := s.binary(Equal, s.binary(And, dealt, s.constant(1<<i)), s.constant(0))
		s.values["bag_"+string(letter)] = &value{node: inBag, high: 1, unit: 1}
	}

	s.fields[s.rows] = "rows"
	s.fields[dealt] = "dealt"
	for _, name := range []string{"board_height", "heights", "filled", "empty", "hole", "landed", "previous", "full"} {
		s.fields[s.values[name].soleNode()] = name
	}
}

func (s *Scope) input(op Op, elements int) *Node { return s.node(Node{Op: op, N: elements}) }

// moveMask returns a mask that is about the move. If cells is not 0, it marks at most so many.
func moveMask(n *Node, columns int, cells int64) *value {
	v := mask(n, columns)
	v.ofMove = true
	v.cells = cells
	return v
}

// rowNumbers returns the planes of y. Plane k marks the rows whose number has binary digit k.
func (s *Scope) rowNumbers() (planes []*Node) {
	for digit := 1; digit < Rows; digit *= 2 {
		rows := 0
		for y := range Rows {
			if y&digit != 0 {
				rows |= 1 << y
			}
		}
		planes = append(planes, s.binary(And, s.constant(rows), s.rows))
	}
	return planes
}
