package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
)

// Scale is how an axis places its values.
type Scale int

// The scales.
const (
	Linear Scale = iota
	// Counting is linear, with labels on whole numbers alone.
	Counting
	// Log is logarithmic. Values that are not above 0 are left out.
	Log
	// Fitted is for values of which nothing is known. It is linear unless they span several powers of ten,
	// and then it is a symmetricLog.
	Fitted
)

// scaled returns a copy of the plot, with its axes set up for its data.
func (c *Chart) scaled() *plot.Plot {
	p := *c.plot
	scaleAxis(&p.X, c.XScale, c.xs, 0)
	scaleAxis(&p.Y, c.YScale, c.ys, c.Noise)
	if c.rows != nil {
		nameRows(&p.Y, c.rows)
		p.X.Tick.Marker = sparseTicks{Ticker: p.X.Tick.Marker} // the names leave that axis short
	}
	return &p
}

// marginShare of an axis's range is added at each end. That also keeps
// the range from being empty, which the library's tickers do not allow.
const marginShare = 0.03

// scaleAxis gives an axis its ticks, and a margin around its data. values are all that is drawn, but for bands.
func scaleAxis(axis *plot.Axis, scale Scale, values []float64, noise float64) {
	if len(values) == 0 {
		values = []float64{1, 10}
		axis.Min = 1
		axis.Max = 10
	}
	switch {
	case scale == Log:
		makeLog(axis, values)
	case scale == Fitted && spansDecades(values, noise):
		makeSymmetricLog(axis, values, noise)
	default:
		makeLinear(axis, scale)
	}
}

func makeLog(axis *plot.Axis, values []float64) {
	// A band may reach far beyond its line, and down to 0, so no more than a power of ten of it is shown.
	axis.Min = max(axis.Min, slices.Min(values)/10)
	axis.Max = min(axis.Max, slices.Max(values)*10)
	factor := math.Pow(max(axis.Max/axis.Min, 1.2), marginShare)
	axis.Min /= factor
	axis.Max *= factor
	axis.Scale = plot.LogScale{}
	axis.Tick.Marker = plot.TickerFunc(logTicks)
}

func makeLinear(axis *plot.Axis, scale Scale) {
	size := max(math.Abs(axis.Min), math.Abs(axis.Max))
	margin := marginShare * max(axis.Max-axis.Min, 1e-3*size) // so that the labels need few digits
	isOnePoint := axis.Min == axis.Max
	switch {
	case size < 1/largestValue, isOnePoint && scale == Counting:
		margin = max(size/10, 1)
	case isOnePoint:
		margin = size / 10
	}
	axis.Min -= margin
	axis.Max += margin
	axis.Tick.Marker = plot.TickerFunc(linearTicks)
	if scale == Counting && axis.Max-axis.Min > 1 {
		axis.Tick.Marker = plot.TickerFunc(countingTicks)
	}
}

// nameRows turns an axis into a list of names.
func nameRows(axis *plot.Axis, rows plot.ConstantTicks) {
	axis.Tick.Marker = rows
	axis.Min = -0.6
	axis.Max = float64(len(rows)) - 0.4
	axis.Tick.Length = 0
	axis.Width = 0
	for _, row := range rows { // room for a browser that has only a wider font
		axis.Padding = max(axis.Padding, 0.15*axis.Tick.Label.Width(row.Label))
	}
}
