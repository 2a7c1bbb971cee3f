// Package train is the seam between a run and its way of training. A run saves, limits and resumes any Trainer.
//
// Of the packages below this one, tune and own make our game and a user's program each a search.Problem,
// critic fits a network, and trainers chooses among the three.
package train

import (
	"context"

	"stackwright/internal/proof"
	"stackwright/sim"
	"stackwright/tuner/search"
	"stackwright/weights"
)

// Trainer is a training between two generations. Its JSON is its whole state.
// It never changes, so a step can be abandoned at any moment.
type Trainer interface {
	// Step plays one generation, and returns the trainer after it.
	Step(context.Context, Machines) (Trainer, Record, error)
	// Test scores the champion on seeds that nothing else uses, and sets it beside its start,
	// with at most that much work in all.
	// If the context ends first, the result has what is known by then.
	Test(ctx context.Context, m Machines, work int64) (Result, error)
	// TestCost returns the work that Test wants.
	TestCost() TestCost
	// FirstCost returns, before the first generation, work that will surely be enough for that.
	FirstCost() int64
	// Best returns the champion as a weight file, or nil before there is one.
	Best() *weights.Policy
	Progress() Progress
	About() About
}

// Progress is how far a training has come. Work is counted in the Game's unit.
type Progress struct {
	Generation int   // completed
	Work       int64 // so far
	LastCost   int64 // the work in the last generation; or in the next, if that is known
	Height     int   // of the training board
	// The champion's latest validation, on a board of ValidatedOn rows.
	ValidatedOn     int
	Fitness, Stderr float64
	Estimate        bool
	search.Evidence
	// Failures are those among the games of Work.
	Failures Failures
}

// Result is the final test of a champion.
type Result struct {
	Score *weights.Score
	Work  int64        // that the test took
	Proof *proof.Proof // if the rules are provable
	// ValidatedOn is the height of the board on which the champion was chosen, or 0 for the real one.
	ValidatedOn int
	// Beside is what the champion was compared with, within that Work.
	Beside Comparisons
}

// Machines are where a run's games are played.
type Machines struct {
	Games sim.Simulator
	Local *sim.Local // for proofs
	Own   OwnGame    // nil unless the user gave a game of their own
	Audit Auditor    // nil unless other machines play
	// Played counts the pieces that they have simulated so far, or the games of Own.
	// It may lag, but never runs ahead.
	Played func() int64
}
