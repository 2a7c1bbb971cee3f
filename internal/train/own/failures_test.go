package own_test

import (
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"stackwright/ga"
	"stackwright/internal/config"
	"stackwright/internal/testenv"
	"stackwright/internal/train"
	"stackwright/internal/train/own"
	"stackwright/weights"
)

// failing is a game that fails in the trials that a function picks.
type failing struct {
	game
	fails func(train.Trial) bool
}

func (f failing) Play(ctx context.Context, b train.Batch) ([]train.Outcome, error) {
	outcomes, err := f.game.Play(ctx, b)
	for i, trial := range b.Trials {
		if f.fails(trial) {
			outcomes[i] = train.Outcome{Failure: &train.Failure{Cause: errors.New("it crashed")}}
		}
	}
	return outcomes, err
}

func startRankingFailuresLast(t *testing.T, seed uint64) train.Trainer {
	settings := own.Settings{Params: names(2), Seed: seed, Algorithm: ga.CMAES}
	settings.OnFailure = config.WorstOnFailure
	return testenv.Must(own.Start(settings))(t)
}

func noisyPeakAtOne(x []float64, luck *rand.Rand) float64 {
	return noisy(-squares([]float64{x[0] - 1, x[1] - 1}), luck)
}

func TestSeedsThatAlwaysFailStopNoRun(t *testing.T) {
	g := failing{game: noisyPeakAtOne, fails: func(trial train.Trial) bool { return trial.Seed%5 == 0 }}
	for seed := range uint64(20) {
		trainer := startRankingFailuresLast(t, seed)
		for trainer.Progress().Work < 3000 {
			var err error
			if trainer, _, err = trainer.Step(t.Context(), train.Machines{Own: g}); err != nil {
				t.Fatalf("seed %d, generation %d: %v", seed, trainer.Progress().Generation, err)
			}
		}
		if best := trainer.Best().Weights; math.Hypot(best["x0"]-1, best["x1"]-1) > 0.5 {
			t.Errorf("seed %d: %v", seed, best)
		}
	}
}

func TestARunStopsOnceEveryGameFails(t *testing.T) {
	for _, c := range []struct{ soundGenerations, stopsAfter int }{{0, 0}, {5, 16}} {
		trainer := startRankingFailuresLast(t, 1)
		broken := func(train.Trial) bool { return trainer.Progress().Generation >= c.soundGenerations }
		m := train.Machines{Own: failing{game: noisyPeakAtOne, fails: broken}}
		var err error
		for err == nil && trainer.Progress().Generation < 100 {
			trainer, _, err = trainer.Step(t.Context(), m)
		}
		generation := trainer.Progress().Generation
		if err == nil || !strings.Contains(err.Error(), "it crashed") || generation != c.stopsAfter {
			t.Errorf("%+v: at generation %d, %v", c, generation, err)
		}
	}
}

func TestTheChampionStaysWhileEveryGameFails(t *testing.T) {
	for sound := 10; sound < 40; sound += 10 { // so that some failures meet a validation
		trainer := startRankingFailuresLast(t, 1)
		broken := func(train.Trial) bool { return trainer.Progress().Generation >= sound }
		m := train.Machines{Own: failing{game: noisyPeakAtOne, fails: broken}}
		step := func(generations int) weights.Vector {
			for range generations {
				var err error
				if trainer, _, err = trainer.Step(t.Context(), m); err != nil {
					t.Fatal(err)
				}
			}
			return trainer.Best().Weights
		}
		before := step(sound)
		if after := step(10); !maps.Equal(before, after) {
			t.Errorf("after %d generations, the champion went from %v to %v", sound, before, after)
		}
	}
}
