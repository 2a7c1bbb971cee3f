package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"stackwright/internal/report/chart"
	"stackwright/internal/words"
	"stackwright/weights"
)

//go:embed page.html
var pageText string

var pages = template.Must(template.New("").Parse(pageText))

// render fills in one of the templates of page.html.
func render(page string, data any) ([]byte, error) {
	var out bytes.Buffer
	err := pages.ExecuteTemplate(&out, page, data)
	return out.Bytes(), err
}

// runsPage is the data of the template "runs".
type runsPage struct {
	Title  string
	Runs   []summary
	Charts []*chart.Chart
	Mixed  bool // the runs' scores do not compare
	Live   bool
}

// summary is a run's box at the top of the page.
type summary struct {
	Run
	Facts, Result string
	Remarks       []string   // sentences on the result
	Champion      [][]string // feature, weight, and perhaps a second weight
}

// Page returns the report of one run, or of several side by side.
func Page(runs []Run, baselines []Baseline) ([]byte, error) {
	page := runsPage{
		Charts: Charts(runs, baselines),
		Mixed:  haveMixedGames(runs),
		Live:   slices.ContainsFunc(runs, func(r Run) bool { return r.Live }),
	}
	var names []string
	for _, r := range runs {
		names = append(names, r.Name)
		page.Runs = append(page.Runs, summarize(r))
	}
	page.Title = strings.Join(names, ", ")
	return render("runs", page)
}

func summarize(r Run) summary {
	facts := []string{
		r.game().Name,
		fmt.Sprintf("%s, %s, seed %d", r.About.Method, r.About.Subject, r.About.Seed),
		words.Int(r.Progress.Generation) + " generations",
		words.Figure(float64(r.Progress.Work)) + " " + r.game().Work,
	}
	s := summary{Run: r, Facts: strings.Join(facts, " · ")}
	if r.Progress.Generation == 0 {
		s.Result = "No generation is complete yet."
		return s
	}
	s.Result = r.describeScore()
	if r.onShortBoard() {
		s.Result += fmt.Sprintf(". Tuned and validated on %d rows", r.Progress.ValidatedOn)
	}
	s.Remarks = r.remarks()
	for _, name := range r.About.Features {
		row := []string{name}
		for _, vector := range r.Best.Vectors() {
			row = append(row, fmt.Sprintf("%.4g", vector[name]))
		}
		s.Champion = append(s.Champion, row)
	}
	return s
}

// remarks sets the result beside other policies, and tells of games that failed.
func (r Run) remarks() (remarks []string) {
	if r.Test != nil {
		for _, other := range r.Beside.All() {
			remarks = append(remarks, other.Label()+": "+other.Describe(r.game())+".")
		}
	}
	if failures := r.Progress.Failures.Describe(r.Progress.Work); failures != "" {
		remarks = append(remarks, failures)
	}
	return remarks
}

func (r Run) describeScore() string {
	score, seeds := r.score()
	switch {
	case r.Test == nil:
		return fmt.Sprintf("So far %s %s%s, on %s seeds",
			words.PlusMinus(score.Mean, score.Stderr), r.game().Unit, estimateRemark(score), seeds)
	case score.Proved: // over all seeds
		return r.game().Describe(score)
	}
	return r.game().Describe(score) + ", on test seeds"
}

// estimateRemark returns what to put after a score that is not from whole games.
func estimateRemark(s *weights.Score) string {
	switch {
	case s.Rough():
		return " (rough estimate)"
	case s.Estimate:
		return " (estimate)"
	}
	return ""
}
