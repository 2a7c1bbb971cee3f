package scoring

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"stackwright/internal/testenv"
	"stackwright/internal/train"
	"stackwright/internal/train/own"
	"stackwright/sim"
)

func compareFitnesses(a, b []float64) Gap {
	result := OwnResult{Seeds: make([]uint32, len(a)), Fitnesses: [][]float64{a, b}}
	return result.Compare([]string{"a", "b"}).Differences[0]
}

func TestSharedSeedsCancelTheirLuck(t *testing.T) {
	game := func(_ context.Context, _ []string, trial train.Trial) (float64, error) {
		if trial.Seed >= 1<<29 {
			return 0, errors.New("a tuning may have this seed")
		}
		return float64(trial.Seed%1000) + trial.Weights[0], nil
	}
	set := func(a float64) own.Parameters { return own.Parameters{Names: []string{"a"}, Values: []float64{a}} }
	for minimize, want := range map[bool]Gap{false: {Leader: "high", Difference: 1}, true: {Leader: "low", Difference: -1}} {
		request := OwnRequest{Game: &own.Local{Workers: 3, Score: game}, Scoring: own.Scoring{Minimize: minimize}}
		c := testenv.Must(EvaluateOwn(t.Context(), request, set(0), set(1)))(t).Compare([]string{"low", "high"})
		gap, low := c.Differences[0], c.Policies[0]
		if gap.Leader != want.Leader || gap.Difference != want.Difference || !gap.MoreThanNoise {
			t.Errorf("%+v", gap)
		}
		if low.Games != UsualOwnGames || testenv.Beyond(*low.Mean-500, 4*low.Stderr) {
			t.Errorf("%+v", low)
		}
	}
}

func TestEqualPlayersSeldomDifferByMoreThanNoise(t *testing.T) {
	const comparisons = 2000
	random := rand.New(rand.NewPCG(1, 2))
	for _, games := range []int{2, 4, 8, 30} {
		claims := 0
		for range comparisons {
			var wins [2][]float64
			for i := range 2 * games {
				wins[i%2] = append(wins[i%2], float64(random.IntN(2)))
			}
			if compareFitnesses(wins[0], wins[1]).MoreThanNoise {
				claims++
			}
		}
		if claims > comparisons*6/100 {
			t.Errorf("%d false claims in %d games", claims, games)
		}
	}
}

func TestFailuresDecideOnlyBeyondNoise(t *testing.T) {
	steady := slices.Repeat([]float64{1}, 40)
	for failures, want := range map[int]Gap{
		1:  {Leader: "b", Figure: sim.ByMean, Difference: 1},
		20: {Leader: "a", Figure: ByFailures, Difference: -0.5},
		40: {Leader: "a", Figure: ByFailures, Difference: -1},
	} {
		risky := append(slices.Repeat([]float64{math.NaN()}, failures), slices.Repeat([]float64{2}, 40-failures)...)
		gap := compareFitnesses(steady, risky)
		if gap.Leader != want.Leader || gap.Figure != want.Figure || gap.Difference != want.Difference {
			t.Errorf("%d failures: %+v", failures, gap)
		}
	}
}

func TestAScoringThatIsStoppedKeepsItsWholeRounds(t *testing.T) {
	played := 0
	game := func(ctx context.Context, _ []string, _ train.Trial) (float64, error) {
		played++
		if played > 10 {
			<-ctx.Done()
		}
		return 5, nil
	}
	request := OwnRequest{Game: &own.Local{Workers: 1, Score: game}, Time: 300 * time.Millisecond}
	result := testenv.Must(EvaluateOwn(t.Context(), request, own.Parameters{}))(t)
	if e := result.Entry(0, ""); !errors.Is(result.Stopped, ErrTimeUp) || !e.Partial || e.Games > 10 || *e.Mean != 5 {
		t.Errorf("%+v", e)
	}
}
