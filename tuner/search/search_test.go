package search_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"stackwright/ga"
	"stackwright/internal/testenv"
	"stackwright/tuner/search"
)

// scores is a sample.
type scores []float64

func (s scores) Merge(later scores) scores { return slices.Concat(s, later) }
func (s scores) Merit() float64            { return search.Mean(s) }

type generation = search.Generation[float64, scores]

// hill is a Problem that is no game: a candidate is a number, and 3 is the best.
type hill struct {
	race        search.Race[scores]
	secondRound float64 // is added to every score of that round
	failure     error
}

func (h hill) Plan(context.Context, *generation) (search.Race[scores], error) { return h.race, nil }
func (h hill) Candidate(genes []float64) float64                              { return genes[0] }
func (h hill) Prepare(*generation) error                                      { return nil }

func (h hill) Sample(_ context.Context, candidates []float64, round search.Round) ([]scores, error) {
	noise := rand.New(rand.NewPCG(uint64(round.Generation), uint64(round.Number)))
	samples := make([]scores, len(candidates))
	for i, x := range candidates {
		for range int(round.Effort) {
			score := -math.Abs(x-3) + 0.1*noise.NormFloat64() + float64(round.Number)*h.secondRound
			samples[i] = append(samples[i], score)
		}
	}
	return samples, nil
}

func (h hill) Validate(_ context.Context, g *generation) (search.Match[float64], error) {
	fitness := search.Figure{Mean: -math.Abs(g.Center[0] - 3)}
	challenger := &search.Validation[float64]{Candidate: g.Center[0], Fitness: fitness, Merit: fitness}
	return search.Match[float64]{Challenger: challenger}, h.failure
}

func (h hill) Assess(*generation) search.Assessment {
	return search.Assessment{Noise: search.HighNoise, Least: 1, Most: 8}
}

func newState(t *testing.T) search.State[float64] {
	config := ga.Config{Algorithm: ga.CMAES, Start: []float64{0}, Sigma: 1, Population: 10}
	optimizer := testenv.Must(ga.New(config))(t)
	return search.State[float64]{Optimizer: testenv.Must(ga.Save(optimizer))(t), Effort: 1}
}

func step(t *testing.T, problem hill, state search.State[float64]) (search.State[float64], *generation) {
	next, g, err := search.Step(t.Context(), problem, state)
	if err != nil {
		t.Fatal(err)
	}
	return next, g
}

func TestStepsSolveAnyProblem(t *testing.T) {
	state := newState(t)
	for range 30 {
		state, _ = step(t, hill{race: search.Race[scores]{Leaders: 4, Merge: scores.Merge}}, state)
	}
	champion := state.Champion
	if testenv.Beyond(champion.Holder-3, 0.05) || champion.Generation != 30 || state.Effort != 8 {
		t.Errorf("%+v, at an effort of %v", champion, state.Effort)
	}
}

func TestOnlyLeadersPlayAgain(t *testing.T) {
	// The second round is so much harder that it sends the leaders to the back.
	_, g := step(t, hill{race: search.Race[scores]{Leaders: 4, Merge: scores.Merge}, secondRound: -100}, newState(t))
	var games []int
	for _, entry := range g.Ranking {
		games = append(games, len(entry.Sample))
	}
	if !slices.Equal(games, []int{1, 1, 1, 1, 1, 1, 2, 2, 2, 2}) || len(g.FirstRound[0].Sample) != 1 {
		t.Errorf("the ranking has %v games", games)
	}
	if g.Center[0] > 0.1 {
		t.Errorf("the optimiser was not told that ranking: its centre is %v", g.Center)
	}
}

func TestAFailedStepChangesNothing(t *testing.T) {
	failure := errors.New("no validation")
	after, _, err := search.Step(t.Context(), hill{failure: failure}, newState(t))
	if !errors.Is(err, failure) || !reflect.DeepEqual(after, newState(t)) {
		t.Errorf("%+v, %v", after, err)
	}
}

func TestRanksShareTiesAndPutNaNLast(t *testing.T) {
	got := search.Ranks([]float64{5, 1, 5, math.NaN(), math.Inf(1)})
	if want := []float64{2.5, 1, 2.5, 0, 4}; !slices.Equal(got, want) {
		t.Errorf("%v, want %v", got, want)
	}
}

func TestASpaceKeepsToItsRanges(t *testing.T) {
	steering := search.Steering{
		Fix:   map[string]float64{"fixed": 7},
		Range: map[string]search.Interval{"closed": {0, 4}, "open": {1, search.Open}},
	}
	space := steering.Space([]string{"fixed", "closed", "open"}, nil, func(int) float64 { return 1 })
	for _, c := range []struct{ genes, want []float64 }{
		{[]float64{0, 0}, []float64{7, 2, 2}},
		{[]float64{3, -4}, []float64{7, 3, 4}}, // each is mirrored at its bound
		{[]float64{-11, 9}, []float64{7, 1, 11}},
	} {
		if got := space.Weights(c.genes); !slices.Equal(got, c.want) {
			t.Errorf("%v give %v, want %v", c.genes, got, c.want)
		}
	}
}
