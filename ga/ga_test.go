package ga_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize/functions"
	"gonum.org/v1/gonum/stat"

	"stackwright/ga"
	"stackwright/internal/testenv"
)

var algorithms = []ga.Algorithm{ga.Genetic, ga.CMAES, ga.CrossEntropy}

// registered lists every optimiser, for the tests that any must pass.
func registered() (list []ga.Algorithm) {
	for _, name := range ga.Algorithms() {
		list = append(list, ga.Algorithm(name))
	}
	return list
}

func minimize(o ga.Optimizer, generations int, cost func([]float64) float64) {
	for range generations {
		var fitness []float64
		for _, x := range o.Ask() {
			fitness = append(fitness, -cost(x))
		}
		o.Tell(fitness)
	}
}

func TestStandardFunctions(t *testing.T) {
	for _, c := range []struct {
		name   string
		cost   func([]float64) float64
		start  []float64
		within [3]float64 // by algorithm: independent normals cannot follow a curved valley far
	}{
		{"Beale", functions.Beale{}.Func, []float64{1, 1}, [3]float64{1e-8, 1e-8, 1e-3}},
		{"Rosenbrock", functions.ExtendedRosenbrock{}.Func, []float64{-1.2, 1}, [3]float64{1e-4, 1e-8, 0.05}},
		{"helical valley", functions.HelicalValley{}.Func, []float64{-1, 0, 0}, [3]float64{1e-4, 1e-8, 0.5}},
		{"Powell", functions.ExtendedPowellSingular{}.Func, []float64{3, -1, 0, 1}, [3]float64{1e-4, 1e-8, 1e-2}},
		{"variably dimensioned", functions.VariablyDimensioned{}.Func, make([]float64, 8), [3]float64{1e-6, 1e-8, 0.1}},
	} {
		for i, algorithm := range algorithms {
			config := ga.Config{Algorithm: algorithm, Start: c.start, Sigma: 1, Population: 100, Seed: 1}
			o := testenv.Must(ga.New(config))(t)
			minimize(o, 400, c.cost)
			if got := c.cost(o.Center()); !(got <= c.within[i]) {
				t.Errorf("%s on %s ends at %g", algorithm, c.name, got)
			}
		}
	}
}

func TestFindsADirectionUnderNoise(t *testing.T) {
	best := []float64{0.5, -0.5, 0.5, -0.5, 0, 0, 0, 0}
	for _, algorithm := range algorithms {
		r := rand.New(rand.NewPCG(1, 1))
		config := ga.Config{Algorithm: algorithm, Start: make([]float64, 8), Sigma: 0.3, Normalize: true}
		o := testenv.Must(ga.New(config))(t)
		minimize(o, 60, func(x []float64) float64 {
			if testenv.Beyond(floats.Norm(x, 2)-1, 1e-9) {
				t.Fatalf("%s asked for %v", algorithm, x)
			}
			return floats.Distance(x, best, 2) + 0.2*r.NormFloat64()
		})
		if off := floats.Distance(o.Center(), best, 2); off > 0.15 {
			t.Errorf("%s ends %.2f from the best", algorithm, off)
		}
	}
}

func TestSavedStateGoesOnExactly(t *testing.T) {
	cost := functions.ExtendedRosenbrock{}.Func
	for _, algorithm := range registered() {
		config := ga.Config{Algorithm: algorithm, Start: make([]float64, 21), Sigma: 0.5, Normalize: true, Seed: 3}
		unbroken, broken := testenv.Must(ga.New(config))(t), testenv.Must(ga.New(config))(t)
		minimize(unbroken, 15, cost)
		for range 15 {
			minimize(broken, 1, cost)
			broken = testenv.Must(ga.Load(testenv.Must(ga.Save(broken))(t)))(t)
		}
		if !reflect.DeepEqual(unbroken.Ask(), broken.Ask()) {
			t.Errorf("%s took another path", algorithm)
		}
	}
}

func TestUselessFitnessLeavesTheSearchFinite(t *testing.T) {
	for _, algorithm := range registered() {
		for _, value := range []float64{0, math.NaN(), math.Inf(1)} {
			for _, size := range []int{1, 3} {
				config := ga.Config{Algorithm: algorithm, Start: make([]float64, size), Sigma: 1, Population: 4}
				config.Normalize = value == 0
				o := testenv.Must(ga.New(config))(t)
				minimize(o, 2000, func([]float64) float64 { return value })
				if sum := floats.Sum(slices.Concat(o.Ask()...)); math.IsNaN(sum) || math.IsInf(sum, 0) {
					t.Errorf("%s with fitness %v asks for %v", algorithm, value, o.Ask())
				}
			}
		}
	}
}

func TestBadConfigs(t *testing.T) {
	for _, c := range []ga.Config{
		{Algorithm: "annealing", Start: []float64{1}, Sigma: 1},
		{Algorithm: ga.Genetic, Start: []float64{1}, Sigma: 1, Population: 1},
		{Algorithm: ga.Genetic, Sigma: 1},
		{Algorithm: ga.Genetic, Start: []float64{math.NaN()}, Sigma: 1},
	} {
		if _, err := ga.New(c); err == nil {
			t.Errorf("%+v was accepted", c)
		}
	}
}

func deviationsAfter(t *testing.T, config ga.Config, generations int, cost func([]float64) float64) []float64 {
	config.Algorithm = ga.CMAES
	o := testenv.Must(ga.New(config))(t)
	minimize(o, generations, cost)
	return o.(ga.Adjustable).Deviations()
}

func TestCMAESDoesNotDriftWhereThereIsNothingToLearn(t *testing.T) {
	const sigma, searches = 0.01, 200
	luck := rand.New(rand.NewPCG(1, 2))
	costs := map[string]func([]float64) float64{
		"flat":  func([]float64) float64 { return 0 },
		"noise": func([]float64) float64 { return luck.Float64() },
	}
	for name, cost := range costs {
		for _, normalize := range []bool{false, true} {
			meanLogarithm := 0.0
			for seed := range uint64(searches) {
				config := ga.Config{Start: []float64{1, 0, 0, 0, 0}, Sigma: sigma, Normalize: normalize, Seed: seed}
				deviations := deviationsAfter(t, config, 10, cost)
				meanLogarithm += math.Log(stat.GeometricMean(deviations, nil)/sigma) / searches
			}
			if testenv.Beyond(meanLogarithm, 0.15) {
				t.Errorf("%s, normalised %v: sigma has changed by a factor of %.2f",
					name, normalize, math.Exp(meanLogarithm))
			}
		}
	}
}

func TestCMAESLearnsEachScaleInManyDimensions(t *testing.T) {
	cost := func(x []float64) float64 { return 1e4*x[0]*x[0] + floats.Dot(x, x) }
	deviations := deviationsAfter(t, ga.Config{Start: make([]float64, 200), Sigma: 1, Population: 24}, 200, cost)
	if deviations[0] > slices.Min(deviations[1:])/4 {
		t.Errorf("the steep coordinate has a deviation of %v, and the next %v", deviations[0], deviations[1])
	}
}

func TestCMAESLeavesTheMiddleOfARoundHole(t *testing.T) {
	o := testenv.Must(ga.New(ga.Config{Algorithm: ga.CMAES, Start: make([]float64, 4), Sigma: 1, Population: 10}))(t)
	cost := func(x []float64) float64 { return math.Abs(floats.Norm(x, 2) - 5) }
	minimize(o, 100, cost)
	if cost(o.Center()) > 0.1 {
		t.Errorf("it ends at %v", o.Center())
	}
}
