package train

import (
	"math"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/sim"
	"stackwright/weights"
)

// This file compares two scores of our simulator's game.

// compare returns how the champion stands to another policy.
func compare(rules board.Rules, role Role, champion, other tested) *Comparison {
	c := &Comparison{
		Role:       role,
		Score:      other.Score,
		Recorded:   other.recorded,
		Difference: champion.Score.Mean - other.Score.Mean,
	}
	if champion.Score.Rough() || other.Score.Rough() {
		c.Verdict = roughVerdict(rules, champion.Score, other.Score)
		return c
	}
	c.Interval = differenceInterval(rules, champion, other)
	if c.Interval == nil {
		c.Verdict = Unknown
		return c
	}
	isRace := objective.Of(rules.Objective).IsRace()
	c.Verdict = VerdictOf(*c.Interval, isRace)
	if !isRace {
		return c
	}
	if verdict := verdictByPenalties(rules, champion, other); verdict != Level && verdict != c.Verdict {
		c.Verdict = verdict
		c.DecidedBy = "its losses or its worst case"
	}
	return c
}

// differenceInterval returns the 95% interval of the champion's mean less the other's, or nil if there is none.
func differenceInterval(rules board.Rules, champion, other tested) *sim.Interval {
	a, b := champion.Score, other.Score
	if champion.played != nil && other.played != nil && !a.Estimate && !b.Estimate {
		return sim.Change(rules, *champion.played, *other.played, 1).Interval // which pairs their games
	}
	margin := math.Hypot(champion.margin(), other.margin())
	if math.IsInf(margin, 0) {
		return nil
	}
	difference := a.Mean - b.Mean
	if !a.Estimate && !b.Estimate || a.Mean == 0 || b.Mean == 0 {
		return &sim.Interval{difference - margin, difference + margin}
	}
	// An estimate errs by a factor, so each end of the interval takes one score high and the other low.
	// Independent errors add in quadrature, which is by this share less than their sum.
	share := margin / (champion.margin() + other.margin())
	aFactor := math.Exp(share * champion.margin() / a.Mean)
	bFactor := math.Exp(share * other.margin() / b.Mean)
	return &sim.Interval{a.Mean/aFactor - b.Mean*bFactor, a.Mean*aFactor - b.Mean/bFactor}
}

// margin returns the half width of the mean's 95% interval.
func (t tested) margin() float64 {
	if t.played != nil {
		return t.played.Margin()
	}
	const standardErrors = 1.96 // a recorded score has very many games, and a proof has no error
	return standardErrors * t.Score.Stderr
}

// roughVerdict ranks two scores of which one may be several times off, if they are further apart than that.
func roughVerdict(rules board.Rules, champion, other *weights.Score) Verdict {
	const factor = 10
	farAbove := func(a, b *weights.Score) bool { return !b.Floor && a.Mean > factor*b.Mean }
	switch {
	case objective.Of(rules.Objective).IsRace():
		return Unknown
	case farAbove(champion, other):
		return Better
	case farAbove(other, champion):
		return Worse
	}
	return Unknown
}

// verdictByPenalties returns the verdict in a race once losses and the worst case count, or Level if they are unclear.
func verdictByPenalties(rules board.Rules, champion, other tested) Verdict {
	if champion.played != nil && other.played != nil {
		clearlyLosesLess := func(a, b *sim.Score) bool {
			c := sim.Compare(rules, *a, *b, 1)
			return c.Figure == sim.ByLosses && c.MoreThanNoise
		}
		switch {
		case clearlyLosesLess(champion.played, other.played):
			return Better
		case clearlyLosesLess(other.played, champion.played):
			return Worse
		}
		return Level
	}
	// One is proved. So a loss or a longer game of the other is no chance, and their fitness can decide.
	fitness := OurGame(rules).Fitness
	lead := fitness(champion.Score) - fitness(other.Score)
	margin := champion.margin() + other.margin()
	return VerdictOf(sim.Interval{lead - margin, lead + margin}, false)
}
