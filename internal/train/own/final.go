package own

import (
	"context"
	"fmt"
	"math"
	"slices"

	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/tuner/search"
)

// The final test usually has a tenth as many games as the tuning, for the champion and the start together,
// within these bounds.
const fewestTestGames, mostTestGames = 20, 1000

// TestCost implements train.Trainer.
func (s *State) TestCost() train.TestCost {
	return train.TestCost{Least: fewestTestGames, Usual: min(max(s.Games/10, fewestTestGames), mostTestGames)}
}

// FirstCost implements train.Trainer.
func (s *State) FirstCost() int64 { return s.plan().cost() }

// Test implements train.Trainer. The champion and the start share the games, and play the same seeds.
func (s *State) Test(ctx context.Context, m train.Machines, games int64) (train.Result, error) {
	const fewestPairs = 2 // for figures with an error
	set := &s.Settings
	champion := s.champion()
	start, role := s.start()
	isStart := slices.Equal(champion, start)
	players := [][]float64{champion}
	if start != nil && !isStart && games >= 2*fewestPairs {
		players = append(players, start)
	}

	fitnesses, err := set.playTest(ctx, m, players, int(games)/len(players))
	result := train.Result{Score: set.Summary(fitnesses[0]), Work: int64(len(players) * len(fitnesses[0]))}
	switch {
	case start == nil: // an earlier release began the run, and did not keep it
	case isStart:
		result.Beside.Start = train.SameAs(role, result.Score)
	case len(players) > 1:
		result.Beside.Start = set.compare(role, fitnesses[0], fitnesses[1])
	default:
		result.Beside.Start = set.compare(role, nil, nil)
	}
	return result, err
}

// start returns what the champion is compared with. Without given values that is not the middle of the ranges,
// which is often all zeros, and which a game may refuse.
func (s *State) start() ([]float64, train.Role) {
	if len(s.Settings.Start) == 0 {
		return s.First, train.FirstChampion
	}
	space := s.Settings.space()
	return space.Weights(space.Start()), train.GivenStart
}

// playTest returns each player's fitness on so many seeds of the final test. After an error, it has those so far.
func (s *Settings) playTest(
	ctx context.Context, m train.Machines, players [][]float64, seeds int,
) ([][]float64, error) {
	// A round that is stopped gives no score at all. So where the clock may stop the test, it has several.
	roundSize := seeds
	if _, timed := ctx.Deadline(); timed {
		const rounds = 4
		roundSize = (roundSize + rounds - 1) / rounds
	}
	counter := countFailures(&m)
	fitnesses := make([][]float64, len(players))
	for round := range slices.Chunk(s.seeds(train.FinalTest, seeds), roundSize) {
		more, err := s.play(ctx, m, players, round)
		if err != nil {
			return fitnesses, fmt.Errorf("the final test: %w", err)
		}
		for i := range players {
			fitnesses[i] = append(fitnesses[i], more[i]...)
		}
	}
	return fitnesses, counter.checkSomeScored("games of the final test")
}

// compare returns how the champion stands to the start, from their fitnesses on the same seeds.
func (s Scoring) compare(role train.Role, champion, start []float64) *train.Comparison {
	c := &train.Comparison{Role: role, Score: s.Summary(start), Verdict: train.Unknown}
	var leads []float64
	onlyChampionFailed, onlyStartFailed := 0.0, 0.0
	for i := range champion {
		championFailed := math.IsNaN(champion[i])
		startFailed := math.IsNaN(start[i])
		switch {
		case championFailed && startFailed:
		case championFailed:
			onlyChampionFailed++
		case startFailed:
			onlyStartFailed++
		default:
			leads = append(leads, champion[i]-start[i])
		}
	}

	if len(leads) > 1 {
		lead := search.MeanAndError(leads)
		margin := sim.HalfWidth(lead.Stderr, int64(len(leads)))
		c.Difference = s.turn(lead.Mean)
		c.Interval = &sim.Interval{c.Difference - margin, c.Difference + margin}
		c.Verdict = train.VerdictOf(*c.Interval, s.Minimize)
	}

	// A failed game ranks last, so clearly fewer failures decide, whatever the means. This is McNemar's test.
	fewerFailures := onlyStartFailed - onlyChampionFailed
	margin := 2 * math.Sqrt(onlyStartFailed+onlyChampionFailed)
	if math.Abs(fewerFailures) > margin {
		c.Verdict = train.VerdictOf(sim.Interval{fewerFailures - margin, fewerFailures + margin}, false)
		c.DecidedBy = "how often games fail"
	}
	return c
}
