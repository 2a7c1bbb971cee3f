package ga

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// shifted returns a copy of x that begins that many elements into a new array.
func shifted(x []float64, offset int) []float64 {
	return append(make([]float64, offset, offset+len(x)), x...)[offset:]
}

func TestWeightedMean(t *testing.T) {
	points := [][]float64{{100, 100}, {1, 5}, {5, 5}}
	order, weights := []int{2, 1, 0}, []float64{0.75, 0.25}
	if got := weightedMean(points, order, weights); !slices.Equal(got, []float64{4, 5}) {
		t.Errorf("the mean is %v", got)
	}
}

// This fails if a release of gonum begins to sum weighted values in an order that depends on their address.
func TestGonumsWeightedSumsIgnoreAlignment(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for size := 2; size < 70; size++ {
		x := make([]float64, size)
		weights, _ := rankWeights(size)
		for i := range x {
			x[i] = math.Ldexp(random.NormFloat64(), random.IntN(20))
		}
		mean := stat.Mean(x, weights)
		for offset := 1; offset < 8; offset++ {
			x, weights := shifted(x, offset), shifted(weights, offset/2)
			if stat.Mean(x, weights) != mean {
				t.Fatalf("%d values at offset %d have another mean", size, offset)
			}
		}
	}
}

// misalign moves every slice of numbers in a value to an odd offset.
func misalign(v reflect.Value) {
	switch {
	case v.Type() == reflect.TypeFor[[]float64]():
		v.Set(reflect.ValueOf(shifted(v.Interface().([]float64), 1)))
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			misalign(v.Index(i))
		}
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			misalign(v.Field(i))
		}
	}
}

func TestASearchIgnoresAlignment(t *testing.T) {
	search := func(algorithm Algorithm, move func(reflect.Value)) []float64 {
		o, err := New(Config{Algorithm: algorithm, Start: make([]float64, 21), Sigma: 0.5, Normalize: true, Seed: 3})
		if err != nil {
			t.Fatal(err)
		}
		state := reflect.ValueOf(o).Elem()
		for range 15 {
			move(state)
			var fitness []float64
			for _, x := range o.Ask() {
				fitness = append(fitness, x[0]-x[1]*x[2])
			}
			move(state)
			o.Tell(fitness)
		}
		return o.Center()
	}
	for _, name := range Algorithms() {
		aligned := search(Algorithm(name), func(reflect.Value) {})
		if misaligned := search(Algorithm(name), misalign); !slices.Equal(aligned, misaligned) {
			t.Errorf("%s ends at %v, and misaligned at %v", name, aligned, misaligned)
		}
	}
}
