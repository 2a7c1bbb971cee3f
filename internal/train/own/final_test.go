package own

import (
	"context"
	"math"
	"slices"
	"testing"

	"stackwright/internal/testenv"
	"stackwright/internal/train"
)

func TestTheChampionAndTheStartShareTheFinalTest(t *testing.T) {
	// The seed's luck is far larger than the difference, so only pairs can show that.
	score := func(_ context.Context, _ []string, trial train.Trial) (float64, error) {
		return trial.Weights[0] + float64(trial.Seed%1000), nil
	}
	for _, c := range []struct {
		champion float64
		minimize bool
		verdict  train.Verdict
		games    int64
	}{
		{1, false, train.Better, 10},
		{1, true, train.Worse, 10},
		{-1, true, train.Better, 10},
		{0, false, train.Same, 20},
	} {
		settings := Settings{Name: "test", Params: []string{"a"}, Algorithm: "cmaes"}
		settings.Minimize = c.minimize
		s := testenv.Must(Start(settings))(t)
		s.First = []float64{0}
		s.Search.Champion.Holder = []float64{c.champion}
		games := &Local{Workers: 1, Score: score}
		result := testenv.Must(s.Test(t.Context(), train.Machines{Own: games}, 20))(t)
		start := result.Beside.Start
		if start.Verdict != c.verdict || start.Difference != c.champion || result.Score.Games != c.games {
			t.Errorf("%+v: %+v beside %+v", c, result.Score, start)
		}
		if result.Work != 20 || games.Played() != 20 {
			t.Errorf("it counts %d games, and played %d", result.Work, games.Played())
		}
	}
}

func TestAChampionThatFailsClearlyMoreOftenIsWorse(t *testing.T) {
	start := slices.Repeat([]float64{1}, 10)
	for failures, want := range map[int]train.Verdict{1: train.Better, 6: train.Worse, 10: train.Worse} {
		champion := slices.Concat(slices.Repeat([]float64{math.NaN()}, failures), slices.Repeat([]float64{2}, 10-failures))
		if c := (Scoring{}).compare(train.GivenStart, champion, start); c.Verdict != want {
			t.Errorf("with %d failures: %+v", failures, c)
		}
	}
}
