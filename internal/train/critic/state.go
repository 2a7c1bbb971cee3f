// Package critic is the trainer of critics. It has a simulator practise with the
// critic so far, and fits the critic to what that found by looking one piece ahead.
package critic

import (
	"context"
	"fmt"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/train"
	"stackwright/internal/words"
	"stackwright/sim"
	"stackwright/tuner/search"
	"stackwright/weights"
	"stackwright/weights/network"
)

// Kind names this trainer in a checkpoint.
const Kind = "critic"

// State is a critic's training between two generations. It is a train.Trainer.
type State struct {
	Settings   Settings `json:"settings"`
	Generation int      `json:"generation"` // completed
	Pieces     int64    `json:"pieces"`     // simulated, in practice and validation
	LastCost   int64    `json:"last_cost"`  // pieces in the last generation
	// Practised are the games in progress, which the next round takes on.
	Practised [practiceJobs]sim.Packed `json:"games"`
	// Champion has as its Cost the pieces that its validation took.
	Champion search.Champion[*weights.Critic] `json:"champion"`
	// ValidatedAt is the Pieces after the latest validation.
	ValidatedAt int64  `json:"validated_at"`
	Model       *model `json:"model"` // nil before the first generation
}

// Start returns the state before the first generation.
func Start(s Settings) (*State, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	return &State{Settings: s}, nil
}

// Check returns an error unless a stored state has sound settings.
func (s *State) Check() error { return s.Settings.Check() }

// Test implements train.Trainer. A critic's start is its weights alone.
func (s *State) Test(ctx context.Context, m train.Machines, pieces int64) (train.Result, error) {
	test := train.PolicyTest{
		Machines:  m,
		Seed:      s.Settings.Seed,
		Champion:  s.Best(),
		Start:     s.Settings.policy(nil),
		StartRole: train.WeightsAlone,
		Pieces:    pieces,
		Least:     s.championCost().Least,
	}
	return test.Run(ctx)
}

// championCost is that of testing the champion alone.
func (s *State) championCost() train.TestCost {
	const piecesPerLine = 2.5
	player := &weights.Player{Critic: &weights.Critic{}} // any critic costs the same
	return train.PolicyTestCost(s.Settings.Rules, player, piecesPerLine*s.Champion.Fitness, s.Pieces)
}

// TestCost implements train.Trainer.
func (s *State) TestCost() train.TestCost {
	cost := s.championCost()
	cost.Least += cost.Least / 3 // for the weights alone, without which the figure says little
	cost.Usual = max(cost.Usual, cost.Least)
	return cost
}

// FirstCost implements train.Trainer.
func (s *State) FirstCost() int64 {
	const mostForTurn = 1 + 3*board.Pieces // the move, and every piece after each of three options
	const mostForRound = practiceJobs * sim.PracticeGames * (sim.MaxPracticeTurns + 1) * mostForTurn
	rules := s.Settings.Rules
	practice := int64(warmUpRounds(rules)+roundsPerGeneration) * mostForRound
	validation := sim.ByRisk.Plan(rules, 0, validationParts, practice/leastValidationShare)
	return practice + 2*validation.Cost(rules) // a cloud may have twice the walkers that its plan expects
}

// Progress implements train.Trainer.
func (s *State) Progress() train.Progress {
	return train.Progress{
		Generation:  s.Generation,
		Work:        s.Pieces,
		LastCost:    s.LastCost,
		Height:      s.Settings.Rules.Height,
		ValidatedOn: s.Settings.Rules.Height,
		Fitness:     s.Champion.Fitness,
		Stderr:      s.Champion.Stderr,
		Estimate:    true,
		Evidence:    s.Champion.Evidence,
	}
}

// About implements train.Trainer.
func (s *State) About() train.About {
	const moveCost = 8 // with the fitting
	set := &s.Settings
	return train.About{
		Kind:     Kind,
		Name:     set.Name,
		Game:     train.OurGame(set.Rules),
		Seed:     set.Seed,
		Method:   Kind,
		Detail:   fmt.Sprint("shortlist of ", network.Shortlist),
		Subject:  "a critic",
		Features: features.Names(set.From.Features()),
		Weights:  []string{"risk_error", "ranking_error"},
		Tracks: train.Tracks{
			Title: "The critic's errors",
			Axis:  "root mean square",
			Note: "How far its risks, which are natural logarithms, lie from their targets: " +
				"in the mean of a turn's moves, and in the differences that rank them.",
		},
		MoveCost: moveCost,
		NextStep: set.nextStep,
		Config:   set.config(),
	}
}

func (s *Settings) nextStep(f train.Finished) string {
	if alone := f.Result.Beside.Start; alone != nil && alone.Difference < 0 {
		return "The critic has not caught up with its weights yet. Next, train it further:\n" +
			fmt.Sprintf("  %s resume %s --time 5m", f.Evolve, words.Argument(f.Dir))
	}
	return train.SuggestComparing(f, s.Rules)
}

// Best implements train.Trainer.
func (s *State) Best() *weights.Policy {
	if s.Champion.Holder == nil {
		return nil
	}
	best := s.Settings.policy(s.Champion.Holder)
	best.Origin = fmt.Sprintf("evolve critic: seed %d, %d generations, %d pieces, from given weights",
		s.Settings.Seed, s.Generation, s.Pieces)
	return best
}
