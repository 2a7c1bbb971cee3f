package config

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// Commas group thousands only after a digit other than 0.
	thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+$`)
	// Some countries write a thousand as 1.000.
	thousandsByPoint = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)
	suffixes         = strings.NewReplacer("k", "e3", "K", "e3", "M", "e6", "G", "e9", "_", "", " ", "")
)

// Count is a whole number from least to most, such as 4,200 or 80M.
func Count[T int | int64](least, most T) Syntax[T] {
	parse := func(text string) (T, error) {
		x, err := parseCount(text)
		if err != nil {
			return 0, err
		}
		if x != math.Trunc(x) || x < float64(least) || x > float64(most) {
			return 0, fmt.Errorf("it must be a whole number from %d to %d", least, most)
		}
		return T(x), nil
	}
	return Syntax[T]{Kind: "N", parse: parse, format: asItIs[T]}
}

// parseCount reads a number that should be whole, so that the comma of 4,200 can only group thousands.
func parseCount(text string) (float64, error) {
	text = strings.TrimSpace(text)
	if thousandsByPoint.MatchString(text) {
		return 0, errors.New("it is ambiguous: write a whole number without a point")
	}
	if thousands.MatchString(text) {
		text = strings.ReplaceAll(text, ",", "")
	}
	return parseAmount(text)
}

// amount is a finite number such as 0.125, 4200, 80M, 1.5G or 1e9.
func amount() Syntax[float64] {
	return Syntax[float64]{Kind: "X", parse: parseAmount, format: asItIs[float64]}
}

// chance is a number from 0 to 1.
func chance() Syntax[float64] {
	parse := func(text string) (float64, error) {
		p, err := parseAmount(text)
		if err != nil || p < 0 || p > 1 {
			return 0, errors.New("want a chance from 0 to 1, such as 0.25")
		}
		return p, nil
	}
	return Syntax[float64]{Kind: "P", parse: parse, format: asItIs[float64]}
}

// parseAmount refuses a single comma, since 1,500 may be one and a half.
func parseAmount(text string) (float64, error) {
	text = strings.TrimSpace(text)
	if thousands.MatchString(text) && strings.Count(text, ",") > 1 {
		text = strings.ReplaceAll(text, ",", "")
	}
	if strings.Contains(text, ",") {
		return 0, errors.New("want a number without a comma, with a point as the decimal mark")
	}
	x, err := strconv.ParseFloat(suffixes.Replace(text), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, errors.New("want a number, such as 4000, 80M or 1e9")
	}
	return x, nil
}

// Duration is a positive time such as 90s, 8h or 2d.
func Duration() Syntax[time.Duration] {
	format := func(d time.Duration) any { return d.String() }
	return Syntax[time.Duration]{Kind: "TIME", parse: parseDuration, format: format}
}

func parseDuration(text string) (time.Duration, error) {
	text = strings.TrimSpace(text)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		days, _ := strconv.ParseFloat(number, 64) // 0 if it is no number, which is refused below
		text = fmt.Sprintf("%fh", 24*days)
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, errors.New("want a positive time with its unit, such as 90s, 10m, 8h or 2d")
	}
	return d, nil
}

// Seed is any 64-bit number. Unlike pflag's integers, 010 is ten.
func Seed() Syntax[uint64] {
	parse := func(text string) (uint64, error) {
		seed, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64)
		if err != nil {
			return 0, fmt.Errorf("seed must be a whole number from 0 to %d", uint64(math.MaxUint64))
		}
		return seed, nil
	}
	format := func(seed uint64) any {
		if seed > math.MaxInt64 { // beyond TOML's integers
			return strconv.FormatUint(seed, 10)
		}
		return seed
	}
	return Syntax[uint64]{Kind: "N", parse: parse, format: format}
}
