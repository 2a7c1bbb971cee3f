package tune

import (
	"context"
	"math"

	"stackwright/tuner/search"
	"stackwright/weights"
)

const (
	// firstHeight is that of the board on which an endless game is first trained.
	firstHeight = 6
	// mostGames is the effort's ceiling, so that generations stop growing dearer.
	mostGames = 400
	// tolerable is the share of the candidates' variance that may be noise.
	tolerable = 0.5
	// A generation costs at most generationShare / weights of the run so far, so
	// that there are always many more generations than weights.
	generationShare = 0.15
	// racingRounds is what an average candidate plays: all play one, and the leaders another.
	racingRounds = 1.4

	// A whitened population is widened by widenToLeast whenever it is less diverse than leastDiversity.
	leastDiversity, widenToLeast = 0.17, 1.3
	// Any other is widened if it is less diverse than narrow, and there is one of the reasons below.
	narrow        = 0.3
	widenForNoise = 1.1 // the effort can rise no further
	widenForRow   = 1.2 // the board has gained one
)

// noisy is the schedule for games on random pieces. It spends pieces where they decide something: on
// short boards first, and on longer rounds only as the candidates grow hard to tell apart. Its effort is in pieces.
type noisy struct {
	*problem
	// piecesAfterFirstRound are those of the run when all candidates had played.
	piecesAfterFirstRound int64
	// widening is the factor by which the next candidates should be spread, or 0.
	widening float64
}

// Plan implements search.Problem.
func (p *noisy) Plan(context.Context, *generation) (race, error) {
	if p.settings.Algorithm.IsTextbook() {
		return race{}, nil
	}
	merge := sample.merge
	if p.chargesForDanger() {
		merge = func(first, second sample) sample { return p.charged(first.merge(second)) }
	}
	return race{Leaders: search.UsualLeaders(p.settings.Population), Merge: merge}, nil
}

// Sample implements search.Problem.
func (p *noisy) Sample(ctx context.Context, candidates []*weights.Policy, round search.Round) ([]sample, error) {
	rules, plan := p.settings.planFor(p.settings.racingDemand(p.stage.Height, round.Effort, p.stage.Length))
	plan.Seed = p.trainingSeed(round)
	samples, err := p.play(ctx, rules, plan, candidates...)
	p.chargeForDanger(samples)
	if round.Number == 0 {
		p.piecesAfterFirstRound = p.pieces
	}
	return samples, err
}

// Validate takes the challenger to the real board.
func (p *noisy) Validate(ctx context.Context, g *generation) (match, error) {
	return p.validateOn(ctx, g, p.settings.Rules.Height)
}

// Assess compares the noise in the candidates' merits with how much those differ.
func (p *noisy) Assess(g *generation) search.Assessment {
	ranking := g.FirstRound
	spent := 0.0 // by an average candidate
	for _, e := range ranking {
		spent += float64(e.Sample.score.Pieces) / float64(len(ranking))
	}
	total, noise := variances(ranking)

	// The effort has three ceilings: a share of the run so far, the pieces of mostGames, and the error of that many.
	most := generationShare * float64(p.piecesAfterFirstRound) / float64(p.settings.Dimensions()*len(ranking))
	most = min(most, mostGames*goodGameLength(ranking))
	if ranking[0].Sample.score.Estimate {
		// A game's logarithm has a variance of about 1. So this is the effort that gives the error of mostGames.
		most = min(most, mostGames*noise*spent)
	}

	// A round always has a few games, which may cost far more than the effort asks for. So the effort
	// rises from near what was really spent, or it would take many generations to have any effect.
	assessment := search.Assessment{Most: most, RaiseFrom: spent / 2}
	switch {
	case noise > tolerable*total:
		assessment.Noise = search.HighNoise
	case noise < tolerable/2*total:
		assessment.Noise = search.LowNoise
	}
	return assessment
}

// variances returns the variance of merit in a ranking, and the part of it that is noise.
// Both are taken from the middle, which hopeless candidates and lucky ones do not reach.
func variances(ranking []entry) (total, noise float64) {
	middle := ranking[len(ranking)/4 : len(ranking)*3/4+1]
	for _, e := range middle {
		stderr := e.Sample.merit.Stderr
		noise += stderr * stderr / float64(len(middle))
	}
	const quartilesApart = 1.349 // standard deviations of a normal distribution
	upper := middle[0].Sample.Merit()
	lower := middle[len(middle)-1].Sample.Merit()
	deviation := (upper - lower) / quartilesApart
	return deviation * deviation, noise
}

// goodGameLength returns the pieces in a game of the candidate at the upper quartile.
func goodGameLength(ranking []entry) float64 {
	return gameLength(ranking[len(ranking)/4].Sample.score)
}

// Prepare moves to a taller board when that is due.
func (p *noisy) Prepare(g *generation) error {
	p.learnFromRace(g)
	if p.growthIsDue() {
		p.stage.Length = lengthOnBoard(p.stage.Length, p.stage.Height, p.stage.Height+1)
		p.stage.Height++
		p.stage.Began = g.Number
		p.widening = widenForRow
	}
	p.widenIfNarrow(g)
	return nil
}

func (p *noisy) learnFromRace(g *generation) {
	p.stage.Length = goodGameLength(g.FirstRound)
	if g.NeedsMoreEffort { // candidates that lie further apart are easier to tell apart
		p.widening = widenForNoise
	}
}

// widenIfNarrow keeps the population from collapsing under noise.
func (p *noisy) widenIfNarrow(g *generation) {
	diversity := p.diversity(g)
	switch {
	case p.settings.Whitening != nil:
		// Distance then measures how many moves differ, so one least diversity suits any features.
		if diversity < leastDiversity {
			g.Optimizer.Widen(widenToLeast)
		}
	case p.widening > 0 && diversity < narrow:
		g.Optimizer.Widen(p.widening)
	}
}

// growthIsDue reports whether the run has come far enough to afford a board that is one row taller.
// A short board teaches most, and cheaply, but its best weights are not quite those of the real one.
func (p *noisy) growthIsDue() bool {
	if p.stage.Height >= p.settings.Rules.Height {
		return false
	}
	height := p.stage.Height + 1
	length := lengthOnBoard(p.stage.Length, p.stage.Height, height)
	rules, plan := p.settings.planFor(p.settings.racingDemand(height, 0, length))
	leastGeneration := racingRounds * float64(p.settings.Population) * float64(expectedCost(rules, plan, length))

	// The run must have cost some such generations already: about 10 for 9 weights, and 24 for 46.
	generations := 3.5 * math.Sqrt(float64(p.settings.Dimensions()))
	return float64(p.pieces) >= generations*leastGeneration
}

// lengthOnBoard turns the length of an endless game on one board into that on another. Each row multiplies
// it by about the same factor, from a length of 1 on 2 rows. So length = factor^(height-2).
func lengthOnBoard(length float64, from, to int) float64 {
	return math.Pow(length, float64(to-2)/float64(from-2))
}
