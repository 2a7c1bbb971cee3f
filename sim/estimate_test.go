package sim_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/sim"
	"stackwright/weights"
)

func estimateOf(
	t *testing.T, local *sim.Local, rules board.Rules, seed board.Seed, precision float64, p *weights.Player,
) sim.Score {
	e := sim.Evaluation{Rules: rules, Seed: seed, Estimate: true, Precision: precision}
	return testenv.Must(sim.Evaluate(t.Context(), local, e, p))(t)
}

// agree reports whether two scores lie within so many standard errors. A floor, a NaN or a
// figure with a wide error would agree with anything, so none of them does.
func agree(a, b sim.Score, errors float64) bool {
	sound := func(s sim.Score) bool { return !s.Floor && s.Mean > 0 && s.Stderr <= s.Mean/5 }
	return sound(a) && sound(b) && math.Abs(a.Mean-b.Mean) <= errors*math.Hypot(a.Stderr, b.Stderr)
}

// The long version covers heights 8 to 14, wherever games can be played out.
func TestEstimateAgreesWithWholeGames(t *testing.T) {
	local, pieces := newLocal(t), testenv.Size(1e6, 4e7)
	for _, name := range []string{"lee", "dellacherie", "bcts"} {
		for _, randomizer := range []board.Randomizer{board.Uniform, board.Bag} {
			for _, height := range testenv.Size([]int{8}, []int{8, 10, 12, 14}) {
				rules, p := survival(height, randomizer), shipped(t, name)
				rough := measure(t, local, rules, sim.ByHeight.Plan(rules, 0, 8, 0), p)
				games := int64(pieces / (2.5*rough.Mean + 20))
				if games < 50 {
					continue
				}
				estimate := estimateOf(t, local, rules, 1, testenv.Size(0.05, 0.02), p)
				plain := measure(t, local, rules, sim.GamesPlan(rules, 2, games), p)
				gap := (estimate.Mean - plain.Mean) / math.Hypot(estimate.Stderr, plain.Stderr)
				t.Logf("%s, %v: estimate %.5g ± %.2g, games %.5g ± %.2g, %+.1f errors apart",
					name, rules, estimate.Mean, estimate.Stderr, plain.Mean, plain.Stderr, gap)
				if !agree(estimate, plain, 3.5) || !estimate.Estimate || plain.Estimate {
					t.Fail()
				}
			}
		}
	}
}

func TestEstimatesIntervalCovers(t *testing.T) {
	testenv.Slow(t)
	local, seeds := newLocal(t), testenv.Size(20, 200)
	for _, c := range []struct {
		name  string
		rules board.Rules
		games int64 // so many that their mean errs far less than an estimate does
	}{
		{"lee", survival(8, board.Bag), testenv.Size[int64](60_000, 1_000_000)},
		{"dellacherie", survival(9, board.Uniform), 100_000},
	}[:testenv.Size(1, 2)] {
		p := shipped(t, c.name)
		truth := measure(t, local, c.rules, sim.GamesPlan(c.rules, 0, c.games), p)
		checkIntervals(t, truth.Mean, seeds, c.rules, func(seed board.Seed) sim.Score {
			return estimateOf(t, local, c.rules, seed, testenv.Size(0.1, 0.05), p)
		})
	}
}

// checkIntervals fails unless the intervals of scores on so many seeds cover the truth,
// and are no wider than they need be.
func checkIntervals(t *testing.T, truth float64, seeds int, rules board.Rules, score func(board.Seed) sim.Score) {
	covered := 0
	var misses, widths float64 // sums of squares, of logarithms
	for seed := range board.Seed(seeds) {
		s := score(seed)
		interval := s.Interval(rules)
		if interval == nil {
			t.Fatalf("%v, seed %d: %v has no interval", rules, seed, s.Mean)
		}
		if interval[0] <= truth && truth <= interval[1] {
			covered++
		}
		misses += math.Pow(math.Log(s.Mean/truth), 2)
		widths += math.Pow(math.Log(interval[1]/interval[0])/2, 2)
	}
	width := math.Sqrt(widths / misses) // about 2 for a 95% interval
	t.Logf("%v: %d of %d intervals cover %.5g, and reach %.1f times the true error",
		rules, covered, seeds, truth, width)
	if float64(covered) < testenv.Size(0.8, 0.9)*float64(seeds) || !(width < 3.5) {
		t.Fail()
	}
}

// Levels that overlook a danger leave a cloud now and then with many times its share of the deaths.
// The estimate then takes several times the pieces. The short version stops after a tenth of those allowed.
func TestAnEstimateOfAStrongBotIsCheap(t *testing.T) {
	local, rules, p := newLocal(t), survival(20, board.Uniform), shipped(t, "dt20")
	known := sim.Score{Mean: 60e6, Stderr: 1.8e6}
	for seed := range testenv.Size[board.Seed](1, 10) {
		e := sim.Evaluation{Rules: rules, Seed: seed, Estimate: true, Limit: testenv.Size[int64](10e6, 0)}
		s := testenv.Must(sim.Evaluate(t.Context(), local, e, p))(t)
		if !agree(s, known, 3.5) || s.Stderr > testenv.Size(0.1, 0.05)*s.Mean || s.Pieces > 100e6 {
			t.Errorf("seed %d: %v ± %v from %d pieces", seed, s.Mean, s.Stderr, s.Pieces)
		}
	}
}

// A final test has a limit, under which its estimate must be as honest as any other.
func TestAnEstimateWithinALimitCovers(t *testing.T) {
	local, rules, p := newLocal(t), survival(10, board.Uniform), shipped(t, "dellacherie")
	truth := measure(t, local, rules, sim.GamesPlan(rules, 0, testenv.Size[int64](1500, 20_000)), p)
	least, _ := sim.EvaluationCost(rules, p, math.Inf(1))
	checkIntervals(t, truth.Mean, testenv.Size(20, 200), rules, func(seed board.Seed) sim.Score {
		e := sim.Evaluation{Rules: rules, Seed: seed, Limit: least}
		return testenv.Must(sim.Evaluate(t.Context(), local, e, p))(t)
	})
}

// Clouds that ended early would be those with the most deaths to come.
func TestACloudThatIsShortOfPiecesStillTakesItsSteps(t *testing.T) {
	local, rules, p := newLocal(t), survival(10, board.Uniform), shipped(t, "dellacherie")
	play := func(mostPieces int64) sim.SplittingResult {
		b := testenv.Must(sim.NewBatch(sim.Splitting, rules, p))(t)
		b.Tasks = []sim.Task{{Seed: 1, Job: sim.SplittingJob{Steps: 400, Levels: sim.ByHoles, MostPieces: mostPieces}}}
		return testenv.Must(local.Run(t.Context(), b))(t)[0].(sim.SplittingResult)
	}
	free := play(0)
	most := free.Pieces * 2 / 3
	// Every step clears about as many lines, so those count the steps.
	if thinned := play(most); thinned.Pieces > most || thinned.Lines < 0.95*free.Lines {
		t.Errorf("within %d pieces: %+v, beside %+v", most, thinned, free)
	}
}

func TestAnEvaluationKeepsToItsLimit(t *testing.T) {
	long := board.Rules{Objective: board.Score, Height: 20, Randomizer: board.Bag, MaxPieces: 1e12}
	long.Points = board.DefaultPoints()
	searching := survival(12, board.Uniform)
	searching.Preview = 1
	all := []board.Rules{
		survival(5, board.Uniform), survival(8, board.Bag), survival(20, board.Bag),
		searching, long, board.JudgeRules(),
	}
	for _, rules := range all {
		for _, limit := range []int64{50, 4000, 90_000, 500_000} {
			local := newLocal(t)
			e := sim.Evaluation{Rules: rules, Limit: limit, Precision: 0.01}
			s := testenv.Must(sim.Evaluate(t.Context(), local, e, shipped(t, "dt10")))(t)
			if s.Pieces > limit || s.Pieces != local.Pieces() || math.IsNaN(s.Mean+s.Stderr) {
				t.Errorf("%v, within %d: %v ± %v from %d pieces, of %d played",
					rules, limit, s.Mean, s.Stderr, s.Pieces, local.Pieces())
			}
			if rules == long && !s.Floor {
				t.Errorf("within %d, games that were cut short give the figure %v", limit, s.Mean)
			}
		}
	}
}

func TestEstimateOfABotThatHardlyEverClears(t *testing.T) {
	p := testenv.Must((&weights.Policy{Weights: weights.Vector{"holes": 1, "lines": -100}}).Player())(t)
	rules := survival(12, board.Bag)
	got := estimateOf(t, newLocal(t), rules, 1, 0.05, p)
	want := measure(t, newLocal(t), rules, sim.GamesPlan(rules, 1, 100_000), p)
	// Its mean is next to 0, so the errors are bounded in lines and not as shares of it.
	const mostError = 0.01
	stderr := got.Stderr + want.Stderr
	if got.Floor || !(math.Abs(got.Mean-want.Mean) <= 3*stderr) || !(stderr < mostError) {
		t.Errorf("%v ± %v, want %v ± %v", got.Mean, got.Stderr, want.Mean, want.Stderr)
	}
}

// Each way of splitting must give what whole games do.
func TestEveryChoiceOfLevelsAgreesWithWholeGames(t *testing.T) {
	local, rules, p := newLocal(t), survival(8, board.NES), shipped(t, "dt10")
	// This makes a poor player, and levels that foretell nothing.
	p.Critic = oracle.RandomCritic(rand.New(rand.NewPCG(1, 2)), rules.Height)
	for _, player := range []*weights.Player{shipped(t, "dellacherie"), p} {
		want := measure(t, local, rules, sim.GamesPlan(rules, 1, 2000), player)
		for _, levels := range []sim.Levels{sim.ByHeight, sim.BestLevels(player)} {
			for _, thorough := range []bool{false, true} {
				plan := sim.Plan{Method: sim.Splitting, Seed: 2, Parts: 16, Size: testenv.Size[int64](80, 200)}
				plan.Levels = levels
				plan.Thorough = thorough
				got := measure(t, local, rules, plan, player)
				if !agree(got, want, 3.5) {
					t.Errorf("by %q, thorough %v: %v ± %v, want %v ± %v",
						levels, thorough, got.Mean, got.Stderr, want.Mean, want.Stderr)
				}
			}
		}
	}
}

// clouds is a simulator whose clouds all meet one death, but for the first.
type clouds struct{ firstDeaths float64 }

func (c clouds) Run(_ context.Context, b *sim.Batch) ([]sim.Result, error) {
	cloud := sim.SplittingResult{Pieces: 1, Lines: 1000, Deaths: 1, Rarest: 1}
	results := slices.Repeat([]sim.Result{cloud}, len(b.Tasks))
	cloud.Deaths = c.firstDeaths
	results[0] = cloud
	return results, nil
}

func TestALopsidedEstimateSaysSoAndIsWidened(t *testing.T) {
	rules := survival(20, board.Bag)
	score := func(levels sim.Levels, firstDeaths float64) sim.Score {
		return measure(t, clouds{firstDeaths}, rules, levels.Plan(rules, 1, 40, 0), shipped(t, "dt20"))
	}
	lopsided, plain := score(sim.ByHoles, 50), score(sim.ByHeight, 50)
	saysSo := strings.Contains(lopsided.Summary(rules).Describe(rules), "a few clouds")
	if !saysSo || lopsided.Mean != plain.Mean || lopsided.Stderr < 2*plain.Stderr {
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
	if c := sim.Compare(rules, scores[0], scores[1], 1); c.Difference != 0 || *c.Interval != (sim.Interval{}) {
		t.Errorf("a policy differs from itself: %v", *c.Interval)
	}
	c := sim.Compare(rules, scores[0], scores[2], 1)
	if margin := c.Interval[1] - c.Difference; !(c.Difference > 3*margin && margin > 0) || !c.MoreThanNoise {
		t.Errorf("bcts leads lee by %v ± %v", c.Difference, margin)
	}
}
