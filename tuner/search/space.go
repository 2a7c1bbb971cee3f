package search

import (
	"fmt"
	"math"
)

// Space turns an optimiser's genes into weights that obey the steering. There is a gene for each
// weight that is not fixed. Genes of 0 are the search's start, and 1 is a first standard deviation.
type Space []axis

// axis is how one weight follows from its gene. The gene gives a position, which on a Linear scale is the weight.
// An Integer weight is the whole number nearest to it, and a Log weight is unit × e^position.
type axis struct {
	Range           // of the weight
	room   Interval // of the position
	unit   float64  // on a Log scale, the weight for a gene of 0
	origin float64  // the position for a gene of 0
	step   float64  // what a gene of 1 adds; 0 for a fixed weight, which has no gene
	reach  float64  // see Space.Reach
}

func (a axis) isFixed() bool { return a.step == 0 }

// WarmShare is how much nearer together a first generation lies if it has weights to start from.
const WarmShare = 0.25

// Space returns that of the named weights. Those that start lacks begin in the middle of their range, or near 0.
// usualStep gives the standard deviation of a weight that has no closed range, unless the steering has one.
func (s *Steering) Space(names []string, start map[string]float64, usualStep func(i int) float64) Space {
	space := make(Space, len(names))
	for i, name := range names {
		space[i] = s.axis(name, start, usualStep(i))
	}
	return space
}

func (s *Steering) axis(name string, start map[string]float64, usualStep float64) axis {
	a := axis{Range: s.rangeOf(name)}
	if value, fixed := s.Fix[name]; fixed {
		a.origin = value
		return a
	}
	from, warm := start[name]
	from = a.nearest(from)
	a.measureRoom(from, warm)
	low, high := a.room[0], a.room[1]

	switch {
	case s.Sigma != nil && a.Scale == Log: // near the start, a position is a share of the weight
		a.step = min(*s.Sigma/math.Abs(a.unit), (high-low)/2)
	case s.Sigma != nil:
		a.step = min(*s.Sigma, high/2-low/2) // halved first, so that an open range cannot overflow
	case a.room.isClosed() && warm:
		a.step = (high - low) / 4 * WarmShare
	case a.room.isClosed():
		a.reach = 2 // two standard deviations reach either end
		a.step = (high - low) / 2 / a.reach
	default:
		a.step = usualStep
	}

	switch {
	case a.Scale == Log:
		a.origin = 0 // so that the start is the unit to the last bit
	case warm:
		a.origin = from
	case a.room.isClosed():
		a.origin = (low + high) / 2
	default: // as near 0 as leaves a step's room to the bound
		a.origin = min(max(0, low+a.step), high-a.step)
	}
	return a
}

// measureRoom sets the interval of the position, and the unit that it is measured from.
func (a *axis) measureRoom(from float64, warm bool) {
	low, high := a.Bounds[0], a.Bounds[1]
	switch a.Scale {
	case Linear:
		a.room = a.Bounds
	case Integer: // Without the halves, each end would have half the share of any other value.
		a.room = Interval{low - 0.5, high + 0.5}
	case Log:
		a.unit = from
		if !warm {
			a.unit = math.Copysign(math.Sqrt(low*high), low)
		}
		toLow, toHigh := a.position(low), a.position(high)
		a.room = Interval{min(toLow, toHigh), max(toLow, toHigh)} // negative ends change places
	}
}

// nearest returns the value in the range that is nearest to x.
func (r Range) nearest(x float64) float64 {
	if r.Scale == Integer {
		x = math.Round(x)
	}
	x = min(max(x, r.Bounds[0]), r.Bounds[1])
	if x == 0 {
		return 0 // and not -0, which is no integer to some readers of JSON
	}
	return x
}

// weight returns the weight at a position.
func (a axis) weight(position float64) float64 {
	if a.Scale == Log {
		return a.nearest(a.unit * math.Exp(position))
	}
	return a.nearest(position)
}

// position is the inverse of weight.
func (a axis) position(weight float64) float64 {
	if a.Scale == Log {
		return math.Log(a.nearest(weight) / a.unit)
	}
	return weight
}

// reflect mirrors a position back into its room. Clipping would instead make all
// that lies beyond an end alike, and leave the search nothing to follow back.
func (a axis) reflect(x float64) float64 {
	low, high := a.room[0], a.room[1]
	switch {
	case a.room.isClosed() && (x < low || x > high):
		// Between two mirrors, the images repeat with twice their distance.
		x = low + math.Abs(math.Remainder(x-low, 2*(high-low)))
	case x < low:
		x = 2*low - x
	case x > high:
		x = 2*high - x
	}
	return x
}

// Weights returns the weights that the genes stand for.
func (s Space) Weights(genes []float64) []float64 {
	weights := make([]float64, len(s))
	next := 0
	for i, a := range s {
		if a.isFixed() {
			weights[i] = a.nearest(a.origin)
			continue
		}
		weights[i] = a.weight(a.reflect(a.origin + a.step*genes[next]))
		next++
	}
	return weights
}

// Genes is the inverse of Weights.
func (s Space) Genes(weights []float64) (genes []float64) {
	for i, a := range s {
		if !a.isFixed() {
			genes = append(genes, (a.position(weights[i])-a.origin)/a.step)
		}
	}
	return genes
}

// Start returns the genes of the search's start.
func (s Space) Start() (genes []float64) {
	for _, a := range s {
		if !a.isFixed() {
			genes = append(genes, 0)
		}
	}
	return genes
}

// Reach returns, for each gene, how far it is from the middle of its range to either end. That is 0 unless the
// range is closed, and neither a start nor a sigma says where in it to look. It is for ga.Config.
func (s Space) Reach() (reach []float64) {
	for _, a := range s {
		if !a.isFixed() {
			reach = append(reach, a.reach)
		}
	}
	return reach
}

// Grains returns, for each gene, how much of it makes one whole step of its weight, or 0 if that is no integer.
// An optimiser whose spread falls far under that no longer tries any other value.
func (s Space) Grains() (grains []float64) {
	for _, a := range s {
		switch {
		case a.isFixed():
		case a.Scale == Integer:
			grains = append(grains, 1/a.step)
		default:
			grains = append(grains, 0)
		}
	}
	return grains
}

// Widths returns, for each gene, how much of it spans the range of its weight, or +Inf if that is open.
func (s Space) Widths() (widths []float64) {
	for _, a := range s {
		switch {
		case a.isFixed():
		case a.room.isClosed():
			widths = append(widths, (a.room[1]-a.room[0])/a.step)
		default:
			widths = append(widths, math.Inf(1))
		}
	}
	return widths
}

// farthest is how many first standard deviations a search may travel.
// That takes an optimiser a hundred of its longest steps.
const farthest = 1e14

// UnboundedError says that a weight runs off without end, since more of it always scores better.
// A search that met it would meet it again, so it can only be begun anew with a range.
type UnboundedError struct {
	Name  string
	Value float64
}

func (e *UnboundedError) Error() string {
	return fmt.Sprintf("nothing bounds %s: it has reached %.3g, and the score has not turned against it",
		e.Name, e.Value)
}

// CheckBounded returns an *UnboundedError if the genes show a weight running off.
func (s Space) CheckBounded(names []string, genes []float64) error {
	for i, weight := range s.Weights(genes) {
		a := s[i]
		if !a.room.isClosed() && math.Abs(weight-a.nearest(a.origin)) > farthest*a.step {
			return &UnboundedError{Name: names[i], Value: weight}
		}
	}
	return nil
}
