package chart

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
)

// linearTicks returns two to seven labels, which all have one unit.
func linearTicks(low, high float64) []plot.Tick { return ticksEvery(roundStep(low, high), low, high) }

// countingTicks is linearTicks for whole numbers.
func countingTicks(low, high float64) []plot.Tick {
	return ticksEvery(max(roundStep(low, high), 1), low, high)
}

// roundStep returns the greatest step, of 1, 2 or 5 times a power of ten, that surely gives a range two labels.
func roundStep(low, high float64) float64 {
	most := (high - low) / 2.5
	power := math.Pow10(exponentOf(most))
	for _, digit := range []float64{5, 2} {
		if digit*power <= most {
			return digit * power
		}
	}
	return power
}

// ticksEvery labels each multiple of a step.
func ticksEvery(step, low, high float64) (ticks []plot.Tick) {
	largest := max(math.Abs(low), math.Abs(high))
	for multiple := math.Ceil(low / step); multiple*step <= high; multiple++ {
		tick := plot.Tick{Value: multiple * step, Label: "0"}
		if multiple != 0 {
			tick.Label = shortLabel(tick.Value, largest, largest)
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

// logTicks returns the library's ticks, with short labels on as many as have room.
func logTicks(low, high float64) []plot.Tick {
	if high <= 5*low { // so short an axis is nearly linear, and may have only one of the labels below
		return linearTicks(low, high)
	}
	// Below 1, the library begins at the power of ten above its lower end.
	ticks := plot.LogTicks{}.Ticks(low/10, high)
	ticks = slices.DeleteFunc(ticks, func(tick plot.Tick) bool { return tick.Value < low || tick.Value > high })
	// It lists each power of ten twice: with a label, and without.
	ticks = slices.CompactFunc(ticks, func(a, b plot.Tick) bool { return a.Value == b.Value })

	const mostDecadesWithDigits, mostLabels = 2.5, 7
	decades := math.Log10(high / low)
	stride := int(1 + decades/mostLabels) // between the exponents that get a label
	var kept []plot.Tick
	for _, tick := range ticks {
		exponent := exponentOf(tick.Value)
		digit := math.Round(tick.Value / math.Pow10(exponent))
		tick.Label = ""
		if digit == 1 && exponent%stride == 0 || decades < mostDecadesWithDigits && (digit == 2 || digit == 5) {
			tick.Label = shortLabel(tick.Value, tick.Value, high)
		}
		if digit == 1 || stride == 1 { // over many decades, the ticks within them would run together
			kept = append(kept, tick)
		}
	}
	return kept
}

// sparseTicks drops every other label of a ticker that has many.
type sparseTicks struct{ plot.Ticker }

func (s sparseTicks) Ticks(low, high float64) []plot.Tick {
	const mostLabels = 5
	ticks := s.Ticker.Ticks(low, high)
	var labelled []*plot.Tick
	for i := range ticks {
		if !ticks[i].IsMinor() {
			labelled = append(labelled, &ticks[i])
		}
	}
	if len(labelled) <= mostLabels {
		return ticks
	}
	kept := max(slices.IndexFunc(labelled, func(tick *plot.Tick) bool { return tick.Value == 0 }), 0)
	for i, tick := range labelled {
		if i%2 != kept%2 {
			tick.Label = ""
		}
	}
	return ticks
}

// shortLabel writes x as 20k, 5M or 1e9, in the unit that suits a value of that size.
// An axis has one notation, which depends on the largest value that it reaches.
func shortLabel(x, size, largest float64) string {
	inUnit := func(unit float64, suffix string) string { return strconv.FormatFloat(x/unit, 'g', 7, 64) + suffix }
	switch {
	case largest >= 1e9:
		exponent := exponentOf(size)
		return inUnit(math.Pow10(exponent), fmt.Sprint("e", exponent))
	case size >= 1e6:
		return inUnit(1e6, "M")
	case size >= 1e3 && largest >= 1e4:
		return inUnit(1e3, "k")
	}
	return inUnit(1, "")
}

// exponentOf returns that of the greatest power of ten that is at most x.
func exponentOf(x float64) int {
	return int(math.Floor(math.Log10(x) + 1e-9)) // Log10 falls just short at some powers of ten
}
