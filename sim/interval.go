package sim

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"stackwright/board"
)

// usualRisk is the chance that a 95% interval misses.
const usualRisk = 0.05

// Interval is the least and the greatest value that a figure is likely to have.
type Interval [2]float64

// newInterval returns nil unless both ends are known.
func newInterval(low, high float64) *Interval {
	if math.IsInf(high-low, 0) || math.IsNaN(high-low) {
		return nil
	}
	return &Interval{low, high}
}

// around returns the interval of that half width, without what lies beyond the possible values from least to most.
func around(center, halfWidth, least, most float64) *Interval {
	if math.IsInf(halfWidth, 0) {
		return nil
	}
	return newInterval(max(center-halfWidth, least), min(center+halfWidth, most))
}

// timesOrOver returns the interval of a positive figure whose logarithm has that half width.
func timesOrOver(center, halfWidth float64) *Interval {
	factor := portable(math.Exp(halfWidth))
	return newInterval(center/factor, center*factor)
}

// HalfWidth returns that of the 95% interval of a mean of so many samples: infinite after one.
func HalfWidth(stderr float64, samples int64) float64 { return halfWidth(stderr, samples, usualRisk) }

// halfWidth returns that of an interval from Student's t, which misses with the chance risk.
func halfWidth(stderr float64, samples int64, risk float64) float64 {
	if samples < 2 {
		return math.Inf(1)
	}
	t := distuv.StudentsT{Sigma: 1, Nu: float64(samples - 1)}.Quantile(1 - risk/2)
	return float64(stderr * portable(t))
}

// portable rounds away the last bits of a library function's value, which differ between machines.
func portable(x float64) float64 { return float64(float32(x)) }

// Margin returns the half width of Mean's 95% interval: infinite after one game.
func (s Score) Margin() float64 { return s.margin(usualRisk) }

func (s Score) margin(risk float64) float64 { return halfWidth(s.Stderr, s.samples, risk) }

// Interval returns Mean's 95% interval, which holds only values that the rules allow. It is nil for a Floor, which
// has no upper end, and after one game. An estimate errs by a factor, so its interval reaches further up than down.
func (s Score) Interval(rules board.Rules) *Interval {
	switch {
	case s.Floor:
		return nil
	case s.Estimate && s.Mean > 0:
		return timesOrOver(s.Mean, s.Margin()/s.Mean)
	}
	least, most := rules.FigureBounds()
	return around(s.Mean, s.Margin(), least, most)
}

// difference returns a.Mean - b.Mean, and the half width of an interval that misses with the chance risk.
// The scores must be of whole games on the same seed. If they have the same parts,
// those are paired, so that the luck they share cancels.
func difference(a, b Score, risk float64) (gap, margin float64) {
	gap = a.Mean - b.Mean
	stderr, ok := PairedError(a, b)
	if !ok {
		return gap, math.Hypot(a.margin(risk), b.margin(risk))
	}
	return gap, halfWidth(stderr, int64(len(a.parts)), risk)
}

// PairedError returns the standard error of the difference between two scores from one plan, without the luck
// that they share. It returns false if they cannot be paired, as estimates cannot.
func PairedError(a, b Score) (stderr float64, ok bool) {
	if !paired(a, b) {
		return 0, false
	}
	pulls := residuals(a.parts, a.Mean)
	for i, other := range residuals(b.parts, b.Mean) {
		pulls[i] -= other
	}
	stderr = standardError(pulls)
	sawSecondBag := max(a.Longest, b.Longest) > board.Pieces
	if a.plan.Method == Orders && a.Mean != b.Mean && sawSecondBag {
		stderr = max(stderr, leastErrorOfOrders(a.Games))
	}
	return stderr, true
}

// paired reports whether two scores from one seed have like parts, and enough of them to find an error from.
func paired(a, b Score) bool {
	switch {
	case a.plan.Method != b.plan.Method || len(a.parts) != len(b.parts):
		return false
	case a.Floor || b.Floor || a.Partial || b.Partial:
		return false
	case a.Estimate: // clouds share no luck to speak of
		return false
	case a.plan.Method == Orders:
		return len(a.parts) >= LeastOrderSets
	}
	return true
}
