package report

import (
	"bytes"
	"encoding/csv"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"stackwright/internal/run/sweep"
)

// File is a file of a sweep's folder.
type File struct {
	Name string
	Data []byte
}

// Summary returns a CSV file with a row for each finished run.
func (s *Sweep) Summary() []byte {
	figures := []string{"seed", "generations_run", s.workColumn(), "score", "stderr", "fitness", "estimate", "floor"}
	rows := [][]string{s.header("run", figures...)}
	for _, g := range s.groups {
		for _, r := range g.runs {
			rows = append(rows, row(r.Name, g.values,
				strconv.FormatUint(r.About.Seed, 10),
				strconv.Itoa(r.Progress.Generation),
				strconv.FormatInt(r.Progress.Work, 10),
				numberCell(r.Test.Mean),
				numberCell(r.Test.Stderr),
				numberCell(r.game().Shown(r.testFitness())),
				strconv.FormatBool(r.Test.Estimate),
				strconv.FormatBool(r.Test.Floor),
			))
		}
	}
	return encodeCSV(rows)
}

// Tables returns the CSV files that sum up each setting's runs.
func (s *Sweep) Tables() []File {
	return []File{{Name: sweep.TableFile, Data: s.tableCSV()}, {Name: sweep.CurvesFile, Data: s.curvesCSV()}}
}

// IsTable reports whether a file has the first and last columns of one of the Tables.
// Another file of that name is the user's, and must not be replaced.
func IsTable(file []byte) bool { return tableHeader.Match(file) }

var tableHeader = regexp.MustCompile(`^setting,.*,(p,verdict|held_out_sd)\r?\n`)

// tableCSV has a row for each setting, in the order of Table.
func (s *Sweep) tableCSV() []byte {
	figures := []string{"runs", "mean", "sd", "median", "worst", "best", "median_" + s.workName(), "p", "verdict"}
	rows := [][]string{s.header("setting", figures...)}
	for _, standing := range s.Table() {
		cells := []string{strconv.Itoa(standing.Runs)}
		scores := standing.scores
		for _, x := range []float64{scores.mean, scores.deviation, scores.median, scores.worst, scores.best} {
			cells = append(cells, numberCell(x))
		}
		cells = append(cells, numberCell(standing.work), standing.P, standing.Verdict)
		rows = append(rows, row(standing.Label, standing.values, cells...))
	}
	return encodeCSV(rows)
}

// curvesCSV has a row for each setting and generation, over the runs that reached that generation.
func (s *Sweep) curvesCSV() []byte {
	figures := []string{"generation", "runs", "mean_" + s.workName()}
	for _, m := range measures {
		figures = append(figures, m.column+"_mean", m.column+"_sd")
	}
	rows := [][]string{s.header("setting", figures...)}
	for _, g := range s.groups {
		for i, at := range g.generations {
			cells := []string{strconv.Itoa(i + 1), strconv.Itoa(at.work.count), roundedCell(at.work.average())}
			for _, m := range measures {
				mean := g.runs[0].game().Shown(m.of(at).average())
				cells = append(cells, roundedCell(mean), roundedCell(m.of(at).deviation()))
			}
			rows = append(rows, row(g.label, g.values, cells...))
		}
	}
	return encodeCSV(rows)
}

// workName returns what the runs' work is counted in.
func (s *Sweep) workName() string {
	if runs := runsOf(s.groups); len(runs) > 0 {
		return runs[0].game().Work
	}
	return "pieces"
}

// workColumn is workName, unless a varied flag has that name, as --games may.
func (s *Sweep) workColumn() string {
	name := s.workName()
	if slices.ContainsFunc(s.plan.Axes, func(a sweep.Axis) bool { return a.Flag == name }) {
		return name + "_played"
	}
	return name
}

// header names the columns of a row.
func (s *Sweep) header(first string, figures ...string) []string {
	var flags []string
	for _, axis := range s.plan.Axes {
		flags = append(flags, axis.Flag)
	}
	return row(first, flags, figures...)
}

// row returns a name and the varied flags' values, which are the user's text, and then some cells of ours.
func row(name string, values []string, figures ...string) []string {
	cells := []string{textCell(name)}
	for _, value := range values {
		cells = append(cells, textCell(value))
	}
	return append(cells, figures...)
}

var plainNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// textCell keeps a spreadsheet from taking the user's text for a formula.
func textCell(text string) string {
	startsFormula := strings.IndexAny(strings.TrimLeft(text, " \n"), "=+-@\t\r") == 0
	if startsFormula && !plainNumber.MatchString(text) {
		return "'" + text
	}
	return text
}

// numberCell is empty for NaN, which a spreadsheet would take for text.
func numberCell(x float64) string { return formatCell(x, -1) }

// roundedCell is numberCell for a figure from a history, whose own have only seven digits.
func roundedCell(x float64) string { return formatCell(x, 10) }

func formatCell(x float64, digits int) string {
	if math.IsNaN(x) {
		return ""
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}

func encodeCSV(rows [][]string) []byte {
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(rows) // to memory
	return out.Bytes()
}
