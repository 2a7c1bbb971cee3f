// Package report draws tuning runs as one self-contained HTML page.
package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"math"
	"path/filepath"
	"slices"

	"stackwright/board"
	"stackwright/internal/base/objective"
	"stackwright/internal/base/words"
	"stackwright/internal/record/run"
	"stackwright/internal/train"
	"stackwright/weights"
)

// Run is what the page shows of a run.
type Run struct {
	Name     string
	About    train.About
	Progress train.Progress
	Best     *weights.Policy
	History  []train.Record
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
		Name: filepath.Base(filepath.Clean(r.Dir())), About: r.Trainer.About(), Progress: r.Trainer.Progress(), Best: r.Best(), History: r.History(points),
		Test: r.Final, Command: r.Trainer.About().Command + " --config " + words.Argument(r.Path(run.SettingsFile)), Settings: string(settings),
	}
	if r.Stopped != "" {
		v.Stopped = r.Stopped.Explain()
	}
	return v
}

func (r *Run) rules() board.Rules { return r.About.Rules }

func (r *Run) goal() *objective.Objective { return objective.Of(r.About.Rules.Objective) }

func (r *Run) hasCandidates() bool { return !math.IsNaN(r.History[0].Median) }

func (r *Run) onShortBoard() bool { return r.Progress.ValidatedOn < r.rules().Height }

// testIsDrawn reports whether the final test belongs on the same axis as the validations.
func (r *Run) testIsDrawn() bool { return r.Test != nil && !r.Test.Floor && !r.onShortBoard() }

// score returns the champion's score, and the seeds that it is from.
func (r *Run) score() (score *weights.Score, seeds string) {
	if r.Test != nil {
		return r.Test, "test"
	}
	c := r.Progress
	return &weights.Score{Mean: r.goal().Gain(c.Fitness), Stderr: c.Stderr, Estimate: c.Estimate}, "validation"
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
	set := &r.About
	s := summary{Run: r, Result: "No generation is complete yet.", Facts: fmt.Sprintf("%v · %s, %d features, seed %d · %s generations · %s pieces",
		set.Rules, set.Method, len(set.Features), set.Seed, words.Int(r.Progress.Generation), words.Figure(float64(r.Progress.Pieces)))}
	if r.Progress.Generation == 0 {
		return s
	}
	if score, seeds := r.score(); r.Test != nil {
		if s.Result = score.Describe(set.Rules); !score.Proved {
			s.Result += ", on test seeds"
		}
	} else {
		s.Result = fmt.Sprintf("So far %s %s%s, on %s seeds", words.PlusMinus(score.Mean, score.Stderr), set.Rules.Unit(), estimated(score), seeds)
	}
	if r.onShortBoard() {
		s.Result += fmt.Sprintf(". Tuned and validated on %d rows", r.Progress.ValidatedOn)
	}
	for _, name := range set.Features {
		row := []string{name}
		for _, v := range r.Best.Vectors() {
			row = append(row, fmt.Sprintf("%.4f", v[name]))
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
	var diversity []Chart
	if slices.ContainsFunc(runs, func(r Run) bool { return r.hasCandidates() }) {
		diversity = []Chart{diversityChart(runs)}
	}
	switch len(runs) {
	case 0:
		return nil
	case 1:
		r := &runs[0]
		return slices.Concat([]Chart{fitnessChart(r), rivalChart(runs, rivals), progressChart(runs)}, diversity, weightCharts(r))
	}
	return append([]Chart{progressChart(runs), rivalChart(runs, rivals)}, diversity...)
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
