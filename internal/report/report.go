// Package report draws tuning runs as one self-contained HTML page.
package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"path/filepath"
	"slices"

	"stackwright/board"
	"stackwright/internal/run"
	"stackwright/internal/tune"
	"stackwright/internal/words"
	"stackwright/weights"
)

// Run is what the page shows of a run.
type Run struct {
	Name     string
	State    *tune.State
	History  []tune.Record
	Weights  []string       // the names of a record's weights
	Test     *weights.Score // nil until the run is finished
	Stopped  string         // why; "" until then
	Command  string         // that repeats it
	Settings string         // the file that the command reads
}

// View returns what the page shows of a run.
func View(r *run.Run) Run {
	const points = 300
	settings, _ := r.SettingsText() // saving it has already worked
	v := Run{
		Name: filepath.Base(filepath.Clean(r.Dir())), State: &r.State, History: r.History(points), Weights: run.WeightNames(&r.State.Settings),
		Test: r.Final, Command: "evolve --config " + words.Argument(r.Path(run.SettingsFile)), Settings: string(settings),
	}
	if r.Stopped != "" {
		v.Stopped = r.Stopped.Explain()
	}
	return v
}

func (r *Run) rules() board.Rules { return r.State.Settings.Rules }

// score returns the champion's score, and the seeds that it is from.
func (r *Run) score() (score *weights.Score, seeds string) {
	if r.Test != nil {
		return r.Test, "test"
	}
	c := r.State.Champion
	return &weights.Score{Mean: shown(r.rules(), c.Fitness), Stderr: c.Stderr, Estimate: c.Estimate}, "validation"
}

// shown returns a fitness as it is drawn: for the judge, as a cost in pieces.
func shown(rules board.Rules, fitness float64) float64 {
	if rules.Objective == board.Judge {
		return -fitness
	}
	return fitness
}

//go:embed page.html
var pageText string

var page = template.Must(template.New("page").Parse(pageText))

type summary struct {
	Run
	Facts, Result string
	Champion      [][]string // feature, weight, and perhaps a second weight
}

func summarize(r Run) summary {
	set := &r.State.Settings
	s := summary{Run: r, Result: "No generation is complete yet.", Facts: fmt.Sprintf("%v · %s, %d features, seed %d · %s generations · %s pieces",
		set.Rules, set.Algorithm, len(set.Features), set.Seed, words.Int(r.State.Generation), words.Figure(float64(r.State.Pieces)))}
	if r.State.Generation == 0 {
		return s
	}
	if score, seeds := r.score(); r.Test != nil {
		if s.Result = words.Score(set.Rules, score); !score.Proved {
			s.Result += ", on test seeds"
		}
	} else {
		s.Result = fmt.Sprintf("So far %s %s%s, on %s seeds", words.PlusMinus(score.Mean, score.Stderr), set.Rules.Unit(), estimated(score), seeds)
	}
	p := r.State.Champion.Policy
	for _, name := range set.Features {
		row := []string{name, fmt.Sprintf("%.4f", p.Weights[name])}
		if p.High != nil {
			row = append(row, fmt.Sprintf("%.4f", p.High[name]))
		}
		s.Champion = append(s.Champion, row)
	}
	return s
}

func estimated(s *weights.Score) string {
	switch {
	case s.Rough():
		return " (rough estimate)"
	case s.Estimate:
		return " (estimate)"
	}
	return ""
}

// Charts draws one run in detail, or several overlaid by pieces simulated.
func Charts(runs []Run, rivals []Rival) []Chart {
	runs = slices.DeleteFunc(slices.Clone(runs), func(r Run) bool { return len(r.History) == 0 })
	switch len(runs) {
	case 0:
		return nil
	case 1:
		r := &runs[0]
		return append([]Chart{fitnessChart(r), rivalChart(runs, rivals), progressChart(runs), diversityChart(runs)}, weightCharts(r)...)
	}
	return []Chart{progressChart(runs), rivalChart(runs, rivals), diversityChart(runs)}
}

// Page returns the report.
func Page(runs []Run, rivals []Rival) ([]byte, error) {
	data := struct {
		Runs   []summary
		Charts []Chart
		Mixed  bool
	}{Charts: Charts(runs, rivals)}
	for i, r := range runs {
		if len(runs) > 1 { // the number that a chart's axis calls it by
			r.Name = fmt.Sprintf("Run %d: %s", i+1, r.Name)
		}
		data.Runs = append(data.Runs, summarize(r))
		data.Mixed = data.Mixed || r.rules() != runs[0].rules()
	}
	var out bytes.Buffer
	err := page.Execute(&out, data)
	return out.Bytes(), err
}
