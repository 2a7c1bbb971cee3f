package sim

import (
	"cmp"
	"math"

	"stackwright/board"
	"stackwright/internal/base/objective"
)

// Figure names what two scores are compared by.
type Figure string

// The figures.
const (
	ByMean   Figure = "mean" // the objective's own figure
	ByLosses Figure = "lost" // the share of games that end in a loss
)

// Obstacle is why two scores cannot be ranked, however many games are played.
type Obstacle string

// The obstacles.
const (
	HiddenByCap Obstacle = "cap"   // games were cut short by the cap on pieces
	OnlyAFloor  Obstacle = "floor" // a score is no more than a rough bound
)

// Comparison is a leader's margin over another score.
type Comparison struct {
	Figure Figure
	// Difference is the leader's figure less the other's, and Margin the half width of its 95% interval.
	Difference, Margin float64
	// MoreThanNoise says that the leader is better, beyond that interval.
	MoreThanNoise bool
	// Undecided, if not empty, says why the figure tells nothing.
	Undecided Obstacle
}

// Leader returns the index of the best of scores from one plan: that with the
// fewest losses, and among those the best mean. A mean that is only a floor
// never decides.
func Leader(rules board.Rules, scores []Score) int {
	leader := 0
	for i, s := range scores {
		if order(objective.Of(rules.Objective), s, scores[leader]) < 0 {
			leader = i
		}
	}
	return leader
}

// order is negative if a ranks above b.
func order(goal *objective.Objective, a, b Score) int {
	if a.Rough() || b.Rough() {
		return cmp.Compare(count(a.Rough()), count(b.Rough()))
	}
	if byLosses := cmp.Compare(lossShare(goal, a), lossShare(goal, b)); byLosses != 0 {
		return byLosses
	}
	if cutShort(goal, a) || cutShort(goal, b) {
		return cmp.Compare(a.Capped*b.Games, b.Capped*a.Games)
	}
	return cmp.Compare(goal.Gain(b.Mean), goal.Gain(a.Mean))
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// Rough is as for weights.Score.
func (s Score) Rough() bool { return s.Summary(board.Rules{}).Rough() }

// cutShort reports whether the cap ended games before they had their figure.
func cutShort(goal *objective.Objective, s Score) bool { return !goal.FixedLength && s.Capped > 0 }

func lossShare(goal *objective.Objective, s Score) float64 {
	return float64(goal.Losses(s.totals())) / float64(max(s.Games, 1))
}

// Compare tests the lead of the score that Leader picks over another, on the figure that ranks them.
func Compare(rules board.Rules, leader, other Score) Comparison {
	goal, byMean := objective.Of(rules.Objective), Comparison{Figure: ByMean}
	byMean.Difference, byMean.Margin = Difference(leader, other)
	byMean.MoreThanNoise = goal.Gain(byMean.Difference) > byMean.Margin
	undecided := func(why Obstacle) Comparison {
		return Comparison{Figure: ByMean, Difference: byMean.Difference, Margin: math.Inf(1), Undecided: why}
	}
	// A game that is cut short would have scored more. That can only widen a lead in
	// lines, and only narrow a lead in pieces, where the game might yet have been lost.
	flattered := other
	if goal.IsRace() {
		flattered = leader
	}
	byLosses := compareLosses(goal, leader, other)
	switch {
	case leader.Rough() || other.Rough():
		return undecided(OnlyAFloor)
	case goal.IsRace() && cutShort(goal, leader):
		return undecided(HiddenByCap)
	case byLosses.MoreThanNoise:
		return byLosses
	case cutShort(goal, flattered):
		return undecided(HiddenByCap)
	case byLosses.Difference != 0 && !byMean.MoreThanNoise:
		return byLosses
	}
	return byMean
}

func compareLosses(goal *objective.Objective, leader, other Score) Comparison {
	asMean := func(s Score) Score { // of games that count 1 for a loss, and otherwise 0
		parts := make([]Result, len(s.parts))
		for i, r := range s.parts {
			lost := uint64(goal.Losses(objective.Totals{Games: r.Games, Capped: r.Capped, Lost: r.Lost}))
			parts[i] = Result{Games: r.Games, Longest: r.Longest, Sum: lost, Squares: [2]uint64{0, lost}}
		}
		shares := newScore(s.method, parts)
		shares.Partial = s.Partial
		return shares
	}
	c := Comparison{Figure: ByLosses}
	if leader.Games == 0 || other.Games == 0 { // estimates count no games
		return c
	}
	c.Difference, c.Margin = Difference(asMean(leader), asMean(other))
	c.Margin += 1 / float64(min(leader.Games, other.Games)) // the continuity correction, since losses may be very few
	c.MoreThanNoise = -c.Difference > c.Margin
	return c
}
