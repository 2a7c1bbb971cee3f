package tune

import (
	"stackwright/board"
	"stackwright/sim"
)

const (
	// Games longer than splitFrom pieces are cheaper to estimate than to play.
	splitFrom = 1500
	// plainCap cuts short the game of a bot that has outgrown plain games.
	plainCap = 20 * splitFrom
	// The fewest games in which a candidate is raced, and a champion is validated. Two are enough to show
	// the noise, and at first a search gains more from many generations than from a careful ranking.
	racingGames, validationGames = 2, 8
	// The fewest parts in which a candidate is raced, a champion is validated, and a taller board is tried.
	racingParts     = 2
	validationParts = 4
	climbingParts   = 8
	// Parts stay short enough to share among workers: about this many plain moves of an estimate, or pieces of games.
	longestEstimatePart, longestGamesPart = 1e6, 1 << 16
)

// demand is what a plan is wanted for.
type demand struct {
	height int        // of the board
	pieces float64    // to spend on each policy, roughly
	length float64    // of a policy's games, in pieces
	games  int64      // the fewest, if whole games are played
	parts  int        // the fewest clouds, if there is an estimate
	levels sim.Levels // by which an estimate goes
	brief  bool       // an estimate is a sim.BriefPlan
}

// racingDemand is that of a round. A brief estimate by height is enough to rank candidates,
// but not those that search, whose rare deaths take a cloud long to reach.
func (s *Settings) racingDemand(height int, pieces, length float64) demand {
	return demand{
		height: height, pieces: pieces, length: length,
		games: racingGames, parts: racingParts, levels: sim.ByHeight, brief: !s.climbs(),
	}
}

// validationDemand is that of a validation. It is reported, so it has the levels of "play eval".
func validationDemand(height int, pieces, length float64) demand {
	return demand{
		height: height, pieces: pieces, length: length,
		games: validationGames, parts: validationParts, levels: sim.ByHoles,
	}
}

// planFor returns the rules and the plan that meet a demand. The plan has no seed yet.
func (s *Settings) planFor(d demand) (board.Rules, sim.Plan) {
	rules := s.Rules
	rules.Height = d.height
	if s.Rules.Endless() {
		clouds := max(d.parts, int(d.pieces*float64(s.moveCost())/longestEstimatePart))
		estimate := d.levels.Plan(rules, 0, clouds, int64(d.pieces))
		if d.brief {
			estimate = sim.BriefPlan(rules, clouds, int64(d.pieces))
		}
		if s.prefersEstimate(d, float64(estimate.Cost(rules))) {
			return rules, estimate
		}
		rules.MaxPieces = plainCap
	}
	games := max(d.games, int64(d.pieces/max(d.length, 1)))
	jobs := min(games, 1+int64(d.pieces)/longestGamesPart)
	return rules, sim.Plan{Method: sim.Games, Parts: int(jobs), Size: games}
}

// prefersEstimate reports whether an estimate of that cost is better than whole games.
func (s *Settings) prefersEstimate(d demand, estimateCost float64) bool {
	switch {
	case s.climbs(): // with a search, even a first generation has bots that would play for ages
		return true
	case d.length > 4*splitFrom:
		return true
	case d.length > splitFrom: // only if the least estimate is not much dearer
		gamesCost := max(d.pieces, float64(d.games)*d.length)
		return estimateCost < 1.5*gamesCost
	}
	return false
}
