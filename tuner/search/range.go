package search

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Interval is the least and the greatest value of a weight. An end of ±Open is no bound.
type Interval [2]float64

// Open stands for infinity, which JSON lacks.
const Open = math.MaxFloat64

// largest bounds the numbers that a user gives, so that no sum of squares overflows.
const largest = 1e30

// ParseNumber reads a fixed value, or the end of a range.
func ParseNumber(text string) (float64, error) {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !isWithinBounds(x) {
		return 0, fmt.Errorf("%.40q is not a number within ±%g", text, largest)
	}
	return x, nil
}

// isWithinBounds is false for NaN too.
func isWithinBounds(x float64) bool { return math.Abs(x) <= largest }

// String returns low:high, without an end that is open.
func (bounds Interval) String() string {
	var ends [2]string
	for i, end := range bounds {
		if math.Abs(end) != Open {
			ends[i] = strconv.FormatFloat(end, 'g', -1, 64)
		}
	}
	return ends[0] + ":" + ends[1]
}

// Middle returns the middle of the interval, or its one bound if it has only one.
func (bounds Interval) Middle() float64 {
	low, high := bounds[0], bounds[1]
	switch {
	case low == -Open && high < Open:
		return high
	case high == Open && low > -Open:
		return low
	}
	return low/2 + high/2 // halved first, so that the sum cannot overflow
}

// isClosed reports whether the interval has both bounds.
func (bounds Interval) isClosed() bool { return bounds[0] > -Open && bounds[1] < Open }

// unbounded is the interval of a weight that has no range.
var unbounded = Interval{-Open, Open}

// Scale says which values of an interval a weight can have, and how a search moves among them.
type Scale string

// The scales.
const (
	Linear  Scale = ""    // any value; a step adds to it
	Integer Scale = "int" // whole numbers alone
	Log     Scale = "log" // any value; a step multiplies it
)

// Range is all that --range says of a weight.
type Range struct {
	Bounds Interval
	Scale  Scale
}

// RangeSyntax is how a user writes a named Range.
const RangeSyntax = "name=low:high[:int|:log]"

// ParseRange reads low:high, which :int or :log may follow. Either end may be left out.
func ParseRange(text string) (Range, error) {
	r := Range{Bounds: unbounded}
	parts := strings.Split(text, ":")
	if len(parts) < 2 || len(parts) > 3 {
		return r, errors.New("want " + RangeSyntax)
	}
	if len(parts) == 3 {
		r.Scale = Scale(strings.ToLower(strings.TrimSpace(parts[2])))
		if r.Scale != Integer && r.Scale != Log {
			return r, fmt.Errorf("want %s: after the high end comes int or log, not %.40q", RangeSyntax, parts[2])
		}
	}
	var errs [2]error
	for i, end := range parts[:2] {
		if strings.TrimSpace(end) != "" {
			r.Bounds[i], errs[i] = ParseNumber(end)
		}
	}
	return r, errors.Join(errs[:]...)
}

// String returns what ParseRange reads.
func (r Range) String() string {
	if r.Scale == Linear {
		return r.Bounds.String()
	}
	return r.Bounds.String() + ":" + string(r.Scale)
}

// check returns an error unless a search can move in the range.
func (r Range) check() error {
	low, high := r.Bounds[0], r.Bounds[1]
	switch {
	case !(low < high): // which NaN fails too
		return errors.New("its low end must be under its high end. For one value, use --fix")
	case r.Scale != Linear && r.Scale != Integer && r.Scale != Log:
		return errors.New("its scale must be int or log")
	case r.Scale == Integer && !(isWhole(low) && isWhole(high)):
		return errors.New("the ends of an :int range must be whole numbers")
	case r.Scale == Log && !r.Bounds.isClosed():
		return errors.New("a :log range needs both of its ends")
	case r.Scale == Log && low <= 0 && high >= 0:
		return errors.New("the ends of a :log range must both be positive, or both negative, as in 1e-5:1:log")
	case r.Scale == Log && min(math.Abs(low), math.Abs(high)) < 1/largest:
		return fmt.Errorf("the ends of a :log range must be at least %g from 0", 1/largest)
	}
	return nil
}

func isWhole(x float64) bool { return x == math.Trunc(x) }
