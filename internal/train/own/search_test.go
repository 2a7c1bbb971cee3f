package own_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"stackwright/ga"
	"stackwright/internal/testenv"
	"stackwright/internal/train"
	"stackwright/internal/train/own"
	"stackwright/tuner/search"
	"stackwright/weights"
)

// game scores parameters, in the order of their names.
type game func(x []float64, luck *rand.Rand) float64

// Play draws the luck from the seed and the parameters together, so that shared seeds do not cancel it.
func (g game) Play(_ context.Context, b train.Batch) (outcomes []train.Outcome, _ error) {
	for _, trial := range b.Trials {
		var bits uint64
		for _, x := range trial.Weights {
			bits = rand.NewPCG(bits, math.Float64bits(x)).Uint64()
		}
		luck := rand.New(rand.NewPCG(uint64(trial.Seed), bits))
		outcomes = append(outcomes, train.Outcome{Score: g(trial.Weights, luck)})
	}
	return outcomes, nil
}

func tuneFor(t *testing.T, games int64, s own.Settings, g game) train.Trainer {
	if s.Algorithm == "" {
		s.Algorithm = ga.CMAES
	}
	var trainer train.Trainer = testenv.Must(own.Start(s))(t)
	for trainer.Progress().Work < games {
		var err error
		trainer, _, err = trainer.Step(t.Context(), train.Machines{Own: g})
		if err != nil {
			t.Fatal(err)
		}
	}
	return trainer
}

func names(count int) (list []string) {
	for i := range count {
		list = append(list, fmt.Sprint("x", i))
	}
	return list
}

func squares(x []float64) (sum float64) {
	for _, value := range x {
		sum += value * value
	}
	return sum
}

func win(chance float64, luck *rand.Rand) float64 {
	if luck.Float64() < chance {
		return 1
	}
	return 0
}

func ring(x []float64) float64 {
	if squares(x) < 4 {
		return 0
	}
	return 100 - squares(x)
}

func TestHardGamesComeOutRightForNineSeedsOfTen(t *testing.T) {
	const seeds = 10
	for _, c := range []struct {
		name     string
		games    int64
		settings own.Settings
		mean     func(x []float64) float64
		play     func(mean float64, luck *rand.Rand) float64
		least    float64
	}{
		{
			name: "a hole at the centre", games: 1800, settings: own.Settings{Params: names(4)},
			mean: ring, play: exactly, least: 95.9,
		},
		{
			name: "a hole, under noise", games: 1800, settings: own.Settings{Params: names(4)},
			mean: ring, play: noisy, least: 95,
		},
		{
			name: "a plateau all around", games: 1800, settings: own.Settings{Params: names(4)},
			mean: func(x []float64) float64 { return max(100-math.Abs(math.Sqrt(squares(x))-150), 0) },
			play: exactly, least: 99,
		},
		{
			name: "a start of the wrong size", games: 3600,
			settings: own.Settings{Params: names(3), Start: weights.Vector{"x0": 1000, "x1": 2, "x2": 0}},
			mean: func(x []float64) float64 {
				return -squares([]float64{(x[0] - 1100) / 100, (x[1] + 6) / 5, (x[2] - 30) / 20})
			},
			play: noisy, least: -0.2,
		},
		{
			name: "sizes from a hundredth to thousands", games: 9000, settings: own.Settings{Params: names(4)},
			mean: func(x []float64) float64 {
				return -squares([]float64{x[0] - 1, x[1]/300 + 1, x[2]*100 - 1, x[3]/3000 - 1})
			},
			play: noisy, least: -0.1,
		},
		{
			name: "a start at the optimum of a game that is seldom won", games: 9000,
			settings: own.Settings{Params: names(3), Start: weights.Vector{"x0": 1, "x1": 1, "x2": 1}},
			mean: func(x []float64) float64 {
				return 0.1 * math.Exp(-squares([]float64{x[0] - 1, x[1] - 1, x[2] - 1}))
			},
			play: win, least: 0.1,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var results []float64
			wrong := 0
			for seed := range uint64(seeds) {
				c.settings.Seed = seed + 1
				play := func(x []float64, luck *rand.Rand) float64 { return c.play(c.mean(x), luck) }
				best := tuneFor(t, c.games, c.settings, play).Best()
				var x []float64
				for _, name := range c.settings.Params {
					x = append(x, best.Weights[name])
				}
				results = append(results, c.mean(x))
				if c.mean(x) < c.least {
					wrong++
				}
			}
			if wrong > seeds/10 {
				t.Errorf("%.3g, want %v", results, c.least)
			}
		})
	}
}

func exactly(mean float64, _ *rand.Rand) float64 { return mean }

func noisy(mean float64, luck *rand.Rand) float64 { return mean + luck.NormFloat64() }

func TestWeightsStaySmallInAGameOfRatios(t *testing.T) {
	ratios := func(x []float64, luck *rand.Rand) float64 { return noisy(3*x[0]/math.Sqrt(squares(x)), luck) }
	best := tuneFor(t, 30_000, own.Settings{Params: names(3), Seed: 1}, ratios).Best().Weights
	size := math.Sqrt(squares(slices.Collect(maps.Values(best))))
	if size > 1e8 || best["x0"] < 0.98*size {
		t.Error(best)
	}
}

func TestGamesFixesTheEffort(t *testing.T) {
	settings := own.Settings{Params: names(2), Seed: 1, Population: 10, Steering: search.Steering{Games: 7}}
	counted := func(_ []float64, luck *rand.Rand) float64 { return luck.Float64() }
	trainer := tuneFor(t, 3000, settings, counted)
	training := trainer.Progress().Generation * 10 * 7
	if validation := int(trainer.Progress().Work) - training; validation < 0 || validation > training/5 {
		t.Errorf("%d games, of which %d should be in training", trainer.Progress().Work, training)
	}
}

func TestTheStateOf500ParametersStaysSmall(t *testing.T) {
	sphere := func(x []float64, luck *rand.Rand) float64 { return noisy(-squares(x), luck) }
	trainer := tuneFor(t, 2000, own.Settings{Params: names(500), Seed: 1}, sphere)
	if size := len(testenv.Must(json.Marshal(trainer))(t)); size > 200_000 {
		t.Errorf("the state has %d bytes", size)
	}
}

func TestTheTextbookAlgorithmsImprove(t *testing.T) {
	sphere := func(x []float64, _ *rand.Rand) float64 { return -squares(x) }
	for _, algorithm := range []ga.Algorithm{ga.Simple, ga.Random} {
		settings := own.Settings{Params: names(40), Seed: 1, Algorithm: algorithm, Population: 4}
		first := tuneFor(t, 1, settings, sphere).Progress().Fitness
		if last := tuneFor(t, 3000, settings, sphere).Progress().Fitness; last < first+3 {
			t.Errorf("%s went from %v to %v", algorithm, first, last)
		}
	}
}

func TestAFewLuckyWinsDoNotReplaceTheStart(t *testing.T) {
	coin := func(_ []float64, luck *rand.Rand) float64 { return win(0.5, luck) }
	for seed := range uint64(300) {
		settings := own.Settings{Params: names(1), Seed: seed, Start: weights.Vector{"x0": 1}}
		if best := tuneFor(t, 1, settings, coin).Best().Weights; best["x0"] != 1 {
			t.Errorf("seed %d: the first generation's champion is %v", seed, best)
		}
	}
}

func TestPatienceLastsWhileAGameWithoutNoiseImproves(t *testing.T) {
	const patience = 3
	peak := game(func(x []float64, _ *rand.Rand) float64 {
		return -squares([]float64{x[0] - 1, x[1] - 1, x[2] - 1, x[3] - 1})
	})
	var results []float64
	for seed := range uint64(11) {
		trainer := tuneFor(t, 1, own.Settings{Params: names(4), Seed: seed}, peak)
		for trainer.Progress().Stale < patience {
			var err error
			if trainer, _, err = trainer.Step(t.Context(), train.Machines{Own: peak}); err != nil {
				t.Fatal(err)
			}
		}
		results = append(results, trainer.Progress().Fitness)
	}
	slices.Sort(results)
	if median := results[len(results)/2]; median < -1e-6 {
		t.Errorf("the runs stop at %.2g", results)
	}
}

func TestAShortRunGainsWithManyParameters(t *testing.T) {
	distance := func(x []float64) float64 { return squares(x) - 2*floats.Sum(x) + float64(len(x)) } // from all ones
	sphere := func(x []float64, luck *rand.Rand) float64 { return noisy(-distance(x), luck) }
	best := tuneFor(t, 540, own.Settings{Params: names(500), Seed: 1}, sphere).Best()
	if left := distance(slices.Collect(maps.Values(best.Weights))); left > 400 {
		t.Errorf("of a squared distance of 500, %v is left", left)
	}
}

func TestAVeryShortRunReplacesAPoorStart(t *testing.T) {
	bowl := func(x []float64, luck *rand.Rand) float64 { return -squares(x) + 3*luck.NormFloat64() }
	replaced := 0
	for seed := range uint64(20) {
		settings := own.Settings{Params: names(2), Seed: seed + 1, Start: weights.Vector{"x0": 3, "x1": 3}}
		if tuneFor(t, 70, settings, bowl).Best().Weights["x0"] != 3 {
			replaced++
		}
	}
	if replaced < 18 {
		t.Errorf("only %d of 20 runs replaced it", replaced)
	}
}

// Nearly all games reach a cap, give or take a point, and the mean hangs on the few that are lost.
func TestRareLossesAreTunedAway(t *testing.T) {
	lossChance := func(x []float64) float64 { return min(0.02*math.Exp(squares(x)/6), 1) }
	capped := func(x []float64, luck *rand.Rand) float64 {
		if luck.Float64() < lossChance(x) {
			return 400 * luck.Float64()
		}
		return 397 + float64(luck.IntN(3))
	}
	start := weights.Vector{}
	for _, name := range names(9) {
		start[name] = 1 // which loses one game in eleven
	}
	const seeds = 10
	meanChance := 0.0
	for seed := range uint64(seeds) {
		best := tuneFor(t, 9000, own.Settings{Params: names(9), Seed: seed + 1, Start: start}, capped).Best()
		meanChance += lossChance(slices.Collect(maps.Values(best.Weights))) / seeds
	}
	if meanChance > 0.03 {
		t.Errorf("the champions lose %.3f of their games", meanChance)
	}
}

func TestEachOptimiserTravelsToAFarOptimum(t *testing.T) {
	far := func(x []float64, _ *rand.Rand) float64 { return -squares([]float64{x[0] - 5000, x[1] + 3000}) }
	for _, algorithm := range []ga.Algorithm{ga.CMAES, ga.Genetic, ga.CrossEntropy} {
		settings := own.Settings{Params: names(2), Seed: 1, Algorithm: algorithm}
		best := tuneFor(t, 5000, settings, far).Best().Weights
		if math.Hypot(best["x0"]-5000, best["x1"]+3000) > 10 {
			t.Errorf("%s ends at %v", algorithm, best)
		}
	}
}
