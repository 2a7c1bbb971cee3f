package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"

	"stackwright/internal/report/chart"
)

// mostCurves is how many bands stay legible in one chart.
const mostCurves = 6

// Charts draws each setting's runs.
func (s *Sweep) Charts() (charts []*chart.Chart) {
	groups := s.finished()
	charts = inChunks(groups, curvesChart)
	if slices.ContainsFunc(groups, func(g group) bool { return !g.isUndecided() }) {
		charts = append(charts, finalsChart(groups))
	}
	for _, m := range slices.Backward(measures) { // the held-out score matters most
		if m.isIn(groups) {
			draw := func(some []group) *chart.Chart { return generationsChart(some, m) }
			charts = append(charts, inChunks(groups, draw)...)
		}
	}
	return charts
}

// inChunks draws the groups in as many numbered charts as keep their curves apart.
func inChunks(groups []group, draw func([]group) *chart.Chart) (charts []*chart.Chart) {
	for some := range slices.Chunk(groups, mostCurves) {
		c := draw(some)
		if len(groups) > mostCurves {
			number := len(charts) + 1
			c.ID += fmt.Sprint("-", number)
			c.Title += fmt.Sprintf(" (%d)", number)
		}
		charts = append(charts, c)
	}
	return charts
}

// groupsCeiling returns a ceiling that leaves room for every group.
func groupsCeiling(groups []group) (highest float64) {
	for _, g := range groups {
		highest = max(highest, ceiling(g.runs[0].game(), g.medianFitness()))
	}
	return highest
}

func curvesChart(groups []group) *chart.Chart {
	runs := runsOf(groups)
	game := runs[0].game()
	c := chart.New("curves", "How fast each setting learns", game.WorkAxis, fitnessAxis(runs))
	c.Note = "Each run's best weights so far, scored on seeds that they were not tuned on. " +
		"Its last point is its final test. " +
		"A line is the median of a setting's runs, and its band holds the middle half of them."
	if slices.ContainsFunc(runs, Run.onShortBoard) {
		c.Note += " Each run grows a shorter board at its own pace, so those curves do not rank the settings."
	}
	c.XScale = chart.Log
	c.YScale = fitnessScale(game)
	c.Noise = fitnessNoise(runs...)
	c.Ceiling = groupsCeiling(groups)
	for i, g := range groups {
		lower, median, upper := g.quartileCurves()
		c.Band("", chart.Palette[i], lower, upper)
		c.Line(g.curveLabel(), chart.Palette[i], median)
	}
	return c
}

// quartileCurves returns the quartiles of the runs' learning curves,
// from where every run has had a validation to where the longest run ends.
func (g group) quartileCurves() (lower, median, upper plotter.XYs) {
	const steps = 80
	var curves []plotter.XYs
	var first, last float64
	for _, r := range g.runs {
		curve := r.learningCurve()
		if len(curve) == 0 {
			return nil, nil, nil
		}
		curves = append(curves, curve)
		first = max(first, curve[0].X)
		last = max(last, float64(r.Progress.Work))
	}
	for step := range steps + 1 {
		x := first * math.Pow(last/first, float64(step)/steps) // evenly spread on a logarithmic axis
		var scores []float64
		for _, curve := range curves {
			scores = append(scores, valueAt(curve, x))
		}
		lower = append(lower, plotter.XY{X: x, Y: quantile(scores, 0.25)})
		median = append(median, plotter.XY{X: x, Y: quantile(scores, 0.5)})
		upper = append(upper, plotter.XY{X: x, Y: quantile(scores, 0.75)})
	}
	return lower, median, upper
}

// learningCurve returns the run's validations by work, and then its final test.
// A short run of a user's game has only its first generation's validation, which alone would show no learning.
func (r Run) learningCurve() plotter.XYs {
	curve := r.heldOut(byWork, 0)
	if len(curve) == 0 || !r.hasTestLikeValidations() {
		return curve
	}
	test := plotter.XY{X: float64(r.Progress.Work), Y: r.game().Figure(r.testFitness())}
	if last := len(curve) - 1; curve[last].X == test.X { // the test has more games, and so takes its place
		curve = curve[:last]
	}
	return append(curve, test)
}

// valueAt returns a curve's height at x on a logarithmic axis. Beyond its ends the curve is level.
func valueAt(curve plotter.XYs, x float64) float64 {
	next := slices.IndexFunc(curve, func(point plotter.XY) bool { return point.X > x })
	switch next {
	case 0:
		return curve[0].Y
	case -1:
		return curve[len(curve)-1].Y
	}
	left, right := curve[next-1], curve[next]
	share := math.Log(x/left.X) / math.Log(right.X/left.X)
	return left.Y + share*(right.Y-left.Y)
}

// curveLabel names a setting's curve. It warns of what keeps the curve from ranking the setting,
// since a saved plot has only its legend.
func (g group) curveLabel() string {
	var warnings []string
	if g.isUndecided() {
		warnings = append(warnings, "undecided")
	}
	if slices.ContainsFunc(g.runs, Run.onShortBoard) {
		warnings = append(warnings, "on shorter boards")
	}
	if len(warnings) == 0 {
		return g.label
	}
	return g.label + " (" + strings.Join(warnings, ", ") + ")"
}

func finalsChart(groups []group) *chart.Chart {
	runs := runsOf(groups)
	game := runs[0].game()
	c := chart.New("finals", "Where each run ended", fitnessAxis(runs), "")
	c.Note = "A dot is one run's best weights in its final test, on seeds that nothing else used. " +
		"The bar is the setting's median."
	c.XScale = fitnessScale(game)
	if c.XScale == chart.Log && slices.ContainsFunc(runs, func(r Run) bool { return r.Test.Mean <= 0 }) {
		c.XScale = chart.Fitted
	}
	for i, g := range slices.Backward(groups) { // rows are added from the bottom up
		if g.isUndecided() {
			c.Row(g.label + " (undecided)")
			continue
		}
		y := c.Row(g.label)
		var dots plotter.XYs
		for k, fitness := range g.fitnesses() {
			// The dots are spread over a part of the row's height, so that equal scores show.
			spread := float64(k+1)/float64(len(g.runs)+1) - 0.5
			dots = append(dots, plotter.XY{X: game.Figure(fitness), Y: y + 0.3*spread})
		}
		c.Dots("", chart.Palette[i%mostCurves], 3, dots) // the colour of its curve
		median := game.Figure(g.medianFitness())
		c.Line("", chart.Black, plotter.XYs{{X: median, Y: y - 0.3}, {X: median, Y: y + 0.3}})
	}
	return c
}
