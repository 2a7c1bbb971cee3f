package search

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// These sum in index order. gonum's sums may depend on how a slice is aligned in memory,
// which would make a resumed search differ from an unbroken one.

// Mean returns the arithmetic mean.
func Mean(values []float64) float64 {
	sum := 0.0
	for _, x := range values {
		sum += x
	}
	return sum / float64(len(values))
}

// MeanAndError returns the mean of some values, with its standard error.
func MeanAndError(values []float64) Figure {
	if slices.Min(values) == slices.Max(values) { // a game without chance, whose sum would only add rounding
		return Figure{Mean: values[0]}
	}
	return Figure{Mean: Mean(values), Stderr: math.Sqrt(Variance(values) / float64(len(values)))}
}

// Variance returns that of a sample.
func Variance(values []float64) float64 {
	mean := Mean(values)
	squares := 0.0
	for _, x := range values {
		squares += (x - mean) * (x - mean)
	}
	return squares / float64(len(values)-1)
}

// Ranks gives each value how many others it beats, and half of those that it equals. NaN is the least.
func Ranks(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	ranks := make([]float64, len(values))
	for i, x := range values {
		below, _ := slices.BinarySearch(sorted, x)
		notAbove := sort.Search(len(sorted), func(k int) bool { return cmp.Less(x, sorted[k]) })
		ranks[i] = float64(below+notAbove-1) / 2
	}
	return ranks
}

// RankCorrelation is Spearman's, or 0 if either list is all alike.
func RankCorrelation(a, b []float64) float64 {
	ranksA := Ranks(a)
	ranksB := Ranks(b)
	meanRank := float64(len(a)-1) / 2
	var products, squaresA, squaresB float64
	for i := range a {
		x := ranksA[i] - meanRank
		y := ranksB[i] - meanRank
		products += x * y
		squaresA += x * x
		squaresB += y * y
	}
	return products / max(math.Sqrt(squaresA*squaresB), 1)
}

// Distance is Euclid's.
func Distance(x, y []float64) float64 {
	squares := 0.0
	for i := range x {
		squares += (x[i] - y[i]) * (x[i] - y[i])
	}
	return math.Sqrt(squares)
}

// Diversity returns the root mean square distance of some points from a centre.
func Diversity(points [][]float64, center []float64) float64 {
	meanSquare := 0.0
	for _, point := range points {
		distance := Distance(point, center)
		meanSquare += distance * distance / float64(len(points))
	}
	return math.Sqrt(meanSquare)
}
