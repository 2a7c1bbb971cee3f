package ga_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"stackwright/ga"
	"stackwright/internal/testenv"
)

// copying is a search whose children are copies of their parents.
func copying(population, genes int) ga.Config {
	return ga.Config{
		Algorithm: ga.Simple, Start: make([]float64, genes), Sigma: 1, Population: population,
		Elite: new(0.0), CrossoverRate: new(0.0), MutationRate: new(0.0),
	}
}

// breed returns a first population, and the one that follows from those fitnesses.
func breed(t *testing.T, c ga.Config, fitness []float64) (parents, children [][]float64) {
	o := testenv.Must(ga.New(c))(t)
	parents = o.Ask()
	o.Tell(fitness)
	return parents, o.Ask()
}

// holder returns the index of the member that has that value in gene i, or -1.
func holder(population [][]float64, i int, value float64) int {
	return slices.IndexFunc(population, func(x []float64) bool { return x[i] == value })
}

func TestEachSelectionPicksWithItsOdds(t *testing.T) {
	nan, inf, huge := math.NaN(), math.Inf(1), math.MaxFloat64
	for _, c := range []struct {
		selection     ga.Selection
		logarithms    bool
		fitness, odds []float64
	}{
		{ga.TournamentSelection, false, []float64{nan, 9, 1, 2}, []float64{1, 37, 7, 19}},
		{ga.RankSelection, false, []float64{-5, 900, nan, 2}, []float64{2, 4, 1, 3}},
		{ga.RankSelection, false, []float64{1, 1, 1, 2}, []float64{2, 2, 2, 4}},
		{ga.RouletteSelection, false, []float64{10, 0, 30, 60}, []float64{1, 0, 3, 6}},
		{ga.RouletteSelection, false, []float64{101, 102, 103, nan}, []float64{101, 102, 103, 0}},
		{ga.RouletteSelection, false, []float64{-10, -8, -2, -inf}, []float64{0, 2, 8, 0}},
		{ga.RouletteSelection, false, []float64{-3, -3, -3, nan}, []float64{1, 1, 1, 0}},
		{ga.RouletteSelection, false, []float64{0, 0, 0, 0}, []float64{1, 1, 1, 1}},
		{ga.RouletteSelection, false, []float64{nan, nan, nan, nan}, []float64{1, 1, 1, 1}},
		{ga.RouletteSelection, false, []float64{-huge, 0, huge, huge}, []float64{0, 1, 2, 2}},
		{ga.RouletteSelection, false, []float64{1, inf, 3, inf}, []float64{0, 1, 0, 1}},
		{ga.RouletteSelection, true, []float64{-math.Ln2, 0, math.Ln2, nan}, []float64{1, 2, 4, 0}},
	} {
		const searches = 3000
		config := copying(4, 1)
		config.Selection = c.selection
		config.Logarithms = c.logarithms
		shares := make([]float64, 4)
		for config.Seed = range searches {
			parents, children := breed(t, config, c.fitness)
			for _, child := range children {
				shares[holder(parents, 0, child[0])] += 0.25 / searches
			}
		}
		for i, odds := range c.odds {
			if testenv.Beyond(shares[i]-odds/floats.Sum(c.odds), 0.02) || odds == 0 && shares[i] > 0 {
				t.Errorf("%s of %v picks %.3f, want the odds %v", c.selection, c.fitness, shares, c.odds)
			}
		}
	}
}

func TestUniformAndOnePointCrossoverDealOutTheParentsGenes(t *testing.T) {
	const population, genes = 400, 9
	// A child changes from one parent to the other once, or at half of the places between its genes.
	for crossover, want := range map[ga.Crossover]float64{ga.OnePointCrossover: 1, ga.UniformCrossover: 4} {
		for _, rate := range []float64{0, 0.5, 1} {
			config := copying(population, genes)
			config.Crossover = crossover
			config.CrossoverRate = &rate
			parents, children := breed(t, config, make([]float64, population))
			changes := 0.0
			for _, child := range children {
				var sources []int
				for i, gene := range child {
					sources = append(sources, holder(parents, i, gene))
				}
				if slices.Contains(sources, -1) {
					t.Fatalf("%s made up a gene", crossover)
				}
				changes += float64(len(slices.Compact(sources))-1) / population
			}
			if testenv.Beyond(changes-rate*want, 0.15*rate*want) {
				t.Errorf("%s at a rate of %v changes parent %.2f times a child", crossover, rate, changes)
			}
		}
	}
}

func TestBlendCrossoverReachesHalfAsFarAgainEachWay(t *testing.T) {
	const population = 2000
	config := copying(population, 1)
	config.Selection = ga.RouletteSelection
	config.CrossoverRate = new(1.0)
	fitness := make([]float64, population)
	fitness[0], fitness[1] = 1, 1 // so that these two are all the parents
	parents, children := breed(t, config, fitness)
	var places []float64 // with one parent at 0, and the other at 1
	for _, child := range children {
		places = append(places, (child[0]-parents[0][0])/(parents[1][0]-parents[0][0]))
	}
	least, greatest := slices.Min(places), slices.Max(places)
	if testenv.Beyond(least+0.5, 0.02) || testenv.Beyond(greatest-1.5, 0.02) {
		t.Errorf("the children lie from %v to %v", least, greatest)
	}
}

func TestMutationHasItsRateAndItsSize(t *testing.T) {
	const population, genes = 500, 20
	config := copying(population, genes)
	config.Selection = ga.RouletteSelection
	config.MutationRate = new(0.3)
	config.Sigma = 5
	fitness := make([]float64, population)
	fitness[0] = 1
	parents, children := breed(t, config, fitness)
	var mutated, squares float64
	for _, child := range children {
		for i, gene := range child {
			if change := gene - parents[0][i]; change != 0 {
				mutated++
				squares += change * change
			}
		}
	}
	rate, size := mutated/(population*genes), math.Sqrt(squares/mutated)
	if testenv.Beyond(rate-0.3, 0.02) || testenv.Beyond(size-5, 0.2) {
		t.Errorf("the rate is %v, and the size %v", rate, size)
	}
}

func TestTheEliteSurviveAndTheBestIsTheAnswer(t *testing.T) {
	config := ga.Config{Algorithm: ga.Simple, Start: []float64{0, 0}, Sigma: 1, Population: 5}
	config.Elite = new(0.4)
	config.MutationRate = new(1.0)
	o := testenv.Must(ga.New(config))(t)
	parents := o.Ask()
	o.Tell([]float64{1, 4, math.NaN(), 5, 2})
	children := o.Ask()
	if len(children) != 5 || !reflect.DeepEqual(children[:2], [][]float64{parents[3], parents[1]}) {
		t.Errorf("%v had the children %v", parents, children)
	}
	if holder(parents, 0, children[2][0]) >= 0 || !slices.Equal(o.Center(), parents[3]) {
		t.Errorf("%v had the children %v, and the answer %v", parents, children, o.Center())
	}
}

func TestEverySelectionAndCrossoverFindsAMinimum(t *testing.T) {
	cost := func(x []float64) float64 { return floats.Distance(x, []float64{3, -2, 1, 0}, 2) }
	for _, selection := range ga.Selections() {
		for _, crossover := range ga.Crossovers() {
			o := testenv.Must(ga.New(ga.Config{
				Algorithm: ga.Simple, Start: make([]float64, 4), Sigma: 1,
				Selection: ga.Selection(selection), Crossover: ga.Crossover(crossover),
			}))(t)
			minimize(o, 200, cost)
			if got := cost(o.Center()); got > 0.1 {
				t.Errorf("%s with %s ends %.2f from the minimum", selection, crossover, got)
			}
		}
	}
}

func TestATextbookAlgorithmIsNeverWidened(t *testing.T) {
	for _, algorithm := range []ga.Algorithm{ga.Simple, ga.Random} {
		o := testenv.Must(ga.New(ga.Config{Algorithm: algorithm, Start: []float64{0, 0}, Sigma: 1}))(t)
		before := string(testenv.Must(ga.Save(o))(t))
		o.Widen(3)
		if after := string(testenv.Must(ga.Save(o))(t)); after != before || !algorithm.IsTextbook() {
			t.Errorf("%s became %s", before, after)
		}
	}
}

func TestAnOptionIsRefusedByName(t *testing.T) {
	for want, c := range map[string]ga.Config{
		"selection is a setting of the algorithm simple, not of ga": {Algorithm: ga.Genetic, Selection: "rank"},
		"parents is a setting of the algorithm ga, not of simple":   {Algorithm: ga.Simple, Parents: 2},

		"mutation-rate is a setting": {Algorithm: ga.CMAES, MutationRate: new(0.0)},
		"elite is a setting":         {Algorithm: ga.Random, Elite: new(0.1)},
		"tournament, not of rank":    {Algorithm: ga.Simple, Selection: ga.RankSelection, Tournament: 2},
		"crossover-rate is a chance": {Algorithm: ga.Simple, CrossoverRate: new(80.0)},
		"mutation-rate is a chance":  {Algorithm: ga.Simple, MutationRate: new(math.NaN())},
		"one-point":                  {Algorithm: ga.Simple, Crossover: "two-point"},
		"reach needs":                {Algorithm: ga.Random, Reach: []float64{1, 1}},
	} {
		c.Start = []float64{0}
		c.Sigma = 1
		if _, err := ga.New(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}
