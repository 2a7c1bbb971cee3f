package tuner_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"stackwright/ga"
	"stackwright/internal/testenv"
	"stackwright/tuner"
	"stackwright/weights"
)

var (
	params  = []string{"a", "b", "c", "d", "e"}
	optimum = weights.Vector{"a": 1, "b": -2, "c": 0.5, "d": 3, "e": -8}
)

// quadratic has noise that shared seeds do not cancel.
func quadratic(_ context.Context, w weights.Vector, seed uint32) (score float64, _ error) {
	for _, name := range params {
		off := w[name] - optimum[name]
		score -= off * off
	}
	return score + 0.5*rand.New(rand.NewPCG(uint64(seed), math.Float64bits(score))).NormFloat64(), nil
}

func TestEachOptimiserFindsANoisyOptimum(t *testing.T) {
	for algorithm, within := range map[ga.Algorithm]float64{ga.CMAES: 0.1, ga.Genetic: 0.2, ga.CrossEntropy: 0.2} {
		best := testenv.Must(tuner.Tune(t.Context(), tuner.Config{Params: params, Algorithm: algorithm}, quadratic))(t)
		for name, want := range optimum {
			if testenv.Beyond(best.Weights[name]-want, within) {
				t.Errorf("%s: %v", algorithm, best.Weights)
			}
		}
		s := best.Score
		deviation := s.Stderr * math.Sqrt(float64(s.Games))
		if testenv.Beyond(s.Mean, 0.03+3*s.Stderr) || testenv.Beyond(deviation-0.5, 0.05) {
			t.Errorf("%s: %+v", algorithm, s)
		}
	}
}

func TestEveryGameKeepsToTheSteeringTheBudgetAndItsOwnSeeds(t *testing.T) {
	var mu sync.Mutex
	var seeds []uint32
	c := tuner.Config{
		Params: params, Games: 4000, Start: weights.Vector{"a": 9, "c": 9}, Fix: weights.Vector{"a": 0.1},
		Range: map[string][2]float64{"b": {-1, 4}, "c": {0, 1}, "d": {math.Inf(-1), 2}},
	}
	game := func(ctx context.Context, w weights.Vector, seed uint32) (float64, error) {
		mu.Lock()
		defer mu.Unlock()
		seeds = append(seeds, seed)
		inRange := w["b"] >= -1 && w["b"] <= 4 && w["c"] >= 0 && w["c"] <= 1 && w["d"] <= 2
		if w["a"] != 0.1 || !inRange || seed > math.MaxInt32 {
			return 0, errors.New("out of bounds")
		}
		return quadratic(ctx, w, seed)
	}
	best := testenv.Must(tuner.Tune(t.Context(), c, game))(t)
	if w := best.Weights; w["a"] != 0.1 || w["b"] > -0.85 || w["d"] < 1.85 {
		t.Error(w)
	}
	tuning := seeds[:len(seeds)-2*int(best.Score.Games)] // the start plays the final test too
	seen := map[uint32]bool{}
	for _, seed := range tuning {
		seen[seed] = true
	}
	if len(seeds) > 4000 || len(seeds) < 3500 || len(seen) > len(tuning)/5 {
		t.Errorf("%d games, on %d seeds", len(tuning), len(seen))
	}
	for _, seed := range seeds[len(tuning):] {
		if seen[seed] {
			t.Fatalf("the final test has the seed %d of the tuning", seed)
		}
	}
}

func TestAFailedTuningGoesOnAsIfUnbroken(t *testing.T) {
	c := tuner.Config{Params: params, Games: 1500, Workers: 3}
	want := testenv.Must(tuner.Tune(t.Context(), c, quadratic))(t)
	c.Dir = t.TempDir()
	c.Workers = 1
	games := 0
	_, err := tuner.Tune(t.Context(), c, func(ctx context.Context, w weights.Vector, seed uint32) (float64, error) {
		games++
		if games > 700 {
			return math.NaN(), nil
		}
		return quadratic(ctx, w, seed)
	})
	if err == nil || !strings.Contains(err.Error(), "NaN") {
		t.Fatal(err)
	}
	if got := testenv.Must(tuner.Tune(t.Context(), c, quadratic))(t); !reflect.DeepEqual(got, want) {
		t.Errorf("%+v, want %+v", got, want)
	}
	testenv.Must(os.Stat(filepath.Join(c.Dir, "report.html")))(t)
	c.Seed = 2
	if _, err := tuner.Tune(t.Context(), c, quadratic); err == nil || !strings.Contains(err.Error(), "seed = 1") {
		t.Error(err)
	}
}

func TestACostWithIntegersAndFailures(t *testing.T) {
	c := tuner.Config{
		Params: []string{"depth", "rate"}, Games: 1500, Minimize: true, OnFailure: tuner.Worst,
		Range:    map[string][2]float64{"depth": {1, 12}, "rate": {1e-6, 1}},
		Integers: []string{"depth"}, Logarithmic: []string{"rate"},
	}
	cost := func(_ context.Context, w weights.Vector, _ uint32) (float64, error) {
		if w["depth"] > 8 {
			return 0, errors.New("too deep")
		}
		return 7 + math.Abs(w["depth"]-4) + math.Abs(math.Log10(w["rate"])+4), nil
	}
	best := testenv.Must(tuner.Tune(t.Context(), c, cost))(t)
	if best.Weights["depth"] != 4 || testenv.Beyond(best.Score.Mean-7, 0.1) {
		t.Errorf("%v: %+v", best.Weights, best.Score)
	}
	c.Range["depth"] = [2]float64{9, 12}
	if _, err := tuner.Tune(t.Context(), c, cost); err == nil || !strings.Contains(err.Error(), "too deep") {
		t.Error(err)
	}
}

func TestAStoredTuningKeepsItsOptimiser(t *testing.T) {
	c := tuner.Config{Params: params, Generations: 1, Dir: t.TempDir(), Algorithm: ga.Genetic, Population: 26}
	testenv.Must(tuner.Tune(t.Context(), c, quadratic))(t)
	best := testenv.Must(tuner.Tune(t.Context(), tuner.Config{Params: params, Generations: 2, Dir: c.Dir}, quadratic))(t)
	if !strings.Contains(best.Origin, "ga, seed 1, population 26, 2 generations") {
		t.Error(best.Origin)
	}
}
