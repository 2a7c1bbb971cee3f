package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/aclements/go-moremath/stats"
	"gonum.org/v1/gonum/stat/combin"

	"stackwright/internal/run/sweep"
	"stackwright/internal/words"
)

// Standing is a setting's row in a sweep's table.
type Standing struct {
	Label, Mean, Deviation, Median, Range, Cost, P, Verdict string
	Runs                                                    int

	// These are for table.csv.
	values sweep.Setting
	scores scores
	work   float64 // the median
}

// scores sums up the final tests of a setting's runs, in the unit of a score. A figure that it lacks is NaN.
type scores struct{ mean, deviation, median, worst, best float64 }

// significance is the adjusted p under which a difference counts.
const significance = 0.05

// Table returns the settings, best first by their median, each with a rank test against the best under its rules.
// Those that cannot be ranked come last, in the plan's order.
func (s *Sweep) Table() (table []Standing) {
	var ranked, undecided []group
	for _, g := range s.finished() {
		if g.isUndecided() {
			undecided = append(undecided, g)
		} else {
			ranked = append(ranked, g)
		}
	}
	lists := byGame(ranked)
	pairs := 0
	for _, list := range lists {
		pairs += len(list) * (len(list) - 1) / 2
	}
	for _, list := range lists {
		rows := rank(list, pairs)
		rows[0].Verdict = leaderVerdict(len(list), len(lists) > 1, len(undecided) > 0)
		for i, g := range list {
			rows[i].Verdict += g.failuresRemark()
		}
		table = append(table, rows...)
	}
	for _, g := range undecided {
		row := g.standing()
		row.Verdict = fmt.Sprintf("undecided: only a floor or a rough score in %d of %d runs", g.unsound(), len(g.runs))
		table = append(table, row)
	}
	return table
}

// byGame sorts the groups into lists whose scores compare, as they are of the same game.
func byGame(groups []group) (lists [][]group) {
	gameOf := func(g group) string { return g.runs[0].game().Name }
	for _, g := range groups {
		i := slices.IndexFunc(lists, func(list []group) bool { return gameOf(list[0]) == gameOf(g) })
		if i < 0 {
			lists = append(lists, []group{g})
		} else {
			lists[i] = append(lists[i], g)
		}
	}
	return lists
}

// rank sorts groups whose scores compare, best first, and returns their rows. The first has no verdict yet.
func rank(groups []group, pairs int) []Standing {
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.medianFitness(), a.medianFitness()) })
	best := groups[0]
	rows := []Standing{best.standing()}
	for _, g := range groups[1:] {
		row := g.standing()
		row.P, row.Verdict = againstBest(best.fitnesses(), g.fitnesses(), pairs)
		rows = append(rows, row)
	}
	return rows
}

// standing returns the group's row, without a verdict. If it is undecided, it has no scores either.
func (g group) standing() Standing {
	var costs []float64
	for _, r := range g.runs {
		costs = append(costs, float64(r.Progress.Work))
	}
	row := Standing{Label: g.label, Runs: len(g.runs), values: g.values, work: quantile(costs, 0.5)}
	row.Cost = words.Figure(row.work)
	if g.isUndecided() {
		none := math.NaN()
		row.scores = scores{mean: none, deviation: none, median: none, worst: none, best: none}
		return row
	}

	row.scores = g.scores()
	row.Mean = words.Figure(row.scores.mean)
	row.Median = words.Figure(row.scores.median)
	row.Range = words.Figure(row.scores.worst) + " to " + words.Figure(row.scores.best)
	if len(g.runs) > 1 {
		row.Deviation = words.ScaleOf(row.scores.deviation).Uncertainty(row.scores.deviation)
	}
	return row
}

func (g group) scores() scores {
	fitnesses := g.fitnesses()
	var all moments
	for _, fitness := range fitnesses {
		all.add(fitness)
	}
	figure := g.runs[0].game().Figure
	return scores{
		mean:      figure(all.average()),
		deviation: all.deviation(),
		median:    figure(g.medianFitness()),
		worst:     figure(slices.Min(fitnesses)),
		best:      figure(slices.Max(fitnesses)),
	}
}

// failuresRemark returns what to put after a verdict whose scores leave out games that failed.
func (g group) failuresRemark() string {
	var failed int64
	for _, r := range g.runs {
		failed += r.Test.Failed
	}
	if failed == 0 {
		return ""
	}
	return fmt.Sprintf("; without %s test games that failed", words.Int(failed))
}

// leaderVerdict describes the first of that many ranked settings with the same rules.
func leaderVerdict(settings int, otherRules, someUndecided bool) string {
	switch {
	case settings == 1 && otherRules:
		return "other rules, so not compared"
	case settings == 1 && someUndecided:
		return "undecided: no other setting has sound scores"
	case otherRules:
		return "the best median under its rules"
	case someUndecided:
		return "the best median of those with sound scores"
	}
	return "the best median"
}

// againstBest tests a setting's fitnesses against the leader's. The leader was picked from these same
// runs, and any setting might have been. So p is multiplied by the number of pairs of settings
// (Bonferroni's correction), and not just by the number of tests that are shown.
func againstBest(best, other []float64, pairs int) (p, verdict string) {
	adjusted := min(1, rankTest(best, other)*float64(pairs))
	p = strconv.FormatFloat(adjusted, 'g', 2, 64)
	switch {
	case adjusted < significance:
		return p, "worse, beyond chance"
	case !canTell(len(best), len(other), pairs):
		return p, fmt.Sprintf("too few seeds to tell: %d are needed", seedsNeeded(pairs))
	}
	return p, "may differ only by chance"
}

// rankTest returns the two-sided p of Mann and Whitney's test, which gonum lacks.
func rankTest(a, b []float64) float64 {
	// Under ties the library's own two-sided p takes the distribution for symmetric,
	// so each side is asked for by itself.
	less, errLess := stats.MannWhitneyUTest(a, b, stats.LocationLess)
	more, errMore := stats.MannWhitneyUTest(b, a, stats.LocationLess)
	if errLess != nil || errMore != nil { // all are equal
		return 1
	}
	return min(1, 2*less.P, 2*more.P)
}

// canTell reports whether samples of those sizes differ beyond chance when they do not overlap at all.
func canTell(n, m, pairs int) bool {
	// Of all the ways to share out the ranks, two keep the samples apart.
	p := 2 / math.Round(combin.GeneralizedBinomial(float64(n+m), float64(n)))
	return p*float64(pairs) < significance
}

// seedsNeeded returns the fewest seeds with which one of that many pairs can differ beyond chance.
func seedsNeeded(pairs int) int {
	seeds := 1
	for !canTell(seeds, seeds, pairs) {
		seeds++
	}
	return seeds
}
