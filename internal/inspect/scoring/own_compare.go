package scoring

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"stackwright/sim"
	"stackwright/tuner/search"
)

// ByFailures is the figure of a Gap in the share of games that failed.
const ByFailures sim.Figure = "failed"

// OwnComparison is a Comparison in a user's own game.
type OwnComparison struct {
	Policies    []OwnEntry `json:"policies"`
	Differences []Gap      `json:"differences"`
}

// Compare sets the best of the scores beside the others. There is a name for each.
func (r *OwnResult) Compare(names []string) OwnComparison {
	leader := 0
	for i := range r.Fitnesses {
		if _, lead := r.gap(i, leader); lead > 0 {
			leader = i
		}
	}
	var comparison OwnComparison
	for i, name := range names {
		comparison.Policies = append(comparison.Policies, r.Entry(i, name))
		if i == leader {
			continue
		}
		gap, _ := r.gap(leader, i)
		gap.Leader = names[leader]
		gap.Other = name
		comparison.Differences = append(comparison.Differences, gap)
	}
	return comparison
}

// gap compares set a with set b, seed by seed. lead is positive if a is ahead.
// Failures decide if they differ by more than noise. Otherwise the scores do, on the seeds where both have one.
func (r *OwnResult) gap(a, b int) (gap Gap, lead float64) {
	if len(r.Seeds) == 0 {
		return Gap{Figure: sim.ByMean, Undecided: sim.OnlyAFloor}, 0
	}
	var gains, failuresSpared []float64
	for i, fitness := range r.Fitnesses[a] {
		other := r.Fitnesses[b][i]
		failuresSpared = append(failuresSpared, oneIfFailed(other)-oneIfFailed(fitness))
		if gain := fitness - other; !math.IsNaN(gain) {
			gains = append(gains, gain)
		}
	}
	// All the comparisons share the 5% chance of a false claim, as in sim.Compare.
	risk := 0.05 / float64(sim.Pairs(len(r.Fitnesses)))
	if len(gains) < len(r.Seeds) { // either of two figures may then decide
		risk /= 2
	}

	spared, margin := pairedMean(failuresSpared, risk)
	if math.Abs(spared) > margin || len(gains) == 0 {
		gap = newGap(ByFailures, 0-spared, margin, spared)
		if gap.Interval != nil {
			gap.Interval = &sim.Interval{max(gap.Interval[0], -1), min(gap.Interval[1], 1)}
		}
		return gap, spared
	}
	gain, margin := pairedMean(gains, risk)
	return newGap(sim.ByMean, r.Game().Figure(gain), margin, gain), gain
}

func oneIfFailed(fitness float64) float64 {
	if math.IsNaN(fitness) {
		return 1
	}
	return 0
}

func newGap(figure sim.Figure, difference, margin, lead float64) Gap {
	gap := Gap{Figure: figure, Difference: difference, MoreThanNoise: lead > margin}
	if !math.IsInf(margin, 0) {
		gap.Interval = &sim.Interval{difference - margin, difference + margin}
	}
	return gap
}

// pairedMean returns the mean of some differences, and the half width of
// an interval that misses with the chance risk. That is infinite if there are too few.
func pairedMean(differences []float64, risk float64) (mean, margin float64) {
	if len(differences) == 0 {
		return 0, math.Inf(1)
	}
	figure := search.MeanAndError(differences)
	// Student's t trusts a few differences that happen to be alike, as wins and losses often are. But by chance
	// alone, n of them all have one sign 2 times in 2^n. So there must be enough for that to be under the risk.
	enough := int(math.Ceil(math.Log2(2 / risk)))
	if len(differences) < enough {
		return figure.Mean, math.Inf(1)
	}
	t := distuv.StudentsT{Sigma: 1, Nu: float64(len(differences) - 1)}.Quantile(1 - risk/2)
	margin = t * figure.Stderr
	unequal := 0
	for _, difference := range differences {
		if difference != 0 {
			unequal++
		}
	}
	if unequal < enough { // a tie is no evidence, so the interval must reach 0
		margin = max(margin, math.Abs(figure.Mean))
	}
	return figure.Mean, margin
}
