package oracle

import (
	"math"
	"slices"
)

// array is a value of the formula language. A size of 1 stands for no such axis.
type array struct {
	columns, rows int
	cells         []float64 // a column at a time
}

func fill(columns, rows int, f func(x, y int) float64) array {
	a := array{columns: columns, rows: rows, cells: make([]float64, columns*rows)}
	for i := range a.cells {
		a.cells[i] = f(i/rows, i%rows)
	}
	return a
}

func scalar(v float64) array { return array{columns: 1, rows: 1, cells: []float64{v}} }

// number returns the value of a scalar.
func (a array) number() float64 { return a.cells[0] }

// at wraps round, so that an array repeats along an axis that it lacks.
func (a array) at(x, y int) float64 { return a.cells[(x%a.columns)*a.rows+y%a.rows] }

func (a array) orZero(x, y int) float64 {
	if x < 0 || x >= a.columns || y < 0 || y >= a.rows {
		return 0
	}
	return a.at(x, y)
}

// pairwise combines two arrays cell by cell. The result has every axis that either has.
func pairwise(a, b array, f func(p, q float64) float64) array {
	combine := func(x, y int) float64 { return f(a.at(x, y), b.at(x, y)) }
	return fill(max(a.columns, b.columns), max(a.rows, b.rows), combine)
}

func oneIf(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

func sumOver(from, to int, f func(i int) float64) (sum float64) {
	for i := from; i < to; i++ {
		sum += f(i)
	}
	return sum
}

// columnSum adds up the rows of a column from one up to, but without, another.
func (a array) columnSum(x, from, to int) float64 {
	return sumOver(from, to, func(y int) float64 { return a.at(x, y) })
}

func (a array) rowSum(y int) float64 {
	return sumOver(0, a.columns, func(x int) float64 { return a.at(x, y) })
}

// top counts the rows of a column that have a 1 in them or above them.
func (a array) top(x int) float64 {
	return sumOver(0, a.rows, func(y int) float64 { return oneIf(a.columnSum(x, y, a.rows) > 0) })
}

// runBelow counts the rows under a cell from which there are only 1s up to it.
func (a array) runBelow(x, y int) float64 {
	return sumOver(0, y, func(from int) float64 { return oneIf(a.columnSum(x, from, y) == float64(y-from)) })
}

// withoutRows returns the rows that are not marked, from the floor up, and then rows of 0.
func (a array) withoutRows(marked array) array {
	var kept []int
	for y := range a.rows {
		if marked.at(0, y) == 0 {
			kept = append(kept, y)
		}
	}
	return fill(a.columns, a.rows, func(x, y int) float64 {
		if y >= len(kept) {
			return 0
		}
		return a.at(x, kept[y])
	})
}

// apply calls one of the language's functions of one argument.
func (a array) apply(function string) array {
	switch function {
	case "sum":
		return scalar(sumOver(0, len(a.cells), func(i int) float64 { return a.cells[i] }))
	case "min":
		return scalar(slices.Min(a.cells))
	case "max":
		return scalar(slices.Max(a.cells))
	case "diff":
		return fill(a.columns-1, a.rows, func(x, y int) float64 { return a.at(x+1, y) - a.at(x, y) })
	case "per_column":
		return fill(a.columns, 1, func(x, _ int) float64 { return a.columnSum(x, 0, a.rows) })
	case "per_row":
		return fill(1, a.rows, func(_, y int) float64 { return a.rowSum(y) })
	case "top":
		return fill(a.columns, 1, func(x, _ int) float64 { return a.top(x) })
	}
	// The other functions keep the array's shape.
	cellOf := map[string]func(x, y int) float64{
		"abs":       func(x, y int) float64 { return math.Abs(a.at(x, y)) },
		"left":      func(x, y int) float64 { return a.orZero(x-1, y) },
		"right":     func(x, y int) float64 { return a.orZero(x+1, y) },
		"above":     func(x, y int) float64 { return a.orZero(x, y+1) },
		"below":     func(x, y int) float64 { return a.orZero(x, y-1) },
		"sum_above": func(x, y int) float64 { return a.columnSum(x, y+1, a.rows) },
		"sum_below": func(x, y int) float64 { return a.columnSum(x, 0, y) },
		"run_below": a.runBelow,
	}
	return fill(a.columns, a.rows, cellOf[function])
}
