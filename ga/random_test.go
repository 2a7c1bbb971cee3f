package ga_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"stackwright/ga"
	"stackwright/internal/testenv"
)

func TestRandomSearchKeepsToItsFirstDistribution(t *testing.T) {
	config := ga.Config{Algorithm: ga.Random, Start: []float64{10, -3}, Sigma: 0.5, Reach: []float64{2, 0}}
	config.Population = 4000
	o := testenv.Must(ga.New(config))(t)
	minimize(o, 5, func(x []float64) float64 { return x[0] + x[1] })
	var even, normal []float64
	for _, x := range o.Ask() {
		even = append(even, x[0])
		normal = append(normal, x[1])
	}
	if testenv.Beyond(slices.Min(even)-8, 0.01) || testenv.Beyond(slices.Max(even)-12, 0.01) {
		t.Errorf("the first gene is from %v to %v", slices.Min(even), slices.Max(even))
	}
	if got := stat.StdDev(even, nil); testenv.Beyond(got-4/math.Sqrt(12), 0.03) {
		t.Errorf("the first gene has a standard deviation of %v", got)
	}
	if mean, sd := stat.MeanStdDev(normal, nil); testenv.Beyond(mean+3, 0.03) || testenv.Beyond(sd-0.5, 0.03) {
		t.Errorf("the second gene is %v ± %v", mean, sd)
	}
}

func TestRandomSearchAnswersWithTheBestSoFar(t *testing.T) {
	o := testenv.Must(ga.New(ga.Config{Algorithm: ga.Random, Start: []float64{0}, Sigma: 1, Population: 4}))(t)
	nan := math.NaN()
	want := []float64{0}
	for _, generation := range []struct {
		fitness []float64
		record  int // the index that sets one, or -1
	}{
		{[]float64{nan, nan, nan, nan}, -1},
		{[]float64{-9, -2, nan, -5}, 1},
		{[]float64{-3, -3, -2, -4}, -1},
		{[]float64{1, 2, 3, math.Inf(1)}, 3},
	} {
		asked := o.Ask()
		o.Tell(generation.fitness)
		o = testenv.Must(ga.Load(testenv.Must(ga.Save(o))(t)))(t)
		if generation.record >= 0 {
			want = asked[generation.record]
		}
		if !slices.Equal(o.Center(), want) {
			t.Errorf("after %v the answer is %v, want %v", generation.fitness, o.Center(), want)
		}
	}
}
