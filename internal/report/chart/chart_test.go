package chart

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"stackwright/internal/testenv"
)

func labelsOf(ticks []plot.Tick) (labels []string) {
	for _, tick := range ticks {
		if !tick.IsMinor() {
			labels = append(labels, tick.Label)
		}
	}
	return labels
}

func TestAnAxisHasOneNotation(t *testing.T) {
	for want, ticks := range map[string][]plot.Tick{
		"1e8 1e9 1e10 1e11":     logTicks(9e7, 2e11),
		"10 100 1k 10k 100k 1M": logTicks(9, 2e6),
		"0.02 0.05 0.1 0.2":     logTicks(0.015, 0.3),
		"0 0.5M 1M":             linearTicks(0, 1.3e6),
		"0 0.5e10 1e10":         linearTicks(0, 1.3e10),
		"0 20k 40k":             linearTicks(-1000, 51_000),
	} {
		if got := strings.Join(labelsOf(ticks), " "); got != want {
			t.Errorf("%s, want %s", got, want)
		}
	}
}

// shownLabels returns those of an axis that lie within it.
func shownLabels(axis plot.Axis) []string {
	ticks := axis.Tick.Marker.Ticks(axis.Min, axis.Max)
	return labelsOf(slices.DeleteFunc(ticks, func(t plot.Tick) bool { return t.Value < axis.Min || t.Value > axis.Max }))
}

// yAxisFor returns the axis of a line through those values.
func yAxisFor(scale Scale, values ...float64) plot.Axis {
	c := New("id", "title", "x", "y")
	c.YScale = scale
	var points plotter.XYs
	for i, y := range values {
		points = append(points, plotter.XY{X: float64(i), Y: y})
	}
	c.Line("", Blue, points)
	return c.scaled().Y
}

func TestEveryAxisHasAFewDistinctLabels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		scale := Scale(random.IntN(4))
		exponent := []float64{12, 330}[random.IntN(2)] * (2*random.Float64() - 1)
		first := math.Pow(10, exponent)
		second := first * math.Pow(10, 40*math.Pow(random.Float64(), 12))
		values := [][]float64{
			{}, {0}, {first}, {-first, -first}, {first, second}, {-first, -second}, {-first, second}, {0, -first, -second},
		}[random.IntN(8)]
		if scale == Counting {
			for i := range values {
				values[i] = math.Round(values[i])
			}
		}
		axis := yAxisFor(scale, values...)
		labels := shownLabels(axis)
		distinct := len(slices.Compact(slices.Clone(labels)))
		if distinct != len(labels) || distinct < 2 || distinct > 9 {
			t.Fatalf("%v on scale %d: %q", values, scale, labels)
		}
	}
}

func TestAFittedAxisShowsEveryPowerOfTen(t *testing.T) {
	for want, values := range map[string][]float64{
		"-100k -10k -1k -100 -10 -1 -0.1 -0.01": {-70_000, -900, -3, -0.02, -0.01},
		"0.01 0.1 1 10 100 1k 10k 100k":         {70_000, 900, 3, 0.02, 0.01},
		"-1000 -100 -10 -1 0 1":                 {-5000, -30, 2, 3, 3},
		"-5 0 5":                                {-9, -2, 3, 8},
		"0 2000 4000":                           {0, 3000, 5000},
	} {
		if got := strings.Join(shownLabels(yAxisFor(Fitted, values...)), " "); got != want {
			t.Errorf("%s, want %s", got, want)
		}
	}
	axis := yAxisFor(Fitted, -70_000, -0.01)
	low, high := axis.Norm(-1000)-axis.Norm(-10_000), axis.Norm(-0.01)-axis.Norm(-0.1)
	if low < 0.1 || testenv.Beyond(low-high, 1e-9) {
		t.Errorf("one power of ten takes %v of the axis, and another %v", low, high)
	}
}

func TestGenerationsAreWholeNumbers(t *testing.T) {
	for want, values := range map[string][]float64{"0 1 2": {1}, "1 2": {1, 2}, "20 40 60": {1, 60}} {
		if got := strings.Join(shownLabels(yAxisFor(Counting, values...)), " "); !strings.HasSuffix(got, want) {
			t.Errorf("%s, want %s", got, want)
		}
	}
}

func TestOnlyDrawablePointsAreDrawn(t *testing.T) {
	c := New("id", "title", "x", "y")
	c.XScale = Log
	c.Line("line", Blue, plotter.XYs{{X: 0, Y: 1}, {X: 2, Y: 1}, {X: 3, Y: 2}, {X: 4, Y: math.NaN()}})
	c.Line("nothing", Red, plotter.XYs{{X: math.Inf(1), Y: 1}})
	if !slices.Equal(c.xs, []float64{2, 3}) || len(c.Legend) != 1 {
		t.Errorf("x has %v, and the legend %v", c.xs, c.Legend)
	}
}

func TestABandThatReachesZeroDoesNotFlattenALogarithmicAxis(t *testing.T) {
	c := New("id", "title", "x", "y")
	c.YScale = Log
	c.Band("", Blue, plotter.XYs{{X: 1, Y: -5}, {X: 2, Y: 90}}, plotter.XYs{{X: 1, Y: 25}, {X: 2, Y: 110}})
	c.Line("", Blue, plotter.XYs{{X: 1, Y: 10}, {X: 2, Y: 100}})
	if axis := c.scaled().Y; axis.Min < 0.5 || axis.Max < 110 {
		t.Errorf("the axis is from %v to %v", axis.Min, axis.Max)
	}
	testenv.Must(c.Picture("svg"))(t)
}

func TestPicturesAreMarkedAndKeepTextAsText(t *testing.T) {
	c := New("id", "title", "x", "")
	c.Caption = "<b>"
	c.Bar("<b>", Blue, c.Row("<b>"), 0, 1)
	for _, format := range Formats {
		picture := testenv.Must(c.Picture(format))(t)
		if !IsOurs(picture) {
			t.Errorf("a %s file has no mark", format)
		}
		if format == "svg" && strings.Count(string(picture), "&lt;b&gt;") != 3 {
			t.Errorf("the caption, the row and the key are not all escaped:\n%s", picture)
		}
	}
}

func TestNoiseAroundZeroIsNotSpreadOverPowersOfTen(t *testing.T) {
	for want, values := range map[string][]float64{
		"0 2 4 6 8":          {9, 2, 0.01, -0.02, 0.003, -1},
		"-1 0 1 10 100 1000": {5000, 2, 0.01, -0.02, 0.003, -1},
		"0.001 0.01 0.1 1":   {5, 0.01, 0.02, 0.001}, // these are not noise, which would cross 0
	} {
		c := New("id", "title", "x", "y")
		c.YScale = Fitted
		c.Noise = 1
		var points plotter.XYs
		for i, y := range values {
			points = append(points, plotter.XY{X: float64(i), Y: y})
		}
		c.Line("", Blue, points)
		if got := strings.Join(shownLabels(c.scaled().Y), " "); got != want {
			t.Errorf("%s, want %s", got, want)
		}
	}
}
