package tune

import (
	"cmp"
	"context"
	"slices"

	"stackwright/board"
	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/tuner/search"
	"stackwright/weights"
)

// exact is the schedule for provable rules. Candidates play every order of the
// first bag, which leaves next to no noise, and a champion is proved.
type exact struct{ *problem }

// A search ends its training games with the first bag, within which a good bot wins. A strict one plays two bags.
const lenientCap, strictCap = board.Pieces, 2 * board.Pieces

// isStrict reports whether candidates play two bags, and are ranked by their fitness with all its charges.
// That is for a search which cannot hope to win every order within one bag, so that its longest games decide.
func (s *Settings) isStrict(stage Stage) bool {
	seesTheRow := slices.Contains(s.Features, "best_row_gaps") // without the gaps to fill, a bot often needs longer
	return stage.Strict || !seesTheRow || s.Rules.Cap() < lenientCap
}

// Plan has no second round, which would add nothing.
func (exact) Plan(context.Context, *generation) (race, error) { return race{}, nil }

// Sample plays each order once, whatever the effort.
func (p exact) Sample(ctx context.Context, candidates []*weights.Policy, round search.Round) ([]sample, error) {
	rules := p.settings.Rules
	plan := sim.Plan{Method: sim.Orders, Parts: 1, Seed: p.trainingSeed(round)}
	if p.settings.isStrict(p.stage) {
		rules.MaxPieces = min(rules.Cap(), strictCap)
		return p.play(ctx, rules, plan, candidates...)
	}
	rules.MaxPieces = min(rules.Cap(), lenientCap)
	samples, err := p.play(ctx, rules, plan, candidates...)
	for i := range samples {
		samples[i].merit = search.Figure{Mean: -likelyMean(samples[i].score)}
	}
	return samples, err
}

// likelyMean returns a training score's mean, with some more pieces for each game that had no row yet.
//
// Unless the search is strict, candidates are ranked by this. Their fitness has a cliff, the charge for any loss.
// That would put a poor bot that wins every order ahead of a fine one that misses two, and trap the search there.
func likelyMean(s sim.Score) float64 {
	const morePieces = 3
	return s.Mean + morePieces*float64(s.Lost)/float64(s.Games)
}

// hopedFitness returns a candidate's fitness, if its games that had no row yet are won soon after.
func (p exact) hopedFitness(e entry) float64 {
	score := e.Sample.score
	if score.Lost > 0 && !p.settings.isStrict(p.stage) && p.settings.Rules.Cap() > lenientCap {
		score = sim.Score{Mean: likelyMean(score), Longest: lenientCap + 1}
	}
	return score.Fitness(p.settings.Rules)
}

// Validate proves the most promising candidate, if it may be better than the champion.
func (p exact) Validate(ctx context.Context, g *generation) (match, error) {
	defender, err := p.provedChampion(ctx, g)
	if err != nil {
		return match{}, err
	}
	byHope := func(a, b entry) int { return cmp.Compare(p.hopedFitness(a), p.hopedFitness(b)) }
	leader := slices.MaxFunc(g.Ranking, byHope)
	hoped := p.hopedFitness(leader)
	if defender != nil && hoped <= defender.Fitness.Mean {
		return match{Defender: defender, Exact: true}, nil
	}
	return p.challengeByProof(ctx, defender, leader.Candidate, hoped)
}

// Assess asks for no effort.
func (exact) Assess(*generation) search.Assessment { return search.Assessment{} }

// Prepare restarts a search that has stopped improving.
// Without noise, a search soon settles on one of many local peaks.
func (p exact) Prepare(g *generation) error {
	const patience = 40
	if p.settings.Algorithm.IsTextbook() {
		return nil
	}
	leader := g.Ranking[0].Sample
	best := leader.Merit()
	if p.stage.Record == 0 || best > p.stage.Record {
		p.stage.Record = best
		p.stage.Began = g.Number
	}
	if g.Number-p.stage.Began < patience {
		return nil
	}
	p.stage.Record = 0
	// If even the leader misses some orders in the first bag, the longest games and the losses decide the fitness.
	turnsStrict := !p.settings.isStrict(p.stage) && leader.score.Lost > 0
	p.stage.Strict = p.stage.Strict || turnsStrict
	return p.restart(g, turnsStrict)
}

// restart begins the search anew: at random, near the champion or from scratch.
// If the ranking has changed, the champion is on the wrong peak, so it is from scratch.
func (p exact) restart(g *generation, rankingHasChanged bool) error {
	const fromScratch = 1
	spreads := []float64{0.1, 0.25, 0.5, fromScratch}
	random := train.Searching.Seed(p.settings.Seed, uint64(g.Number), 0)
	spread := spreads[random.Next()%uint64(len(spreads))]
	if rankingHasChanged {
		spread = fromScratch
	}

	center := p.encoding.genes(g.Champion.Holder)
	if spread == fromScratch {
		clear(center)
	}
	optimizer, err := p.settings.newOptimizer(p.encoding.around(center, spread), g.Number)
	if err != nil {
		return err
	}
	g.Optimizer = optimizer
	return nil
}
