package tune

import (
	"math"

	"stackwright/board"
	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/weights"
)

// TestCost implements train.Trainer.
func (s *State) TestCost() train.TestCost {
	length := s.Search.Champion.Cost
	if s.validatedOn() < s.Settings.Rules.Height { // nothing is known of its games on the real board
		length = math.Inf(1)
	}
	return train.PolicyTestCost(s.Settings.Rules, &weights.Player{Beam: s.Settings.Beam}, length, s.Pieces)
}

// FirstCost implements train.Trainer.
func (s *State) FirstCost() int64 {
	set := &s.Settings
	pieces := float64(set.Population) * s.mostForCandidate()
	if set.Rules.Provable() {
		const mostForProofs = 100_000
		return int64(min(pieces+mostForProofs, 1e18))
	}
	if set.climbs() && set.Start != nil && set.Games == 0 { // which tries each height, at half the real one on average
		trial := demand{height: set.Rules.Height, parts: climbingParts, levels: sim.ByHeight}
		pieces += float64(set.Rules.Height) / 2 * set.mostPieces(trial)
	}

	// The validation.
	champion := s.Search.Champion
	if set.Start != nil { // it has a share of the training's pieces, which an estimate may overspend as below
		pieces += 2 * validationShare * pieces
	}
	pieces += 2 * set.mostPieces(validationDemand(set.Rules.Height, 0, champion.Cost))
	if set.Rules.Endless() && champion.Holder == nil { // games that prove too long are followed by an estimate
		pieces += set.mostPieces(validationDemand(set.Rules.Height, 0, math.Inf(1)))
	}
	return int64(min(pieces, 1e18))
}

// mostForCandidate bounds what an average candidate costs in the first generation.
func (s *State) mostForCandidate() float64 {
	const treeOfOrders = 13_700 // the moves in all orders of a bag
	set := &s.Settings
	switch {
	case set.Games > 0 && set.Rules.Provable():
		return float64(set.Games * board.Width * set.Rules.Height / 4) // a game with no row ends when the board is full
	case set.Games > 0:
		return float64(set.Games) * float64(set.fixedRules().Cap())
	case set.Rules.Provable() && set.isStrict(s.Stage): // one more bag in each order
		return treeOfOrders + sim.BagOrders*board.Pieces
	case set.Rules.Provable():
		return treeOfOrders
	}
	return racingRounds * set.mostPieces(set.racingDemand(set.Rules.Height, 0, s.Stage.Length))
}

// mostPieces bounds what the plan for a demand costs for one policy.
func (s *Settings) mostPieces(d demand) float64 {
	rules, plan := s.planFor(d)
	if plan.Method == sim.Splitting { // a cloud may have twice the walkers that its plan expects
		return 2 * float64(plan.Cost(rules))
	}
	return float64(plan.Size) * float64(rules.Cap()) // whole games may all run to their cap
}
