package report

import (
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/plotter"

	"stackwright/internal/report/chart"
	"stackwright/internal/train"
)

// Charts draws one run in detail, or several overlaid by their work.
func Charts(runs []Run, baselines []Baseline) (charts []*chart.Chart) {
	runs = slices.DeleteFunc(slices.Clone(runs), func(r Run) bool { return len(r.history.stretches) == 0 })
	if len(runs) == 0 {
		return nil
	}
	inDetail := len(runs) == 1
	if inDetail {
		charts = append(charts, fitnessChart(runs[0]))
	}
	charts = append(charts, progressChart(runs))
	if baselines != nil {
		charts = append(charts, baselineChart(runs, baselines))
	}
	if slices.ContainsFunc(runs, func(r Run) bool { return r.hasColumn(train.Diversity) }) {
		charts = append(charts, diversityChart(runs))
	}
	if inDetail {
		charts = append(charts, influenceCharts(runs[0])...)
		charts = append(charts, weightCharts(runs[0])...)
	}
	return charts
}

// xAxis gives a place along a chart.
type xAxis func(place) float64

func byGeneration(p place) float64 { return p.generation.mean }
func byWork(p place) float64       { return p.work.mean }

// column returns a point for each stretch that has a figure in the column.
func (r Run) column(x xAxis, column train.Column) (points plotter.XYs) {
	for _, s := range r.history.stretches {
		if figures := s.figures[column]; figures.count > 0 {
			points = append(points, plotter.XY{X: x(s.place), Y: figures.mean})
		}
	}
	return points
}

// fitnesses returns a column of fitnesses by generation, in the unit of a score.
func (r Run) fitnesses(column train.Column) plotter.XYs {
	points := r.column(byGeneration, column)
	for i, point := range points {
		points[i].Y = r.game().Figure(point.Y)
	}
	return points
}

// heldOut returns the champion's pooled validations in the unit of a score, moved by that many standard errors.
func (r Run) heldOut(x xAxis, stderrs float64) (points plotter.XYs) {
	for _, p := range r.history.pools {
		y := r.game().Figure(p.fitness.average()) + stderrs*p.stderr()
		points = append(points, plotter.XY{X: x(p.place), Y: y})
	}
	return points
}

// errorsShown is how many standard errors a band or a bar reaches each way.
const errorsShown = 2

const heldOutNote = "The held-out line is the champion on seeds that it was not tuned on. " +
	"Neighbouring validations are pooled, and the band is two standard errors each way."

// drawHeldOut draws the champion's validations with their error.
func (r Run) drawHeldOut(c *chart.Chart, label string, ink color.NRGBA, x xAxis) {
	c.Band("", ink, r.heldOut(x, -errorsShown), r.heldOut(x, errorsShown))
	c.Line(label, ink, r.heldOut(x, 0))
}

// hasTestLikeValidations reports whether there is a final test that belongs on the same axis as the validations.
func (r Run) hasTestLikeValidations() bool {
	return r.Test != nil && !r.Test.Floor && !r.onShortBoard()
}

// drawTest draws such a test with its error.
func (r Run) drawTest(c *chart.Chart, label string, ink color.NRGBA, x float64) {
	if !r.hasTestLikeValidations() {
		return
	}
	y := r.game().Figure(r.testFitness())
	reach := errorsShown * r.Test.Stderr
	c.Band("", ink, plotter.XYs{{X: x, Y: y - reach}}, plotter.XYs{{X: x, Y: y + reach}})
	c.Dots(label, ink, 3, plotter.XYs{{X: x, Y: y}})
}

// generationScale returns the scale for that many generations. On a linear one, a long run's start would be a blot.
func generationScale(generations int) chart.Scale {
	const mostOnLinear = 500
	if generations > mostOnLinear {
		return chart.Log
	}
	return chart.Counting
}

// fitnessScale returns the scale that suits a game's fitnesses.
func fitnessScale(game train.Game) chart.Scale {
	switch {
	case game.Endless:
		return chart.Log
	case game.Rules == nil:
		return chart.Fitted
	}
	return chart.Linear
}

// fitnessNoise returns about how far luck moves the runs' fitnesses, by the error of their latest validations.
func fitnessNoise(runs ...Run) float64 {
	var stderrs moments
	for _, r := range runs {
		if pools := r.history.pools; len(pools) > 0 {
			stderrs.add(pools[len(pools)-1].stderr())
		}
	}
	return errorsShown * stderrs.mean
}

// fitnessAxis names the axis that the runs' fitnesses are drawn on.
func fitnessAxis(runs []Run) string {
	if i := slices.IndexFunc(runs, Run.hasEstimates); i >= 0 {
		return runs[i].game().FitnessUnit + " (est.)"
	}
	return runs[0].game().FitnessUnit
}

// ceiling returns how high an axis reaches for a champion of that fitness, or 0 for no limit.
// In a race, the penalties of early candidates would otherwise flatten all the rest.
func ceiling(game train.Game, fitness float64) float64 {
	const factor = 1.35
	if !isRace(game) {
		return 0
	}
	return factor * game.Figure(fitness)
}

func isRace(game train.Game) bool { return game.LowerIsBetter && !game.Minimize }

func fitnessChart(r Run) *chart.Chart {
	c := chart.New("fitness", "Fitness by generation", "generation", fitnessAxis([]Run{r}))
	c.Note = fitnessNote(r) + averagingNote(r.Progress.Generation)
	c.XScale = generationScale(r.Progress.Generation)
	c.YScale = fitnessScale(r.game())
	c.Noise = fitnessNoise(r)
	c.Ceiling = ceiling(r.game(), r.Progress.Fitness)
	// A training that has no candidates lacks these columns, so they draw nothing.
	lower, upper := r.fitnesses(train.LowerQuartile), r.fitnesses(train.UpperQuartile)
	c.Band("middle half of the candidates", chart.Blue, lower, upper)
	c.Line("median", chart.Blue, r.fitnesses(train.MedianFitness))
	c.Line("best (partly luck)", chart.SkyBlue, r.fitnesses(train.BestFitness))
	r.drawHeldOut(c, "champion, held out, ± 2 standard errors", chart.Red, byGeneration)
	r.drawTest(c, "champion, final test", chart.Black, float64(r.Progress.Generation))
	return c
}

func fitnessNote(r Run) string {
	game := r.game()
	switch {
	case game.Rules != nil && game.Rules.Endless() && game.Rules.Searches() && r.trainedOnShortBoards():
		return fmt.Sprintf("Candidates and champion play on a board that grows a row at a time, up to %d rows here. "+
			"The final test is on the real board.", r.Progress.Height)
	case r.trainedOnShortBoards():
		return "Candidates train on short boards first, so their scores climb in steps. " +
			"The champion is always scored on the real board."
	case isRace(game):
		return "Lower is better. Early candidates that lose games are drawn at the top edge."
	case game.LowerIsBetter:
		return "Lower is better."
	}
	return ""
}

// legendOf returns the colour of run i, and its label in a legend. When there are more
// runs than colours, those with the same optimiser share one.
func legendOf(runs []Run, i int) (ink color.NRGBA, label string) {
	if len(runs) <= len(chart.Palette) {
		return chart.Palette[i], runs[i].Name
	}
	var methods []string
	for _, r := range runs {
		if !slices.Contains(methods, r.About.Method) {
			methods = append(methods, r.About.Method)
		}
	}
	method := runs[i].About.Method
	return chart.Palette[slices.Index(methods, method)%len(chart.Palette)], method
}

func progressChart(runs []Run) *chart.Chart {
	game := runs[0].game()
	yLabel := fitnessAxis(runs) + ", ± 2 standard errors" // a saved plot has no note to say so
	c := chart.New("progress", "Held-out score by "+game.WorkAxis, game.WorkAxis, yLabel)
	c.Note = heldOutNote + " A dot is its score in the final test."
	c.XScale = chart.Log
	c.YScale = fitnessScale(game)
	c.Noise = fitnessNoise(runs...)
	for i, r := range runs {
		ink, label := legendOf(runs, i)
		r.drawHeldOut(c, label, ink, byWork)
		r.drawTest(c, "", ink, float64(r.Progress.Work))
	}
	return c
}

func diversityChart(runs []Run) *chart.Chart {
	x := byGeneration
	xLabel := "generation"
	xScale := generationScale(runs[0].Progress.Generation)
	if len(runs) > 1 { // whose generations differ in size
		x = byWork
		xLabel = runs[0].game().WorkAxis
		xScale = chart.Log
	}
	c := chart.New("diversity", "Population diversity", xLabel, "distance from the centre")
	c.XScale = xScale
	c.YScale = chart.Log
	for i, r := range runs {
		if c.Note == "" {
			c.Note = r.About.DiversityNote
		}
		ink, label := legendOf(runs, i)
		c.Line(label, ink, r.column(x, train.Diversity))
	}
	return c
}

// weightCharts draws the tracked weights, shared evenly among as few charts as give each weight a colour.
func weightCharts(r Run) (charts []*chart.Chart) {
	names, tracks := r.About.Weights, r.About.Tracks
	count := (len(names) + len(chart.Palette) - 1) / len(chart.Palette)
	for k := range count {
		c := chart.New(fmt.Sprint("weights-", k+1), tracks.Title, "generation", tracks.Axis)
		c.Note = tracks.Note
		c.XScale = generationScale(r.Progress.Generation)
		if r.game().Rules == nil { // a user's parameters may differ in size by any factor
			c.YScale = chart.Fitted
		}
		if count > 1 {
			c.Title += fmt.Sprintf(" (%d of %d)", k+1, count)
		}
		first := k * len(names) / count
		end := (k + 1) * len(names) / count
		for i := first; i < end; i++ {
			c.Line(names[i], chart.Palette[i-first], r.weightHistory(i))
		}
		charts = append(charts, c)
	}
	return charts
}

// weightHistory returns tracked weight i by generation.
func (r Run) weightHistory(i int) (points plotter.XYs) {
	for _, s := range r.history.stretches {
		points = append(points, plotter.XY{X: float64(s.last.Generation), Y: s.last.Weights[i]})
	}
	return points
}
