package sim

import (
	"stackwright/board"
	"stackwright/weights"
)

// MoveCost returns about how many times as long the slowest player's move takes under the rules
// as a straight drop with no search and no critic.
func MoveCost(rules board.Rules, players ...*weights.Player) int64 {
	const criticCost = 6
	cost := int64(1)
	for _, p := range players {
		cost = max(cost, p.Beam.Cost(rules.Preview, rules.Hold))
		if p.Critic != nil {
			cost = max(cost, criticCost)
		}
	}
	cost *= movementCost(rules.Movement)
	if rules.IsVersus() {
		// Streaks keep even a plain drop off the kernel's quickest path. A search has left that path anyway.
		const streakCost = 2
		cost = max(cost, streakCost)
	}
	return cost
}

// MoveCost returns what a move of the batch's players costs, as the function MoveCost does.
func (b *Batch) MoveCost() int64 {
	return MoveCost(b.Rules, &weights.Player{Beam: b.Beam, Critic: b.Critic})
}

// movementCost returns about how many times as long a move takes by a way to move as by the straight drop.
// These are measured with dt20 on AVX2, with no search, with hold and with a preview.
func movementCost(m board.Movement) int64 {
	switch m {
	case board.StraightDrop:
		return 1
	case board.NESMoves:
		return 3
	case board.SRS:
		return 4
	default: // SRS20G, and any way to move that lists its landings one by one
		return 8
	}
}

// movesInAMoment returns how many moves of that cost take a worker a few milliseconds, but at least one.
func movesInAMoment(cost int64) int {
	const quickMoves = 1 << 16
	return int(max(quickMoves/cost, 1))
}
