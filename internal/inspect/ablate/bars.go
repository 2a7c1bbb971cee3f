package ablate

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"stackwright/board/objective"
	"stackwright/internal/inspect/scoring"
	"stackwright/internal/report/chart"
	"stackwright/internal/words"
)

// bar is a score as it is drawn.
type bar struct {
	label, remark string
	mean, stderr  float64
}

// bars returns the whole policy's, and then one for each feature.
func (a *Ablation) bars() []bar {
	bars := []bar{newBar("with all", "as it is", a.All)}
	for _, w := range a.Features {
		remark := string(w.Verdict)
		if w.Change != nil && a.All.Mean > 0 {
			remark = fmt.Sprintf("%+.1f%%, %s", *w.Change/a.All.Mean*100, remark)
		}
		bars = append(bars, newBar("without "+w.Name, remark, w.Entry))
	}
	return bars
}

// newBar adds to the remark whatever keeps the mean from telling the whole story.
func newBar(label, remark string, s scoring.Entry) bar {
	switch {
	case s.Floor:
		remark += "; only a floor"
	case s.Lost != nil && *s.Lost > 0:
		remark += fmt.Sprintf("; %s of its games had no row", words.Int(*s.Lost))
	case s.Capped != nil && *s.Capped > 0 && !objective.Of(s.Rules.Objective).FixedLength:
		remark += fmt.Sprintf("; %s of its games reached the cap", words.Int(*s.Capped))
	}
	return bar{label: label, remark: remark, mean: s.Mean, stderr: s.Stderr}
}

// axis is what the bars lie along. They all begin at low.
type axis struct {
	name      string
	log       bool
	low, high float64
}

// axis returns a logarithmic one if games are endless and the scores span over a factor of ten.
func (a *Ablation) axis() axis {
	goal := objective.Of(a.All.Rules.Objective)
	x := axis{name: goal.Unit, high: 1e-9} // not 0, which a length is divided by
	if a.All.Estimate {
		x.name += ", estimated"
	}
	least := math.Inf(1) // of the positive means
	for _, b := range a.bars() {
		x.high = max(x.high, b.mean+2*b.stderr)
		if b.mean > 0 {
			least = min(least, b.mean)
		}
	}
	if goal.Endless && x.high >= 10*least {
		x.name += " (log scale)"
		x.log = true
		x.low = math.Pow(10, math.Floor(math.Log10(least/2))) // so that the shortest bar shows
	}
	return x
}

// share returns a value's place on the axis, from 0 to 1.
func (x axis) share(value float64) float64 {
	value = max(value, x.low)
	if x.log {
		return math.Log(value/x.low) / math.Log(x.high/x.low)
	}
	return value / x.high
}

// Table draws the scores as bars of text.
func (a *Ablation) Table() string {
	const longestBar = 24 // characters
	x := a.axis()
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, b := range a.bars() {
		blocks := strings.Repeat("█", int(math.Round(longestBar*x.share(b.mean))))
		fmt.Fprintf(table, "%s\t%s\t|%s\t%s\n", b.label, words.PlusMinus(b.mean, b.stderr), blocks, b.remark)
	}
	_ = table.Flush() // to memory
	return out.String() + "\nBars are " + x.name + "."
}

// Chart draws the scores as bars, with a line at that of the whole policy.
func (a *Ablation) Chart() *chart.Chart {
	x := a.axis()
	c := chart.New("ablation", "Without each feature", x.name+", ± 2 standard errors", "")
	c.Caption = fmt.Sprintf("%s (%v), not tuned again", words.Plain(a.All.Name), a.All.Rules)
	if x.log {
		c.XScale = chart.Log
	}
	for i, b := range slices.Backward(a.bars()) { // rows are added from the bottom up
		ink := chart.SkyBlue
		if i == 0 {
			ink = chart.Grey
		}
		y := c.Row(b.label)
		c.Bar("", ink, y, x.low, max(b.mean, x.low))
		c.Span(chart.Black, y, max(b.mean-2*b.stderr, x.low), max(b.mean+2*b.stderr, x.low))
	}
	c.Reference(a.All.Mean)
	return c
}
