// Package features is the board features that a policy can weigh: the built-in
// ones, and a user's own. Each is defined by a formula.
package features

import (
	"math/bits"

	"stackwright/board"
	"stackwright/features/formula"
)

// Feature is a number that a formula computes for a move. Get one from ByName, Lookup, Parse or Formulas.
type Feature struct {
	Name       string
	Definition string // in words for a built-in feature; a user's is its formula
	// Bound is the most that Raw can be. A built-in feature's Raw is never negative; a user's may go down to -Bound.
	Bound int
	// Shift says that Raw is the feature's value times 2^Shift, and times Divisor if that is not 0.
	Shift, Divisor int

	compiled *formula.Formula
}

func newFeature(compiled *formula.Formula, definition string) *Feature {
	f := &Feature{
		Name:       compiled.Name,
		Definition: definition,
		Bound:      max(compiled.High, -compiled.Low),
		Shift:      bits.TrailingZeros(uint(compiled.Unit)),
		compiled:   compiled,
	}
	if oddPart := compiled.Unit >> f.Shift; oddPart > 1 {
		f.Divisor = oddPart
	}
	return f
}

// Raw computes the feature for a move, as a whole number: its Value times its Unit.
func (f *Feature) Raw(m *board.Move) int {
	in := formula.Inputs{
		Height:   m.After.Height,
		Dealt:    int(m.After.Dealt),
		Filled:   m.After.Cols,
		Previous: m.Before.Cols,
		Facts:    FactsOf(m),
	}
	if m.Shape != nil { // a Move with only its After set stands for a bare board
		for j := range m.Shape.Width {
			in.Landed[m.Column+j] = m.Shape.Cols[j] << m.Row
		}
	}
	return f.compiled.Run(&in)
}

// FactsOf returns what formulas know of a move beside its boards.
func FactsOf(m *board.Move) [formula.Facts]int {
	facts := [formula.Facts]int{
		formula.Attack: m.Attack,
		formula.Spin:   int(m.Spin),
		formula.Combo:  min(m.Streak.Combo, formula.MaxCombo),
		formula.Held:   int(m.Held),
	}
	if m.Shape != nil {
		facts[formula.Played] = 1 << m.Piece
	}
	if m.WasBackToBack {
		facts[formula.WasBackToBack] = 1
	}
	if m.Streak.BackToBack {
		facts[formula.BackToBack] = 1
	}
	return facts
}

// Unit returns what the feature's value is multiplied by to give Raw.
func (f *Feature) Unit() int { return max(f.Divisor, 1) << f.Shift }

// Value computes the feature for a move, as its definition states it.
func (f *Feature) Value(m *board.Move) float64 { return float64(f.Raw(m)) / float64(f.Unit()) }

// Formula returns the feature's compiled formula, which the simulator and baked bots run.
// It is nil only for a Feature that this package did not make.
func (f *Feature) Formula() *formula.Formula { return f.compiled }

// OfMove reports whether the feature is about the piece or its clear, and not
// about the board. A search adds up such a feature over all the moves of a sequence.
func (f *Feature) OfMove() bool { return f.compiled.OfMove }
