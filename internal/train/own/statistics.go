package own

import (
	"cmp"
	"math"
	"slices"
)

func bestFirst(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return order
}

// These sum in index order. gonum's sums may depend on memory alignment, which would make a resumed run differ from an unbroken one.

func mean(values []float64) (sum float64) {
	for _, x := range values {
		sum += x
	}
	return sum / float64(len(values))
}

func means(rows [][]float64) []float64 {
	list := make([]float64, len(rows))
	for i, row := range rows {
		list[i] = mean(row)
	}
	return list
}

func meanAndError(values []float64) (average, stderr float64) {
	if slices.Min(values) == slices.Max(values) { // a game without chance, whose sum would only add rounding
		return values[0], 0
	}
	average, n := mean(values), float64(len(values))
	for _, x := range values {
		stderr += (x - average) * (x - average)
	}
	return average, math.Sqrt(stderr / (n - 1) / n)
}

// ranks gives each value how many others it beats, and half of those that it equals.
func ranks(values []float64) []float64 {
	sorted, list := slices.Sorted(slices.Values(values)), make([]float64, len(values))
	for i, x := range values {
		below, _ := slices.BinarySearch(sorted, x)
		notAbove, _ := slices.BinarySearch(sorted, math.Nextafter(x, math.Inf(1)))
		list[i] = float64(below+notAbove-1) / 2
	}
	return list
}

// rankCorrelation is Spearman's, or 0 if either list is all alike.
func rankCorrelation(a, b []float64) float64 {
	var products, squaresA, squaresB float64
	a, b = ranks(a), ranks(b)
	for i, middle := 0, float64(len(a)-1)/2; i < len(a); i++ {
		x, y := a[i]-middle, b[i]-middle
		products, squaresA, squaresB = products+x*y, squaresA+x*x, squaresB+y*y
	}
	return products / max(math.Sqrt(squaresA*squaresB), 1)
}
