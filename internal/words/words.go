// Package words formats figures and names for people.
package words

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"stackwright/board"
	"stackwright/weights"
)

// Int writes a whole number with commas between the thousands.
func Int[T int | int64](n T) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Figure writes a measured value to about four digits.
func Figure(x float64) string {
	switch size := math.Abs(x); {
	case math.IsInf(x, 0):
		return "unknown"
	case size >= 1e10:
		return strings.Replace(strconv.FormatFloat(x, 'e', 2, 64), "e+", "e", 1)
	case size >= 1e9:
		return Int(int64(math.Round(x/1e6))) + " M"
	case size >= 1e6:
		return strconv.FormatFloat(x/1e6, 'g', 4, 64) + " M"
	case size >= 1000:
		return Int(int64(math.Round(x)))
	case size >= 10 || size < 1:
		return strconv.FormatFloat(x, 'g', 4, 64)
	}
	return strconv.FormatFloat(x, 'g', 5, 64)
}

// Error writes a standard error, to fewer digits than a figure.
func Error(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 1, 64), 64) // it was just formatted
	return Figure(rounded)
}

// Score describes a score under its rules: the figure, its standard error, and how it was got.
func Score(rules board.Rules, s *weights.Score) string {
	text := fmt.Sprintf("%s ± %s %s", Figure(s.Mean), Error(s.Stderr), rules.Unit())
	switch {
	case s.Proved:
		return fmt.Sprintf("%s %s, at most %d (proved)", Figure(s.Mean), rules.Unit(), s.Worst)
	case s.Floor:
		return fmt.Sprintf("over %s %s (a rough estimate: splitting met no death)", Figure(s.Mean), rules.Unit())
	case s.Estimate:
		return text + " (estimate, by splitting)"
	case s.Games == 1:
		text = fmt.Sprintf("%s %s (1 game, so no error can be given", Figure(s.Mean), rules.Unit())
	default:
		text += fmt.Sprintf(" (%s games", Int(s.Games))
	}
	switch {
	case rules.Objective == board.Judge:
		text += fmt.Sprintf("; %s lost; the longest took %d pieces", Int(s.Lost), s.Worst)
	case rules.Objective == board.Score:
		text += fmt.Sprintf("; %s ended early", Int(s.Games-s.Capped))
	case s.Capped > 0:
		text += fmt.Sprintf("; %s hit the cap of %s pieces, so uncapped games would score more", Int(s.Capped), Int(rules.Cap()))
	}
	return text + ")"
}

// Plain returns a user's text as it is, or quoted if it could act on a terminal.
func Plain(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
		return strconv.Quote(text)
	}
	return text
}

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Argument quotes a path for a shell, if it needs that.
func Argument(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if shellSafe.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
