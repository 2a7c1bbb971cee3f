package ga

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A resumed search must take the same path as an unbroken one, to the last bit, wherever its slices lie in memory.
// So every sum here runs in index order. Package stat's sums do so when they are given weights. With nil weights
// they call floats.Sum, whose assembly adds in an order that depends on the slice's alignment.

// weightedMean returns the mean of the points that order picks first, one for each weight.
func weightedMean(points [][]float64, order []int, weights []float64) []float64 {
	mean := make([]float64, len(points[0]))
	for i := range mean {
		mean[i] = stat.Mean(coordinate(points, order[:len(weights)], i), weights)
	}
	return mean
}

// coordinate returns coordinate i of each picked point.
func coordinate(points [][]float64, picked []int, i int) []float64 {
	values := make([]float64, len(picked))
	for k, index := range picked {
		values[k] = points[index][i]
	}
	return values
}

// dot sums in index order, which gonum's assembly for it does not.
func dot(x, y []float64) (sum float64) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

func length(x []float64) float64 { return math.Sqrt(dot(x, x)) }

// weightedSum returns the sum of the points, each times its weight.
func weightedSum(points [][]float64, weights []float64) []float64 {
	sum := make([]float64, len(points[0]))
	for k, point := range points {
		floats.AddScaled(sum, weights[k], point)
	}
	return sum
}

// removePart takes from x, in place, its part along an axis. A nil axis has none.
func removePart(x, axis []float64) {
	if axis != nil {
		floats.AddScaled(x, -dot(x, axis)/dot(axis, axis), axis)
	}
}

func negated(x []float64) []float64 { return floats.ScaleTo(make([]float64, len(x)), -1, x) }
