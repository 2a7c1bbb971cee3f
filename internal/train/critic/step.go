package critic

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"stackwright/board"
	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/weights"
	"stackwright/weights/network"
)

// A round plays practiceJobs with the model as it is, and then fits the model to their samples.
const roundsPerGeneration, practiceJobs = 4, 16

// samplesPerJob is one for every turn of every game.
const samplesPerJob = sim.PracticeGames * sim.MaxPracticeTurns

// generation is a step in progress. Its State becomes the one after the step.
type generation struct {
	State
	games   sim.Simulator
	workers workers
	player  *weights.Player // without a critic
}

// Step implements train.Trainer.
func (s *State) Step(ctx context.Context, m train.Machines) (train.Trainer, train.Record, error) {
	player, err := s.Settings.policy(nil).Rounded().Player()
	if err != nil {
		return s, train.Record{}, err
	}
	g := &generation{State: *s, games: m.Games, workers: workers(m.Local.Workers()), player: player}
	g.Generation++
	record, err := g.play(ctx)
	if err != nil {
		return s, train.Record{}, err
	}
	g.LastCost = g.Pieces - s.Pieces
	return new(g.State), record, nil
}

func (g *generation) play(ctx context.Context) (train.Record, error) {
	if g.Model == nil {
		if err := g.makeModel(ctx); err != nil {
			return train.Record{}, err
		}
	} else {
		g.Model = g.Model.clone() // the state before this generation keeps the old one
	}

	fitter := newFitter(g.Model, g.Settings.Rules.Height, g.workers)
	var samples []network.Sample
	for i := range roundsPerGeneration {
		round := (g.Generation-1)*roundsPerGeneration + i + 1
		var err error
		samples, err = g.practise(ctx, samples[:0], uint64(round))
		if err != nil {
			return train.Record{}, err
		}
		fitter.fitRound(samples, round, g.random(round))
	}

	match, err := g.validate(ctx)
	if err != nil {
		return train.Record{}, err
	}
	g.Champion.Decide(g.Generation, match)

	record := train.NewRecord(g.Generation, g.Champion)
	record.Work = g.Pieces
	record.Height = g.Settings.Rules.Height
	record.Estimate = true
	record.Weights = fitter.errors.rootMeanSquares()
	return record, nil
}

func (g *generation) random(round int) *rand.Rand {
	seed := train.Searching.Seed(g.Settings.Seed)
	return rand.New(rand.NewPCG(uint64(seed), uint64(round)))
}

// warmUpRounds is about how many rounds the games take to spread up the board.
func warmUpRounds(rules board.Rules) int { return rules.Height }

// makeModel practises with a first, linear model, to see how much each feature varies, and then completes it.
func (g *generation) makeModel(ctx context.Context) (err error) {
	g.Model, err = firstModel(g.Settings.Rules.Height)
	if err != nil {
		return err
	}
	rounds := warmUpRounds(g.Settings.Rules)
	samples := make([]network.Sample, 0, (rounds-rounds/2)*practiceJobs*samplesPerJob)
	for round := range rounds {
		if round == rounds/2 { // the early boards are too low to be typical
			samples = samples[:0]
		}
		samples, err = g.practise(ctx, samples, 0, uint64(round))
		if err != nil {
			return err
		}
	}
	g.Model.standardise(samples)
	g.Model.addUnits(g.random(0))
	return nil
}

func (g *generation) playerWith(c *weights.Critic) *weights.Player {
	player := *g.player
	player.Critic = c
	return &player
}

// practise takes the games on, and appends their samples to a list. The path picks the seeds.
func (g *generation) practise(ctx context.Context, samples []network.Sample, path ...uint64) ([]network.Sample, error) {
	rules := g.Settings.Rules
	player := g.playerWith(g.Model.quantise(g.Model.Current, rules.Height, g.workers))
	var jobs []sim.PracticeJob
	for _, games := range g.Practised {
		jobs = append(jobs, sim.PracticeJob{Turns: sim.MaxPracticeTurns, Games: games})
	}
	results, err := sim.Practise(ctx, g.games, rules, player, train.Training.Seed(g.Settings.Seed, path...), jobs)
	if err != nil {
		return nil, err
	}
	for i, result := range results {
		g.Practised[i] = result.NextGames
		g.Pieces += result.Pieces
	}
	return g.appendSamples(samples, results)
}

// appendSamples reads the results' samples onto the end of a list.
func (g *generation) appendSamples(samples []network.Sample, results []sim.PracticeResult) ([]network.Sample, error) {
	start := len(samples)
	added := len(results) * samplesPerJob
	samples = slices.Grow(samples, added)[:start+added]
	errs := make([]error, len(results))
	g.workers.each(len(results), func(job int) {
		list := samples[start+job*samplesPerJob:][:samplesPerJob]
		errs[job] = network.ReadSamples(list, []byte(results[job].Samples), g.Settings.Rules.Height)
	})
	return samples, cmp.Or(errs...)
}
