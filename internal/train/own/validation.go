package own

import (
	"context"
	"math"
	"slices"

	"stackwright/ga"
	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/tuner/search"
)

// This file picks the champion. Its usual challenger is the average of the search's centres: under noise the
// centre wanders about the optimum, and its average lies nearer. But an average may fall in a hole that
// all candidates avoid. So the leader, the generation's best candidate, contends too.

// title is how the champion stands between validations.
type title struct {
	// Follows says that the champion moves on with the average, since validating each small step would cost too
	// much. The average then plays along with the candidates as a probe, and counts if it is in their better half.
	Follows bool `json:"follows,omitempty"`
	// Followed is the latest such average since the last validation, or nil.
	Followed []float64 `json:"followed,omitempty"`
	// Exact says that the scores did not depend on the seed. Then a race tells all that a validation would.
	Exact bool `json:"exact,omitempty"`
}

// champion returns the best parameters so far, or nil.
func (s *State) champion() []float64 {
	if s.Title.Followed != nil {
		return s.Title.Followed
	}
	return s.Search.Champion.Holder
}

// Validate implements search.Problem.
func (p *problem) Validate(ctx context.Context, g *generation) (match, error) {
	if err := p.space.CheckBounded(p.next.Settings.Params, g.Center); err != nil {
		return match{}, err
	}
	p.addToAverage(g)
	switch {
	case p.plan.validationGames > 0:
		return p.playValidation(ctx, g)
	case p.next.Title.Exact:
		return p.exactMatch(g), nil
	case p.next.Title.Follows && !p.probe.alwaysFailed() && !median(g).beats(p.probe.sample):
		p.next.Title.Followed = p.probe.values
	}
	return match{}, nil
}

// median returns the sample of the last candidate in the better half.
func median(g *generation) sample { return g.Ranking[len(g.Ranking)/2-1].Sample }

// addToAverage weighs generation t as t to the power recency. While the scores rise, old centres are
// only behind, and the average is made to forget them sooner. A textbook algorithm's answer is left as it is.
func (p *problem) addToAverage(g *generation) {
	const recency = 5
	next := p.next
	next.Age++
	_, adjustable := g.Optimizer.(ga.Adjustable) // for any other, the average's lag is a signal; see widenAll
	if adjustable && next.Trend.isRising() {
		next.Age /= 2
	}
	share := (recency + 1) / (next.Age + recency)
	if share >= 1 || next.Settings.Algorithm.IsTextbook() {
		next.Average = g.Center
		return
	}
	next.Average = slices.Clone(next.Average) // the state before this generation shares the old one
	for i, gene := range g.Center {
		next.Average[i] += share * (gene - next.Average[i])
	}
}

// contender is a player in a validation.
type contender struct {
	values []float64
	sample
}

// playValidation has the average, the leader and the champion play fresh seeds.
func (p *problem) playValidation(ctx context.Context, g *generation) (match, error) {
	settings := &p.next.Settings
	players := [][]float64{p.Candidate(p.next.Average), g.Ranking[0].Candidate}
	if g.Champion.Holder != nil {
		players = append(players, g.Champion.Holder)
	}
	seeds := settings.seeds(train.Validation, p.plan.validationGames, uint64(g.Number))
	fitnesses, err := settings.play(ctx, p.machines, players, seeds)
	if err != nil {
		return match{}, err
	}
	worst := least(slices.Concat(fitnesses...), math.Inf(1))
	if allFailed := math.IsInf(worst, 1); allFailed && g.Number > 1 {
		return match{}, nil // that shows nothing, so the champion stays
	}
	worst = min(worst, p.worst)
	if math.IsInf(worst, 1) { // the first generation has had no score at all
		return match{}, errAllFailed
	}
	samples := newSamples(fitnesses, worst)
	average := contender{values: players[0], sample: samples[0]}
	leader := contender{values: players[1], sample: samples[1]}

	p.next.Title = title{Exact: isExact(g, leader, samples)}
	challenger := average
	leaderChallenges := leader.isClearlyBetterThan(average)
	if leaderChallenges {
		challenger = leader
	}
	p.mayFollow = !leaderChallenges || isAboveCandidates(average, g)

	m := match{Challenger: challenger.validation(), Exact: p.next.Title.Exact}
	if g.Champion.Holder == nil {
		return m, nil
	}
	champion := contender{values: players[2], sample: samples[2]}
	m.Defender = champion.validation()
	m.Lead = challenger.leadOver(champion)
	m.Paired = true
	if g.Champion.IsStart && m.Lead.Stderr == 0 && !champion.alwaysFailed() {
		// A few wins against as many losses are all alike, and yet may be luck. So this is the sign test's error.
		m.Lead.Stderr = math.Abs(m.Lead.Mean) / math.Sqrt(float64(len(seeds)))
	}
	if m.Lead.IsClearlyNegative() {
		p.mayFollow = false
		p.isLost = !p.next.Title.Exact && !p.next.Trend.isRising()
	}
	if leaderChallenges && m.Lead.Mean < 0 { // one candidate, unlike the average, gets no benefit of the doubt
		m.Challenger = nil
	}
	return m, nil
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

func (c contender) isClearlyBetterThan(other contender) bool {
	return other.leadOver(c).IsClearlyNegative()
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

// exactMatch sets the better of the leader and the probe against the champion, without another game.
func (p *problem) exactMatch(g *generation) match {
	best := contender{values: g.Ranking[0].Candidate, sample: g.Ranking[0].Sample}
	if p.probe.beats(best.sample) {
		best = p.probe
	}
	if best.alwaysFailed() {
		return match{}
	}
	fitness := search.MeanAndError(best.fitnesses).Mean
	if fitness <= g.Champion.Fitness && p.next.Trend.isRising() {
		return match{} // The search is catching up with a lucky champion, so this is not to count against its patience.
	}
	exactly := func(values []float64, fitness float64) *validation {
		figure := search.Figure{Mean: fitness}
		return &validation{Candidate: values, Fitness: figure, Merit: figure}
	}
	return match{
		Challenger: exactly(best.values, fitness),
		Defender:   exactly(g.Champion.Holder, g.Champion.Fitness),
		Lead:       search.Figure{Mean: fitness - g.Champion.Fitness},
		Exact:      true,
	}
}
