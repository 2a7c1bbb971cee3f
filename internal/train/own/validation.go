package own

import (
	"context"
	"slices"

	"stackwright/ga"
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

// playValidation plays a contest, and sets the title by it.
func (p *problem) playValidation(ctx context.Context, g *generation) (match, error) {
	c, err := p.playContest(ctx, g)
	if err != nil || c == nil {
		return match{}, err
	}
	m := c.match()
	p.fellBehind = g.Champion.JudgedLead(m).IsClearlyNegative()
	averageIsSound := !c.leaderChallenges() || isAboveCandidates(c.average, g)
	p.next.Title = title{Exact: c.exact, Follows: averageIsSound && !p.fellBehind}
	return m, nil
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
	return match{
		Challenger: search.ExactValidation(best.values, fitness),
		Defender:   search.ExactValidation(g.Champion.Holder, g.Champion.Fitness),
		Lead:       search.Figure{Mean: fitness - g.Champion.Fitness},
		Exact:      true,
	}
}
