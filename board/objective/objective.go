// Package objective holds all that depends on what a game is played for. Each
// objective is one file here that calls register, and the rest of the program asks it.
package objective

import (
	"maps"
	"slices"

	"stackwright/internal/words"
)

// Objective is what a game is played for.
type Objective struct {
	Name  string
	About string // for the flag's help
	Unit  string // of a game's figure

	// The game.

	// Worth is what clearing 1 to 4 rows at once earns. With none, the rules' points are.
	Worth [4]int64
	// EarnsAttack says that a move earns its attack instead, which also depends on its spin and the moves before it.
	EarnsAttack bool
	// Target, if not 0, makes the game a race: it is won on earning that much,
	// and its figure is the pieces that it took. Otherwise its figure is what it earned.
	Target int64
	// DefaultCap is the most pieces in a game, unless the rules say otherwise.
	DefaultCap int64
	// FixedLength says that a game which reaches the cap is complete, and not cut short.
	FixedLength bool

	// How to measure and compare.

	// Provable says that a game ends with its first row, so that all of a bag's games can be played.
	Provable bool
	// Endless says that a game earns lines until it is lost. Such figures span
	// many powers of ten, and splitting can estimate them.
	Endless bool
	// Losses counts the games that rank a policy down, whatever its mean.
	Losses func(Totals) int64
	// Remark says how the games ended, or nothing.
	Remark func(t Totals, limit int64) string

	// How to tune.

	// Fitness is what tuning maximises. bag says whether pieces come in bags.
	Fitness func(t Totals, bag bool) float64
	// Features is the set of features that a run tunes if it is given none.
	Features string
	// DefaultBudget is how many pieces a run plays if it is given no limit.
	DefaultBudget int64
	// DefaultPopulation, if not 0, takes the place of the one that grows with the number of weights.
	DefaultPopulation int
	// Unwhitened says that the features vary in its games unlike in plain survival, whose covariance is then no guide.
	Unwhitened bool
}

// Totals are what a measurement found.
type Totals struct {
	Mean float64
	// Games were played; Capped of them reached the cap, and Lost were races that were not won.
	Games, Capped, Lost int64
	Longest             int64 // the most pieces in a game
}

var known = map[string]*Objective{}

// register adds an objective, so that rules, flags and reports take its name. It must have all three functions.
func register(o *Objective) *Objective {
	known[o.Name] = o
	return o
}

// Names lists the objectives.
func Names() []string { return slices.Sorted(maps.Keys(known)) }

// Of returns the named objective. For a name that is not among Names, it returns survival.
func Of[Name ~string](name Name) *Objective {
	if o, ok := known[string(name)]; ok {
		return o
	}
	return survival
}

// IsRace reports whether the objective has a Target.
func (o *Objective) IsRace() bool { return o.Target > 0 }

// TakesPoints reports whether the rules say what rows earn.
func (o *Objective) TakesPoints() bool { return o.Worth == [4]int64{} && !o.EarnsAttack }

// WorthWith returns what 1 to 4 rows earn under rules with those points.
func (o *Objective) WorthWith(points [4]int64) [4]int64 {
	if o.TakesPoints() {
		return points
	}
	return o.Worth
}

// Gain signs a figure so that more is better. It also turns a fitness back into a figure.
func (o *Objective) Gain(figure float64) float64 {
	if o.IsRace() {
		return -figure
	}
	return figure
}

// meanFigure is the Fitness of an objective whose figure is simply to be as high as can be.
func meanFigure(t Totals, _ bool) float64 { return t.Mean }

// noLosses is the Losses of games of a fixed length. One that is lost has already paid, in what it did not earn.
func noLosses(Totals) int64 { return 0 }

// endedEarly is the Remark on games of a fixed length.
func endedEarly(t Totals, _ int64) string { return words.Int(t.Games-t.Capped) + " ended early" }
