package words

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"
)

// Int writes a whole number with commas between the thousands.
func Int[T int | int64](n T) string { return humanize.Comma(int64(n)) }

// Scale is the power of ten that figures are written in. Figures that stand
// together share one, so that they compare at a glance.
type Scale struct {
	unit   float64
	suffix string
	digits int // significant ones
}

// ScaleOf returns the scale that suits a figure.
func ScaleOf(x float64) Scale {
	size := math.Abs(x)
	switch {
	case size >= 1e10 && !math.IsInf(size, 0):
		exponent := int(math.Floor(math.Log10(size)))
		return Scale{unit: math.Pow10(exponent), suffix: fmt.Sprint("e", exponent), digits: 3}
	case size >= 1e6:
		return Scale{unit: 1e6, suffix: " M", digits: 4}
	case size >= 1 && size < 10: // the means of the judge's game, which differ in their late digits
		return Scale{unit: 1, digits: 5}
	}
	return Scale{unit: 1, digits: 4}
}

// Figure writes a measured value to about four digits, or as a whole number if that has more.
func (s Scale) Figure(x float64) string {
	if math.Abs(x/s.unit) >= 1000 {
		return s.write(math.Round(x / s.unit))
	}
	return s.write(significant(x/s.unit, s.digits))
}

// Uncertainty writes a standard error, to two digits.
func (s Scale) Uncertainty(x float64) string { return s.write(significant(x/s.unit, 2)) }

func (s Scale) write(x float64) string {
	if math.IsInf(x, 0) {
		return "unknown"
	}
	if x == 0 { // which is the same on every scale, and has no sign
		return "0"
	}
	return humanize.Commaf(x) + s.suffix
}

// significant rounds x to so many significant digits.
func significant(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it was just formatted
	return rounded
}

// Figure writes a measured value that stands alone.
func Figure(x float64) string { return ScaleOf(x).Figure(x) }

// PlusMinus writes a mean and its standard error, on one scale.
func PlusMinus(mean, stderr float64) string {
	scale := ScaleOf(mean)
	return scale.Figure(mean) + " ± " + scale.Uncertainty(stderr)
}

// Rate writes how many pieces or games come in a second.
func Rate(perSecond float64, what string) string {
	if what == "pieces" && perSecond < 1e5 { // one decimal place would show nothing
		return fmt.Sprintf("%.3f M pieces/s", perSecond/1e6)
	}
	if what == "pieces" {
		return fmt.Sprintf("%.1f M pieces/s", perSecond/1e6)
	}
	return humanize.Commaf(significant(perSecond, 3)) + " " + what + "/s"
}
