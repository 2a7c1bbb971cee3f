package network

import (
	"slices"

	"stackwright/board"
)

// Digit is a small number that describes a place on the board.
type Digit struct {
	Kind   DigitKind
	Column int
}

// DigitKind is what a Digit describes: see outline.
type DigitKind int

// The kinds of digit.
const (
	Step DigitKind = iota // up to the column, from the one on its left
	Cover
	Dig
)

// Forms returns how many values the digit can take.
func (d Digit) Forms() int {
	return [...]int{Step: stepForms, Cover: coverForms, Dig: digForms}[d.Kind]
}

// atWall reports whether the digit is the step to or from a wall, which is always 0.
func (d Digit) atWall() bool { return d.Kind == Step && (d.Column == 0 || d.Column == board.Width) }

// Table has a place for each number that its digits make, the highest digit first.
type Table struct {
	Digits []Digit
	First  int // a row of the network, or a pair of a Joined
}

func (t Table) size() int {
	size := 1
	for _, d := range t.Digits {
		size *= d.Forms()
	}
	return size
}

// The indexes of digitTables at which each kind of pattern begins, and their number.
const (
	firstSlope    = 0
	firstCover    = firstSlope + board.Width - 3
	firstDig      = firstCover + board.Width
	digitPatterns = firstDig + board.Width - 1
)

// digitTables are those of the patterns that are made of digits, as appendPatterns goes through them.
var digitTables = func() (tables []Table) {
	firstRow := FirstPatternRow
	add := func(digits ...Digit) {
		table := Table{Digits: digits, First: firstRow}
		tables = append(tables, table)
		firstRow += table.size()
	}
	for x := 1; x < board.Width-2; x++ {
		add(Digit{Step, x}, Digit{Step, x + 1}, Digit{Step, x + 2})
	}
	for x := range board.Width {
		add(Digit{Cover, x}, Digit{Step, x}, Digit{Step, x + 1})
	}
	for x := range board.Width - 1 {
		add(Digit{Dig, x}, Digit{Dig, x + 1})
	}
	return tables
}()

// mirrorPattern returns the index in digitTables of the pattern that sees, in the mirror image, what this one sees
// on the board. The patterns of each kind go from left to right, so it is the same kind, counted from its other end.
func mirrorPattern(p int) int {
	switch {
	case p < firstCover:
		return firstCover - 1 - (p - firstSlope)
	case p < firstDig:
		return firstDig - 1 - (p - firstCover)
	}
	return digitPatterns - 1 - (p - firstDig)
}

// digitValues holds the value of each Digit, by its kind and its column.
type digitValues [Dig + 1][board.Width + 1]int

// valuesOf returns the digits that make one of the table's forms. All others are 0.
func (t Table) valuesOf(form int) (values digitValues) {
	for _, d := range slices.Backward(t.Digits) {
		values[d.Kind][d.Column] = form % d.Forms()
		form /= d.Forms()
	}
	return values
}

// formOf returns the number that the table's digits make.
func (t Table) formOf(values *digitValues) (form int) {
	for _, d := range t.Digits {
		form = form*d.Forms() + values[d.Kind][d.Column]
	}
	return form
}

// mirrored returns the digits of the board's mirror image.
func (v digitValues) mirrored() digitValues {
	slices.Reverse(v[Cover][:board.Width])
	slices.Reverse(v[Dig][:board.Width])
	steps := v[Step][1:board.Width] // those at the walls stay 0
	slices.Reverse(steps)
	for i, step := range steps {
		steps[i] = stepForms - 1 - step // a step up becomes a step down
	}
	return v
}
