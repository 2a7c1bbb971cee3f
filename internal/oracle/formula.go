package oracle

import (
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"slices"
	"strconv"

	"stackwright/board"
)

// Formula evaluates an expression of the formula language, a cell at a time.
// cleared says whether full rows have cleared in the move's After.
func (m *Move) Formula(text string, cleared bool) float64 {
	expr, err := parser.ParseExpr(text) // the language's expressions are Go's too
	if err != nil {
		panic(err)
	}
	return m.names(cleared).value(expr).number()
}

// names are the values that an expression can name.
type names map[string]array

func (m *Move) names(cleared bool) names {
	g := m.After
	byCell := func(test func(x, y int) bool) array {
		return fill(board.Width, len(g), func(x, y int) float64 { return oneIf(test(x, y)) })
	}
	among := func(cells []cell) array {
		return byCell(func(x, y int) bool { return slices.Contains(cells, cell{x: x, y: y}) })
	}
	piece := m.cells
	if cleared {
		piece = m.cellsAfterClearing()
	}
	all := names{
		"board_height": scalar(float64(len(g))),
		"lines":        scalar(float64(len(m.full))),
		"heights":      fill(board.Width, 1, func(x, _ int) float64 { return float64(g.height(x)) }),
		"x":            fill(board.Width, 1, func(x, _ int) float64 { return float64(x) }),
		"y":            fill(1, len(g), func(_, y int) float64 { return float64(y) }),
		"full":         fill(1, len(g), func(_, y int) float64 { return oneIf(slices.Contains(m.full, y)) }),
		"filled":       byCell(g.filled),
		"empty":        byCell(func(x, y int) bool { return !g[y][x] }),
		"hole":         byCell(g.hole),
		"previous":     byCell(m.Before.filled),
		"landed":       among(m.cells),
		"piece":        among(piece),
	}
	for name, number := range m.facts() {
		all[name] = scalar(number)
	}
	return all
}

// cellsAfterClearing returns what is left of the piece. A cell falls by one for each full row under it.
func (m *Move) cellsAfterClearing() (left []cell) {
	for _, c := range m.cells {
		fullRowsUnder, isCleared := slices.BinarySearch(m.full, c.y)
		if !isCleared {
			left = append(left, c.plus(0, -fullRowsUnder))
		}
	}
	return left
}

func (n names) value(e ast.Expr) array {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return n.value(e.X)
	case *ast.Ident:
		return n[e.Name]
	case *ast.BasicLit:
		number, _ := strconv.ParseFloat(e.Value, 64)
		return scalar(number)
	case *ast.UnaryExpr: // !a is 1 - a, and -a is 0 - a
		return pairwise(scalar(oneIf(e.Op == token.NOT)), n.value(e.X), operators[token.SUB])
	case *ast.BinaryExpr:
		return pairwise(n.value(e.X), n.value(e.Y), operators[e.Op])
	case *ast.IndexExpr:
		a := n.value(e.X)
		column := int(n.value(e.Index).number()) + a.columns // at wraps round, so -1 is the last
		return fill(1, a.rows, func(_, y int) float64 { return a.at(column, y) })
	case *ast.SliceExpr:
		a := n.value(e.X)
		from := int(n.value(e.Low).number())
		to := int(n.value(e.High).number())
		return fill(to-from, a.rows, func(x, y int) float64 { return a.at(from+x, y) })
	default:
		return n.call(e.(*ast.CallExpr))
	}
}

func (n names) call(call *ast.CallExpr) array {
	function := call.Fun.(*ast.Ident).Name
	first := n.value(call.Args[0])
	if function == "clear_rows" {
		return first.withoutRows(n.value(call.Args[1]))
	}
	if len(call.Args) == 2 {
		return pairwise(first, n.value(call.Args[1]), functionsOfTwo[function])
	}
	return first.apply(function)
}

var functionsOfTwo = map[string]func(p, q float64) float64{"min": math.Min, "max": math.Max, "pow": math.Pow}

var operators = map[token.Token]func(p, q float64) float64{
	token.ADD: func(p, q float64) float64 { return p + q },
	token.SUB: func(p, q float64) float64 { return p - q },
	token.MUL: func(p, q float64) float64 { return p * q },
	token.QUO: func(p, q float64) float64 { return p / q },
	token.AND: math.Min, // both sides are 0 or 1
	token.OR:  math.Max,
	token.EQL: func(p, q float64) float64 { return oneIf(p == q) },
	token.NEQ: func(p, q float64) float64 { return oneIf(p != q) },
	token.LSS: func(p, q float64) float64 { return oneIf(p < q) },
	token.LEQ: func(p, q float64) float64 { return oneIf(p <= q) },
	token.GTR: func(p, q float64) float64 { return oneIf(p > q) },
	token.GEQ: func(p, q float64) float64 { return oneIf(p >= q) },
}
