package report

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/aclements/go-moremath/stats"

	"stackwright/board"
	"stackwright/internal/base/objective"
	"stackwright/internal/base/words"
	"stackwright/internal/record/run"
	"stackwright/internal/record/sweep"
)

// Sweep is what the page shows of a sweep.
type Sweep struct {
	Name   string
	Live   bool // the page should reload itself
	plan   sweep.Plan
	groups []group
}

// group is a setting's finished runs.
type group struct {
	label  string
	values sweep.Setting
	runs   []Run
}

// ViewSweep reads the finished runs of the sweep in a folder.
func ViewSweep(dir string) (*Sweep, error) {
	plan, err := sweep.Read(dir)
	if err != nil {
		return nil, err
	}
	s := &Sweep{Name: FolderNames([]string{dir})[0], plan: plan}
	for _, values := range plan.Settings() {
		s.groups = append(s.groups, group{label: plan.Label(values), values: values})
	}
	for _, planned := range plan.Runs() {
		if path := filepath.Join(dir, planned.Folder); run.Exists(path) {
			r, err := run.Read(path)
			if err != nil {
				return nil, err
			}
			if g := &s.groups[planned.Setting]; r.Final != nil {
				g.runs = append(g.runs, View(r))
			}
			r.Close()
		}
	}
	return s, nil
}

// finished returns the groups that have a run.
func (s *Sweep) finished() []group {
	return slices.DeleteFunc(slices.Clone(s.groups), func(g group) bool { return len(g.runs) == 0 })
}

// testFitness returns the fitness of a finished run's champion in its final test.
func (r *Run) testFitness() float64 {
	t := r.Test
	return r.goal().Fitness(objective.Totals{Mean: t.Mean, Games: t.Games, Capped: t.Capped, Lost: t.Lost, Longest: int64(t.Worst)}, r.rules().Randomizer == board.Bag)
}

func (g *group) fitnesses() (list []float64) {
	for _, r := range g.runs {
		list = append(list, r.testFitness())
	}
	return list
}

func quantile(values []float64, q float64) float64 { return stats.Sample{Xs: values}.Quantile(q) }

// textCell keeps a spreadsheet from taking the user's text for a formula.
func textCell(text string) string {
	if _, err := strconv.ParseFloat(text, 64); err != nil && text != "" && bytes.IndexByte([]byte("=+-@\t\r"), text[0]) >= 0 {
		return "'" + text
	}
	return text
}

// Summary returns a CSV file with a row for each finished run.
func (s *Sweep) Summary() ([]byte, error) {
	work := "pieces"
	if done := s.finished(); len(done) > 0 {
		work = done[0].runs[0].goal().Work()
	}
	head := []string{"run"}
	for _, a := range s.plan.Axes {
		head = append(head, textCell(a.Flag))
	}
	rows := [][]string{append(head, "seed", "generations_run", work, "score", "stderr", "fitness", "estimate", "floor")}
	number := func(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
	for _, g := range s.groups {
		for _, r := range g.runs {
			row := []string{textCell(r.Name)}
			for _, value := range g.values {
				row = append(row, textCell(value))
			}
			rows = append(rows, append(row, fmt.Sprint(r.About.Seed), fmt.Sprint(r.Progress.Generation), fmt.Sprint(r.Progress.Pieces),
				number(r.Test.Mean), number(r.Test.Stderr), number(r.testFitness()), fmt.Sprint(r.Test.Estimate), fmt.Sprint(r.Test.Floor)))
		}
	}
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(rows)
	return out.Bytes(), err
}

// Standing is a setting's row in the table.
type Standing struct {
	Label, Median, Range, Cost, P, Verdict string
	Runs                                   int
}

// significance is the adjusted p under which a difference counts.
const significance = 0.05

// Table returns the settings, best first by their median, each with a rank test against the best.
func (s *Sweep) Table() []Standing {
	groups := s.finished()
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(quantile(b.fitnesses(), 0.5), quantile(a.fitnesses(), 0.5)) })
	table, chances := make([]Standing, len(groups)), map[int]float64{}
	for i, g := range groups {
		goal, scores, costs := g.runs[0].goal(), g.fitnesses(), make([]float64, len(g.runs))
		for k, r := range g.runs {
			costs[k] = float64(r.Progress.Pieces)
		}
		write := func(q float64) string { return words.Figure(goal.Gain(quantile(scores, q))) }
		table[i] = Standing{Label: g.label, Runs: len(scores), Median: write(0.5), Range: write(0) + " to " + write(1), Cost: words.Figure(quantile(costs, 0.5))}
		switch {
		case g.runs[0].rules() != groups[0].runs[0].rules():
			table[i].Verdict = "other rules, so not compared"
		case i == 0:
			table[i].Verdict = "the best median"
		default:
			chances[i] = rankTest(groups[0].fitnesses(), scores)
		}
	}
	for i, p := range holm(chances) {
		if table[i].P, table[i].Verdict = strconv.FormatFloat(p, 'g', 2, 64), "may differ only by chance"; p < significance {
			table[i].Verdict = "worse, beyond chance"
		} else if leastP(table[0].Runs, table[i].Runs)*float64(len(chances)) >= significance {
			table[i].Verdict = "too few seeds to tell"
		}
	}
	return table
}

// rankTest returns the two-sided p of Mann and Whitney's test.
func rankTest(a, b []float64) float64 {
	// Under ties the library's own two-sided p takes the distribution for symmetric, so each side is asked for by itself.
	less, errLess := stats.MannWhitneyUTest(a, b, stats.LocationLess)
	more, errMore := stats.MannWhitneyUTest(b, a, stats.LocationLess)
	if errLess != nil || errMore != nil { // all are equal
		return 1
	}
	return min(1, 2*less.P, 2*more.P)
}

// leastP returns the p of samples of those sizes that do not overlap at all.
func leastP(n, m int) float64 {
	p := 2.0
	for i := 1; i <= n; i++ {
		p *= float64(i) / float64(m+i)
	}
	return p
}

// holm adjusts each p for there being several, by Holm's method.
func holm(chances map[int]float64) map[int]float64 {
	adjusted, greatest := map[int]float64{}, 0.0
	rising := slices.SortedFunc(maps.Keys(chances), func(a, b int) int { return cmp.Compare(chances[a], chances[b]) })
	for smaller, i := range rising {
		greatest = max(greatest, min(1, float64(len(rising)-smaller)*chances[i]))
		adjusted[i] = greatest
	}
	return adjusted
}

// Page returns the sweep's report.
func (s *Sweep) Page() ([]byte, error) {
	data := struct {
		*Sweep
		Title, Game, Unit, Work, Better string
		Planned, Finished               int
		Mixed, Floors                   bool
	}{Sweep: s, Title: s.Name, Planned: len(s.plan.Runs()), Better: "higher"}
	all := runsOf(s.groups)
	for _, r := range all {
		data.Mixed, data.Floors = data.Mixed || r.rules() != all[0].rules(), data.Floors || r.Test.Rough()
	}
	if data.Finished = len(all); len(all) > 0 {
		if data.Game, data.Unit, data.Work = all[0].rules().String(), fitnessAxis(all), all[0].goal().Work(); all[0].goal().IsRace() {
			data.Better = "lower"
		}
	}
	return render("sweep", data)
}
