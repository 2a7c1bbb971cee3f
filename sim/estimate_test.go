package sim_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/dev/naive"
	"stackwright/internal/dev/testenv"
	"stackwright/sim"
	"stackwright/weights"
)

// The long version covers heights 8 to 14, wherever games can be played out.
func TestEstimateAgreesWithWholeGames(t *testing.T) {
	local, pieces := newLocal(t), testenv.Size(2e6, 4e7)
	for _, name := range []string{"lee", "dellacherie", "bcts"} {
		for _, randomizer := range []board.Randomizer{board.Uniform, board.Bag} {
			for _, height := range testenv.Size([]int{8}, []int{8, 10, 12, 14}) {
				rules, p := survival(height, randomizer), shipped(t, name)
				rough := measure(t, local, rules, sim.SplittingPlan(rules, 0, 8, 0), p)
				games := int64(pieces / (2.5*rough.Mean + 20))
				if games < 50 {
					continue
				}
				estimate := testenv.Must(sim.Estimate(t.Context(), local, rules, 1, testenv.Size(0.05, 0.02), p))(t)
				plain := measure(t, local, rules, sim.GamesPlan(rules, 2, games), p)
				gap := (estimate.Mean - plain.Mean) / math.Hypot(estimate.Stderr, plain.Stderr)
				t.Logf("%s, %v: estimate %.5g ± %.2g, games %.5g ± %.2g, %+.1f errors apart", name, rules, estimate.Mean, estimate.Stderr, plain.Mean, plain.Stderr, gap)
				if math.Abs(gap) > 3.5 || !estimate.Estimate || plain.Estimate {
					t.Fail()
				}
			}
		}
	}
}

func TestEstimatesIntervalCovers(t *testing.T) {
	local, seeds := newLocal(t), testenv.Size(20, 200)
	for _, c := range []struct {
		name  string
		rules board.Rules
		games int64
	}{
		{"lee", survival(8, board.Bag), testenv.Size[int64](40_000, 1_000_000)},
		{"dellacherie", survival(9, board.Uniform), 100_000},
	}[:testenv.Size(1, 2)] {
		p, covered := shipped(t, c.name), 0
		truth := measure(t, local, c.rules, sim.GamesPlan(c.rules, 0, c.games), p)
		for seed := range board.Seed(seeds) {
			if e := testenv.Must(sim.Estimate(t.Context(), local, c.rules, seed, 0.05, p))(t); math.Abs(e.Mean-truth.Mean) <= e.Margin() {
				covered++
			}
		}
		t.Logf("%s, %v: %d of %d intervals cover %.5g ± %.2g", c.name, c.rules, covered, seeds, truth.Mean, truth.Stderr)
		if float64(covered) < testenv.Size(0.8, 0.9)*float64(seeds) {
			t.Fail()
		}
	}
}

func TestEstimateOfABotThatHardlyEverClears(t *testing.T) {
	p := testenv.Must((&weights.Policy{Weights: weights.Vector{"holes": 1, "lines": -100}}).Player())(t)
	rules := survival(12, board.Bag)
	got := testenv.Must(sim.Estimate(t.Context(), newLocal(t), rules, 1, 0.05, p))(t)
	if want := measure(t, newLocal(t), rules, sim.GamesPlan(rules, 1, 100_000), p); math.Abs(got.Mean-want.Mean) > 3*(got.Stderr+want.Stderr) {
		t.Errorf("%v ± %v, want %v ± %v", got.Mean, got.Stderr, want.Mean, want.Stderr)
	}
}

// Each way of splitting must give what whole games do.
func TestEveryChoiceOfLevelsAgreesWithWholeGames(t *testing.T) {
	local, rules, p := newLocal(t), survival(8, board.NES), shipped(t, "dt10")
	p.Critic = naive.RandomCritic(rand.New(rand.NewPCG(1, 2)), rules.Height) // a poor player, and levels that foretell nothing
	for _, player := range []*weights.Player{shipped(t, "dellacherie"), p} {
		want := measure(t, local, rules, sim.GamesPlan(rules, 1, 2000), player)
		for _, levels := range []sim.Levels{sim.ByHeight, sim.BestLevels(player)} {
			for _, thorough := range []bool{false, true} {
				got := measure(t, local, rules, sim.Plan{Method: sim.Splitting, Seed: 2, Parts: 16, Size: 200, Levels: levels, Thorough: thorough}, player)
				if math.Abs(got.Mean-want.Mean) > 3.5*math.Hypot(got.Stderr, want.Stderr) || got.Stderr > got.Mean/5 {
					t.Errorf("by %q, thorough %v: %v ± %v, want %v ± %v", levels, thorough, got.Mean, got.Stderr, want.Mean, want.Stderr)
				}
			}
		}
	}
}

// clouds is a simulator whose clouds all meet one death, but for the first.
type clouds struct{ firstDeaths float64 }

func (c clouds) Run(_ context.Context, b *sim.Batch) ([]sim.Result, error) {
	results := slices.Repeat([]sim.Result{{Pieces: 1, Lines: 1000, Deaths: 1, Rarest: 1}}, len(b.Jobs))
	results[0].Deaths = c.firstDeaths
	return results, nil
}

func TestALopsidedEstimateSaysSoAndIsWidened(t *testing.T) {
	rules := survival(20, board.Bag)
	score := func(levels sim.Levels, firstDeaths float64) sim.Score {
		return testenv.Must(sim.Measure(t.Context(), clouds{firstDeaths}, rules, levels.Plan(rules, 1, 40, 0), shipped(t, "dt20")))(t)[0]
	}
	lopsided, plain := score(sim.ByHoles, 50), score(sim.ByHeight, 50)
	if !strings.Contains(lopsided.Summary(rules).Describe(rules), "a few clouds") || lopsided.Mean != plain.Mean || lopsided.Stderr < 2*plain.Stderr {
		t.Errorf("%v ± %v, beside ± %v", lopsided.Mean, lopsided.Stderr, plain.Stderr)
	}
	if even := score(sim.ByHoles, 3); even.Lopsided || even.Stderr != score(sim.ByHeight, 3).Stderr {
		t.Error("an even estimate is widened")
	}
}

func TestDifference(t *testing.T) {
	rules := survival(7, board.Uniform)
	scores := testenv.Must(sim.Measure(t.Context(), newLocal(t), rules, sim.GamesPlan(rules, 1, 500),
		shipped(t, "bcts"), shipped(t, "bcts"), shipped(t, "lee")))(t)
	if gap, margin := sim.Difference(scores[0], scores[1]); gap != 0 || margin != 0 {
		t.Errorf("a policy differs from itself by %v ± %v", gap, margin)
	}
	if gap, margin := sim.Difference(scores[0], scores[2]); gap < 3*margin || margin <= 0 {
		t.Errorf("bcts leads lee by %v ± %v", gap, margin)
	}
}
