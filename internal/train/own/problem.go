package own

import (
	"context"
	"math"
	"slices"

	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/tuner/search"
)

const (
	// A round has at least two games, so that one can be checked against the other.
	leastGames, mostGames = 2, 400
	// A round costs at most generationShare / genes of the run so far,
	// so that there are always many more generations than genes.
	generationShare = 0.15
	// The average of the centres weighs generation t as t to this power.
	recency = 5
)

// The search's types, for candidates that are a value for each parameter.
type (
	generation = search.Generation[[]float64, sample]
	match      = search.Match[[]float64]
	validation = search.Validation[[]float64]
)

// sample is a candidate's scores. It is a search.Sample.
type sample struct {
	scores []float64
	mean   float64
}

func newSample(scores []float64) sample { return sample{scores: scores, mean: search.Mean(scores)} }

func (s sample) Merge(later sample) sample { return newSample(slices.Concat(later.scores, s.scores)) }

func (s sample) Merit() float64 { return s.mean }

// problem is a user's game as a search.Problem, for one generation.
// Nothing is known of its scores' scale or noise, so it goes by ranks and by differences on shared seeds.
type problem struct {
	// next becomes the state after the generation. Its Search is left to search.Step.
	next     *State
	plan     plan
	space    search.Space
	machines train.Machines
}

// Step implements train.Trainer.
func (s *State) Step(ctx context.Context, m train.Machines) (train.Trainer, train.Record, error) {
	counter := countFailures(&m)
	p := &problem{next: new(*s), plan: s.plan(), space: s.Settings.space(), machines: m}
	p.next.Games += p.plan.cost()
	p.next.Credit = p.plan.creditLeft
	searched, g, err := search.Step(ctx, p, s.Search)
	if err == nil {
		err = counter.checkSomeScored("games of a generation")
	}
	if err != nil {
		return s, train.Record{}, err
	}
	p.next.Search = searched
	if len(s.Settings.Start) == 0 && searched.Generation == 1 {
		p.next.First = searched.Champion.Holder
	}
	p.next.Failures = s.Failures.Plus(counter.failures())
	return p.next, p.record(g), nil
}

// Plan keeps the leaders ahead, since the second round's seeds may be easier or harder by any amount.
func (p *problem) Plan(context.Context, *generation) (search.Race, error) {
	return search.Race{Leaders: p.plan.leaders, LeadersStayAhead: true}, nil
}

// Candidate implements search.Problem.
func (p *problem) Candidate(genes []float64) []float64 { return p.space.Weights(genes) }

// Sample implements search.Problem. It also takes the game's fingerprint from the first round.
func (p *problem) Sample(ctx context.Context, candidates [][]float64, round search.Round) ([]sample, error) {
	settings := &p.next.Settings
	games := int(round.Effort)
	// A generation has one list of seeds, of which each round takes the next part.
	seeds := settings.seeds(train.Training, (round.Number+1)*games, uint64(round.Generation))
	seeds = seeds[round.Number*games:]
	scores, err := settings.play(ctx, p.machines, candidates, seeds)
	if err != nil {
		return nil, err
	}
	if round.Number == 0 {
		if err := p.next.updateFingerprint(ctx, p.machines, pickGames(candidates, seeds, scores)); err != nil {
			return nil, err
		}
	}
	samples := make([]sample, len(scores))
	for i := range scores {
		samples[i] = newSample(scores[i])
	}
	return samples, nil
}

// Validate challenges with the average of the search's centres. Under noise the centre
// wanders about the optimum, and its average lies nearer.
func (p *problem) Validate(ctx context.Context, g *generation) (match, error) {
	settings := &p.next.Settings
	if err := p.space.CheckBounded(settings.Params, g.Center); err != nil {
		return match{}, err
	}
	p.addToAverage(g)
	if p.plan.validationGames == 0 {
		return match{}, nil
	}

	candidates := [][]float64{p.Candidate(p.next.Average)}
	if g.Champion.Holder != nil {
		candidates = append(candidates, g.Champion.Holder)
	}
	seeds := settings.seeds(train.Validation, p.plan.validationGames, uint64(g.Number))
	scores, err := settings.play(ctx, p.machines, candidates, seeds)
	if err != nil {
		return match{}, err
	}

	m := match{Challenger: newValidation(candidates[0], scores[0])}
	if len(candidates) > 1 {
		differences := make([]float64, len(seeds))
		for i := range differences {
			differences[i] = scores[0][i] - scores[1][i]
		}
		m.Defender = newValidation(candidates[1], scores[1])
		m.Lead = search.MeanAndError(differences)
		m.Paired = true
	}
	return m, nil
}

func (p *problem) addToAverage(g *generation) {
	average := slices.Clone(p.next.Average) // the state before this generation shares the old one
	for i, gene := range g.Center {
		average[i] += (gene - average[i]) * (recency + 1) / float64(g.Number+recency)
	}
	p.next.Average = average
}

func newValidation(candidate, scores []float64) *validation {
	fitness := search.MeanAndError(scores)
	low := fitness.Mean - sim.HalfWidth(fitness.Stderr, int64(len(scores)))
	return &validation{Candidate: candidate, Fitness: fitness, Merit: fitness, Low: &low}
}

// Assess asks how well one half of the first round's games foretells the ranking by the other half.
func (p *problem) Assess(g *generation) search.Assessment {
	const tolerable, ample = 0.4, 0.7
	const memory = 0.6 // one generation says too little, so that share of the old figure is kept

	var firstHalves, secondHalves []float64
	for _, entry := range g.FirstRound {
		scores := entry.Sample.scores
		firstHalves = append(firstHalves, search.Mean(scores[:len(scores)/2]))
		secondHalves = append(secondHalves, search.Mean(scores[len(scores)/2:]))
	}
	reliability := memory*p.next.Reliability + (1-memory)*search.RankCorrelation(firstHalves, secondHalves)
	p.next.Reliability = reliability

	affordable := generationShare * float64(p.next.Games) / float64(len(g.Center)*len(g.Genes))
	assessment := search.Assessment{Least: leastGames, Most: min(max(affordable, leastGames), mostGames)}
	switch {
	case reliability > ample:
		assessment.Noise = search.LowNoise
	case reliability < tolerable:
		assessment.Noise = search.HighNoise
	}
	return assessment
}

// Prepare may set the candidates further apart.
func (p *problem) Prepare(g *generation) error {
	const farBehind, widenToTravel = 1.5, 1.6
	const unreliable, widenForNoise = 0.5, 1.3
	diversity := search.Diversity(g.Genes, g.Center)
	firstDiversity := math.Sqrt(float64(len(g.Center))) // each gene began with a standard deviation of 1
	switch {
	case search.Distance(g.Center, p.next.Average) > farBehind*diversity:
		// The centre is still on its way. Nothing told the parameters' scale, so the steps may be far too short.
		g.Optimizer.Widen(widenToTravel)
	case p.next.Reliability < unreliable && diversity < firstDiversity:
		// Noise hides the candidates' differences.
		g.Optimizer.Widen(widenForNoise)
	}
	return nil
}

func (p *problem) record(g *generation) train.Record {
	// Only the first round's scores can be compared, since all candidates had its seeds.
	fitnesses := make([]float64, len(g.FirstRound))
	for i, entry := range g.FirstRound {
		fitnesses[i] = entry.Sample.mean
	}
	r := train.NewRecord(g.Number, g.Champion)
	r.SetCandidates(fitnesses, search.Diversity(g.Genes, g.Center))
	r.Work = p.next.Games
	r.Weights = p.Candidate(g.Center)
	return r
}
