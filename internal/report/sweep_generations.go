package report

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"stackwright/internal/report/chart"
	"stackwright/internal/train"
)

// generation is what a setting's runs had at one generation.
type generation struct {
	work                moments
	best, mean, heldOut moments // fitnesses
}

// tally returns a function that adds one run's records, in order, to the group's generations.
func (g *group) tally() func(train.Record) {
	heldOut := math.NaN()
	return func(r train.Record) {
		for len(g.generations) < r.Generation {
			g.generations = append(g.generations, generation{})
		}
		at := &g.generations[r.Generation-1]
		at.work.add(float64(r.Work))
		if best, has := r.Figures[train.BestFitness]; has {
			at.best.add(best)
		}
		if mean, has := r.Figures[train.MeanFitness]; has {
			at.mean.add(mean)
		}
		// Nothing measures the champion between validations, so its last one holds until the next.
		if validated, has := r.Figures[train.ValidatedFitness]; has {
			heldOut = validated
		}
		at.heldOut.add(heldOut)
	}
}

// measure is one of the fitnesses that a generation has.
type measure struct {
	column          string // begins the names of its columns in curves.csv
	id, title, note string // of its chart
	of              func(generation) moments
}

var measures = []measure{
	{
		column: "best", id: "generations-best", title: "Best candidate by generation",
		note: "The best fitness in each generation's training games, which is partly luck.",
		of:   func(g generation) moments { return g.best },
	},
	{
		column: "mean", id: "generations-mean", title: "Mean candidate by generation",
		note: "The mean fitness of each generation's candidates, in their training games.",
		of:   func(g generation) moments { return g.mean },
	},
	{
		column: "held_out", id: "generations", title: "Held-out score by generation",
		note: "Each run's best weights so far, in their latest validation.",
		of:   func(g generation) moments { return g.heldOut },
	},
}

// isIn reports whether some run of the groups recorded the measure.
func (m measure) isIn(groups []group) bool {
	return slices.ContainsFunc(groups, func(g group) bool {
		return slices.ContainsFunc(g.generations, func(at generation) bool { return m.of(at).count > 0 })
	})
}

func generationsChart(groups []group, m measure) *chart.Chart {
	runs := runsOf(groups)
	c := chart.New(m.id, m.title, "generation", fitnessAxis(runs)+", mean ± sd")
	c.Note = m.note + " A line is the mean of a setting's runs, up to the end of the shortest, " +
		"and its band is one standard deviation each way."
	if slices.ContainsFunc(runs, Run.trainedOnShortBoards) {
		c.Note += " Candidates train on short boards first."
	}
	c.Note += averagingNote(mostGenerations(groups))
	c.XScale = generationScale(mostGenerations(groups))
	c.YScale = fitnessScale(runs[0].game())
	c.Noise = fitnessNoise(runs...)
	c.Ceiling = groupsCeiling(groups)
	for i, g := range groups {
		lower, mean, upper := g.generationCurves(m)
		c.Band("", chart.Palette[i], lower, upper)
		c.Line(g.curveLabel(), chart.Palette[i], mean)
	}
	return c
}

func mostGenerations(groups []group) (most int) {
	for _, g := range groups {
		most = max(most, len(g.sharedGenerations()))
	}
	return most
}

// sharedGenerations returns those that all the runs reached. A mean over the longer runs alone would not go on from it.
func (g group) sharedGenerations() []generation {
	end := slices.IndexFunc(g.generations, func(at generation) bool { return at.work.count < len(g.runs) })
	if end < 0 {
		return g.generations
	}
	return g.generations[:end]
}

// generationCurves returns a measure's mean over the runs, and one standard deviation to either side of that.
func (g group) generationCurves(m measure) (lower, mean, upper plotter.XYs) {
	shared := g.sharedGenerations()
	for first := 0; first < len(shared); {
		end := min(first+stretchLength(first+1), len(shared))
		var means, deviations moments
		for _, at := range shared[first:end] {
			means.add(m.of(at).average())
			deviations.add(m.of(at).deviation())
		}
		x := float64(first+1+end) / 2 // generations count from 1
		y := g.runs[0].game().Figure(means.average())
		lower = append(lower, plotter.XY{X: x, Y: y - deviations.average()})
		mean = append(mean, plotter.XY{X: x, Y: y})
		upper = append(upper, plotter.XY{X: x, Y: y + deviations.average()})
		first = end
	}
	return lower, mean, upper
}
