package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
)

// symmetricLog is a scale for values of either sign that span many powers of ten. It is logarithmic on both
// sides of 0, and linear where a value's size is under ten to the power of its exponent.
type symmetricLog struct{ exponent int }

// sizesOf returns the absolute values, in rising order, without those that count as 0.
func sizesOf(values []float64) (sizes []float64) {
	for _, value := range values {
		if size := math.Abs(value); size >= 1/largestValue {
			sizes = append(sizes, size)
		}
	}
	slices.Sort(sizes)
	return sizes
}

func crossesZero(values []float64) bool { return slices.Min(values) < 0 && slices.Max(values) > 0 }

// smallSize returns the size that a tenth of the values are under. Values that
// cross 0 come near it by chance, so for those it is at least the noise.
func smallSize(values []float64, noise float64) float64 {
	sizes := sizesOf(values)
	small := sizes[len(sizes)/10]
	if crossesZero(values) && noise > small {
		return noise
	}
	return small
}

// spansDecades reports whether a linear axis would make the small values look like 0.
func spansDecades(values []float64, noise float64) bool {
	const finestVisible = 1.0 / 50 // of an axis
	sizes := sizesOf(values)
	return len(sizes) > 0 && smallSize(values, noise) < finestVisible*sizes[len(sizes)-1]
}

func makeSymmetricLog(axis *plot.Axis, values []float64, noise float64) {
	least, greatest := slices.Min(values), slices.Max(values)
	smallest := sizesOf(values)[0]
	if crossesZero(values) {
		smallest = smallSize(values, noise)
	}
	scale := symmetricLog{exponent: exponentOf(smallest)}

	// A band may reach far beyond its line, so no more than a power of ten of it is shown.
	low := max(scale.place(axis.Min), scale.place(least)-1)
	high := min(scale.place(axis.Max), scale.place(greatest)+1)
	// Even the shortest axis must have two whole places, for their labels.
	margin := max(marginShare*(high-low), (2.01-(high-low))/2)
	axis.Min = scale.value(low - margin)
	axis.Max = scale.value(high + margin)
	axis.Scale = scale
	axis.Tick.Marker = scale
}

// place returns how far a value lies from 0. The linear part ends at ±1, and each power of ten beyond adds 1.
func (s symmetricLog) place(value float64) float64 {
	place := math.Abs(value) / math.Pow10(s.exponent)
	if place > 1 {
		place = 1 + math.Log10(place)
	}
	return math.Copysign(place, value)
}

// value is the inverse of place.
func (s symmetricLog) value(place float64) float64 {
	size := math.Abs(place)
	if size > 1 {
		size = math.Pow(10, size-1)
	}
	return math.Copysign(size*math.Pow10(s.exponent), place)
}

// Normalize implements plot.Normalizer.
func (s symmetricLog) Normalize(low, high, value float64) float64 {
	return (s.place(value) - s.place(low)) / (s.place(high) - s.place(low))
}

// Ticks implements plot.Ticker. It marks 0 and the powers of ten, and labels as many as have room.
func (s symmetricLog) Ticks(low, high float64) (ticks []plot.Tick) {
	const mostLabels = 8
	first := int(math.Ceil(s.place(low)))
	last := int(math.Floor(s.place(high)))
	stride := 1 + (last-first)/mostLabels
	largest := max(math.Abs(low), math.Abs(high))
	for place := first; place <= last; place++ {
		tick := plot.Tick{Value: s.value(float64(place))}
		switch {
		case place == 0:
			tick.Label = "0"
		case place%stride == 0:
			tick.Label = shortLabel(tick.Value, math.Abs(tick.Value), largest)
		}
		ticks = append(ticks, tick)
	}
	return ticks
}
