package weights

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	plainNumber = regexp.MustCompile(`^[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?$`)
	grouped     = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	notFinite   = regexp.MustCompile(`(?i)^[-+]?\.?(nan|inf|infinity)$`)

	errNotNumber = errors.New("not a number")
)

// plainText replaces the signs, quotes and spaces that word processors and spreadsheets put in.
var plainText = strings.NewReplacer(
	"\u2212", "-", "\u2013", "-", "\u2010", "-", "\u2011", "-", "\uff0d", "-",
	"\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u3000", " ", "\u200b", "", "\u200e", "", "\ufeff", "",
	"\u201c", `"`, "\u201d", `"`, "\u201e", `"`, "\u2018", "'", "\u2019", "'",
)

// bare strips what may surround a number: a float's suffix in C, a spreadsheet's text mark.
func bare(text string) string {
	text = strings.TrimPrefix(strings.TrimSpace(plainText.Replace(text)), "'")
	if cut := strings.TrimRight(text, "fF"); len(cut) == len(text)-1 && plainNumber.MatchString(cut) {
		return cut
	}
	return text
}

// parseNumber reads a number with a decimal point or comma. It may be NaN or infinite.
func parseNumber(text string) (float64, error) {
	if len(text) > 400 {
		return 0, errNotNumber
	}
	text = bare(text)
	if notFinite.MatchString(text) {
		text = strings.Replace(strings.Replace(strings.ToLower(text), "-nan", "nan", 1), ".", "", 1)
	} else if !plainNumber.MatchString(text) {
		return 0, errNotNumber
	}
	x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil && !math.IsInf(x, 0) {
		return 0, errNotNumber
	}
	return x, nil
}

func isNumber(text string) bool {
	_, err := parseNumber(text)
	return err == nil
}

// checkDecimalMarks refuses numbers whose comma or point may group thousands.
func checkDecimalMarks(values []*node) error {
	var comma, point *node
	sure := false // some comma can only be a decimal one
	for _, n := range values {
		switch text := bare(n.text); {
		case strings.Contains(text, ","):
			comma, sure = n, sure || !grouped.MatchString(text)
		case strings.Contains(text, "."):
			point = n
		}
	}
	switch {
	case comma != nil && point != nil:
		return fmt.Errorf("%q on line %d and %q on line %d are ambiguous together: use one decimal mark, and no thousands separator",
			comma.text, comma.line, point.text, point.line)
	case comma != nil && !sure:
		return fmt.Errorf("line %d: %q is ambiguous: write it with a decimal point, and no thousands separator", comma.line, comma.text)
	}
	return nil
}
