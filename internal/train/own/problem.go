package own

import (
	"context"
	"errors"
	"math"
	"slices"

	"stackwright/ga"
	"stackwright/internal/train"
	"stackwright/tuner/search"
)

// The search's types, for candidates that are a value for each parameter.
type (
	generation = search.Generation[[]float64, sample]
	race       = search.Race[sample]
	match      = search.Match[[]float64]
	validation = search.Validation[[]float64]
)

// problem is a user's game as a search.Problem, for one generation.
// Nothing is known of its scores' scale or noise, so it goes by ranks and by differences on shared seeds.
//
// This file has the race. The later steps are in validation.go, effort.go and spread.go.
type problem struct {
	// next becomes the state after the generation. Its Search is left to search.Step.
	next     *State
	plan     plan
	space    search.Space
	machines train.Machines

	// The rest is filled in as the generation goes.
	generation  *generation
	longestStep float64   // the greatest standard deviation of a gene, before the race
	scouted     []sample  // of the scouts, pair by pair
	worst       float64   // what a failed game counts as; +Inf until the run has had a score
	probe       contender // if the plan has one
	fellBehind  bool      // a validation has found the challenger clearly worse than the champion
}

// A run that ranks failed games last still stops once every game has failed on this many seeds in a row.
// It counts seeds, since all candidates share them: one seed that the game cannot play fails a whole generation.
const mostFailedSeeds = 12

var errAllFailed = errors.New("every game failed")

// Step implements train.Trainer.
func (s *State) Step(ctx context.Context, m train.Machines) (train.Trainer, train.Record, error) {
	counter := countFailures(&m)
	p := &problem{next: new(*s), plan: s.plan(), space: s.Settings.space(), machines: m}
	p.next.Games += p.plan.cost()
	p.next.Credit = p.plan.creditLeft
	searched, g, err := search.Step(ctx, p, s.Search)
	if errors.Is(err, errAllFailed) {
		err = counter.checkSomeScored("games of a generation")
	}
	if err != nil {
		return s, train.Record{}, err
	}
	if searched.Champion.IsStart { // which only evidence can replace
		p.next.Title.Follows = false
	}
	if len(s.Settings.Start) == 0 && searched.Generation == 1 {
		p.next.First = searched.Champion.Holder
	}
	p.next.Search = searched
	p.next.Failures = s.Failures.Plus(counter.failures())
	return p.next, p.record(g), nil
}

// Plan asks for one round. A second, for the leaders, would tell less than as many new candidates.
func (p *problem) Plan(_ context.Context, g *generation) (race, error) {
	p.generation = g
	if optimizer, ok := g.Optimizer.(ga.Adjustable); ok {
		optimizer.Resize(p.plan.candidates)
		p.longestStep = slices.Max(optimizer.Deviations())
	}
	return race{}, nil
}

// Candidate implements search.Problem.
func (p *problem) Candidate(genes []float64) []float64 { return p.space.Weights(genes) }

// Sample implements search.Problem. The scouts and the probe play with the candidates.
func (p *problem) Sample(ctx context.Context, candidates [][]float64, round search.Round) ([]sample, error) {
	settings := &p.next.Settings
	players := slices.Concat(candidates, p.scouts())
	if p.plan.probes > 0 {
		players = append(players, p.Candidate(p.next.Average))
	}
	seeds := settings.seeds(train.Training, p.plan.roundGames, uint64(round.Generation))
	fitnesses, err := settings.play(ctx, p.machines, players, seeds)
	if err != nil {
		return nil, err
	}
	if err := p.noteWorst(slices.Concat(fitnesses...)); err != nil {
		return nil, err
	}
	if err := p.next.updateFingerprint(ctx, p.machines, pickGames(players, seeds, fitnesses)); err != nil {
		return nil, err
	}
	samples := newSamples(fitnesses, p.worst)
	p.roundMerits(samples, len(candidates))
	p.scouted = samples[len(candidates):][:p.plan.scouts]
	if p.plan.probes > 0 {
		last := len(players) - 1
		p.probe = contender{values: players[last], sample: samples[last]}
	}
	samples = samples[:len(candidates)]
	p.addToTrend(samples)
	return samples, nil
}

// roundMerits makes ties of scores that differ by little beside their usual spread, while the search stalls.
// The first samples are the candidates'.
//
// An optimiser goes by ranks, but it is the mean that counts. Where most games end within a point of a cap and
// a few are lost, ranks would be spent on that point, and all but drown the losses.
func (p *problem) roundMerits(samples []sample, candidates int) {
	const grainsInDeviation = 10
	const memory = 0.8 // one generation may have no loss, so that share of the old variance is kept

	var means []float64
	for _, s := range samples[:candidates] {
		if !s.alwaysFailed() {
			means = append(means, s.mean)
		}
	}
	if len(means) < 2 {
		return
	}
	next := p.next
	variance := search.Variance(means)
	if next.Trend.isRising() || next.Title.Exact || next.Settings.Algorithm.IsTextbook() {
		next.Variance = variance
		return
	}
	next.Variance = memory*next.Variance + (1-memory)*variance
	grain := math.Sqrt(next.Variance) / grainsInDeviation
	if grain == 0 {
		return
	}
	best := slices.Max(means) // counting from there, no boundary splits the scores at a cap
	for i, s := range samples {
		samples[i].merit = math.Round((s.mean - best) / grain)
	}
}

// addToTrend adds the candidates' mean fitness, unless the run has yet to have a score.
func (p *problem) addToTrend(samples []sample) {
	if math.IsInf(p.worst, 1) {
		return
	}
	var all []float64
	for _, s := range samples {
		all = append(all, s.fitnesses...)
	}
	p.next.Trend = p.next.Trend.with(search.Mean(all))
}

// noteWorst finds what a failed game is to count as. It returns errAllFailed if the run should stop.
func (p *problem) noteWorst(fitnesses []float64) error {
	p.worst = least(fitnesses, math.Inf(1))
	if !math.IsInf(p.worst, 1) {
		p.next.FailedInARow = 0
		return nil
	}
	p.next.FailedInARow += p.plan.roundGames
	if p.next.FailedInARow >= mostFailedSeeds {
		return errAllFailed
	}
	p.worst = least(p.next.Trend, p.worst)
	return nil
}

func (p *problem) record(g *generation) train.Record {
	fitnesses := make([]float64, len(g.Ranking))
	for i, entry := range g.Ranking {
		fitnesses[i] = entry.Sample.mean
	}
	r := train.NewRecord(g.Number, g.Champion)
	r.SetCandidates(fitnesses, search.Diversity(g.Genes, g.Center))
	r.Work = p.next.Games
	r.Weights = p.Candidate(g.Center)
	return r
}
