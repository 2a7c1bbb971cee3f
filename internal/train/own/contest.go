package own

import (
	"context"
	"math"
	"slices"

	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/tuner/search"
)

// contest is the games of one validation, which all its players have played on the same fresh seeds.
type contest struct {
	average, leader contender
	champion        *contender // nil if there is none yet
	exact           bool       // the scores did not depend on the seed
}

// contender is a player in a contest.
type contender struct {
	values []float64
	sample
}

// playContest returns nil if every game failed after the first generation. That shows nothing, so the champion stays.
func (p *problem) playContest(ctx context.Context, g *generation) (*contest, error) {
	settings := &p.next.Settings
	players := [][]float64{p.Candidate(p.next.Average), g.Ranking[0].Candidate}
	if g.Champion.Holder != nil {
		players = append(players, g.Champion.Holder)
	}
	seeds := settings.seeds(train.Validation, p.plan.validationGames, uint64(g.Number))
	fitnesses, err := settings.play(ctx, p.machines, players, seeds)
	if err != nil {
		return nil, err
	}
	worst := least(slices.Concat(fitnesses...), math.Inf(1))
	allFailed := math.IsInf(worst, 1)
	if allFailed && g.Number > 1 {
		return nil, nil
	}
	worst = min(worst, p.worst)
	if math.IsInf(worst, 1) { // the first generation has had no score at all
		return nil, errAllFailed
	}

	samples := newSamples(fitnesses, worst)
	c := &contest{
		average: contender{values: players[0], sample: samples[0]},
		leader:  contender{values: players[1], sample: samples[1]},
	}
	if g.Champion.Holder != nil {
		c.champion = &contender{values: players[2], sample: samples[2]}
	}
	c.exact = isExact(g, c.leader, samples)
	return c, nil
}

// leaderChallenges reports whether the leader has done clearly better than the average, and so takes its place.
func (c *contest) leaderChallenges() bool { return c.average.leadOver(c.leader).IsClearlyNegative() }

// match sets the challenger against the champion.
func (c *contest) match() match {
	challenger := c.average
	if c.leaderChallenges() {
		challenger = c.leader
	}
	m := match{Challenger: challenger.validation(), Exact: c.exact}
	if c.champion == nil {
		return m
	}
	m.Defender = c.champion.validation()
	m.Lead = challenger.leadOver(*c.champion)
	m.Paired = true
	if !c.champion.alwaysFailed() { // against one that has no score, any score is a sure gain
		m.Seeds = len(c.champion.fitnesses)
	}
	if c.leaderChallenges() && m.Lead.Mean < 0 { // one candidate, unlike the average, gets no benefit of the doubt
		m.Challenger = nil
	}
	return m
}

// leadOver returns by how much a contender is the better, from the differences on each seed.
// Its error is widened as Student's t asks, so that a lead counts alike from few games and from many.
func (c contender) leadOver(other contender) search.Figure {
	const errorsInMargin = 1.96 // of a 95% interval, from many games
	if c.alwaysFailed() != other.alwaysFailed() {
		const anyGap = 1 // without an error, only the sign counts
		if c.alwaysFailed() {
			return search.Figure{Mean: -anyGap}
		}
		return search.Figure{Mean: anyGap}
	}
	differences := make([]float64, len(c.fitnesses))
	for i := range differences {
		differences[i] = c.fitnesses[i] - other.fitnesses[i]
	}
	lead := search.MeanAndError(differences)
	lead.Stderr = sim.HalfWidth(lead.Stderr, int64(len(differences))) / errorsInMargin
	return lead
}

func (c contender) validation() *validation {
	fitness := search.MeanAndError(c.fitnesses)
	low := fitness.Mean - sim.HalfWidth(fitness.Stderr, int64(len(c.fitnesses)))
	return &validation{Candidate: c.values, Fitness: fitness, Merit: fitness, Low: &low}
}

// isAboveCandidates reports whether the average is clearly better than the middling candidates, and so in no hole.
func isAboveCandidates(average contender, g *generation) bool {
	fitness := search.MeanAndError(average.fitnesses)
	return !average.alwaysFailed() && fitness.Mean-2*fitness.Stderr > median(g).mean
}

// isExact reports whether a validation shows a game that ignores its seed.
func isExact(g *generation, leader contender, samples []sample) bool {
	// A game that is only won or lost may give the same few times in a row by luck.
	const fewestValues = 3
	values := map[float64]bool{}
	for _, entry := range g.Ranking {
		if !entry.Sample.alwaysFailed() {
			values[entry.Sample.mean] = true
		}
	}
	varies := func(s sample) bool { return !s.isConstant() }
	repeated := leader.fitnesses[0] == g.Ranking[0].Sample.fitnesses[0]
	return len(values) >= fewestValues && repeated && !slices.ContainsFunc(samples, varies)
}
