package report

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"

	"stackwright/internal/report/chart"
	"stackwright/internal/train"
	"stackwright/weights"
)

// baselineChart sets the champions beside the baselines, which are those of the first run's game.
func baselineChart(runs []Run, baselines []Baseline) *chart.Chart {
	game := runs[0].game()
	c := chart.New("baselines", "Beside the published controllers", game.Unit, "")
	c.Note = fmt.Sprintf("All under the same rules (%s). Bars span two standard errors each way.", game.Name)
	if game.Endless {
		c.XScale = chart.Log
	}
	var leftOut []string
	for _, baseline := range baselines {
		if baseline.Score == nil {
			leftOut = append(leftOut, baseline.Name)
			continue
		}
		addScore(c, baseline.Name, "published", chart.Grey, baseline.Score)
	}
	for i, r := range runs {
		if r.game().Name != game.Name {
			continue
		}
		name := "champion"
		if len(runs) > 1 {
			name = r.Name
		}
		score, seeds := r.score()
		fromShortBoard := r.Test == nil && r.onShortBoard()
		if fromShortBoard || !r.isSound(score) {
			leftOut = append(leftOut, name)
			continue
		}
		ink, label := legendOf(runs, i)
		addScore(c, name, fmt.Sprintf("%s, on %s seeds", label, seeds), ink, score)
	}
	if len(leftOut) > 0 {
		c.Note += fmt.Sprintf(" Left out, for want of a sound figure at this effort: %s. Use play compare for those.",
			strings.Join(leftOut, ", "))
	}
	return c
}

// addScore adds a row with a score, and two standard errors each way.
func addScore(c *chart.Chart, name, label string, ink color.NRGBA, s *weights.Score) {
	y := c.Row(name + estimateRemark(s))
	low := max(s.Mean-2*s.Stderr, s.Mean/10) // a logarithmic axis has no place for 0
	c.Span(ink, y, low, s.Mean+2*s.Stderr)
	c.Dots(label, ink, 3, plotter.XYs{{X: s.Mean, Y: y}})
}

// influenceTurns is how many turns a champion plays to show how much its features vary.
const influenceTurns = 60

// influence is a feature's weight, times how much the feature varies between the moves of a position.
type influence struct {
	feature string
	size    float64
}

// influenceCharts draws what decides the champion's moves, a chart for each of its vectors.
// That needs a game that we can play, and no critic, which would overrule the weights.
func influenceCharts(r Run) (charts []*chart.Chart) {
	rules := r.game().Rules
	if rules == nil || r.Best.Critic != nil {
		return nil
	}
	player, err := r.Best.Player()
	if err != nil {
		return nil // the rest of the page is still of use
	}
	deviations := train.Deviations(player.Features, player, *rules, influenceTurns)
	for k, vector := range r.Best.Vectors() {
		var influences []influence
		for i, f := range player.Features {
			influences = append(influences, influence{feature: f.Name, size: vector[f.Name] * deviations[i]})
		}
		c := influenceChart(influences)
		if k > 0 {
			c.ID += "-high"
			c.Title += ", on a high stack"
		}
		charts = append(charts, c)
	}
	return charts
}

func influenceChart(influences []influence) *chart.Chart {
	c := chart.New("influence", "What decides a move", "weight × standard deviation", "")
	c.Note = fmt.Sprintf("Each of the champion's weights, scaled by how much its feature varies "+
		"between the moves of a position, over %d turns of its own play. "+
		"A large weight on a feature that seldom varies decides little.", influenceTurns)
	// Rows are added from the bottom up, so the greatest ends on top.
	slices.SortStableFunc(influences, func(a, b influence) int {
		return cmp.Compare(math.Abs(a.size), math.Abs(b.size))
	})
	for _, in := range influences {
		y := c.Row(in.feature)
		if in.size < 0 {
			c.Bar("avoids", chart.Red, y, 0, in.size)
		} else {
			c.Bar("seeks", chart.Blue, y, 0, in.size)
		}
	}
	return c
}
