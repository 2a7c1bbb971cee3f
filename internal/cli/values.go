package cli

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// value is a flag with its own parser.
type value struct {
	kind, text string
	parse      func(string) error
}

func (v *value) String() string { return v.text }
func (v *value) Type() string   { return v.kind }

func (v *value) Set(text string) error {
	v.text = text
	return v.parse(strings.TrimSpace(text))
}

var (
	thousands = regexp.MustCompile(`^\d{1,3}(,\d{3})+$`)
	suffixes  = strings.NewReplacer("k", "e3", "K", "e3", "M", "e6", "G", "e9", "_", "", " ", "")
)

// parseAmount reads a finite number such as 4200, 4,200, 80M, 1.5G or 1e9.
func parseAmount(text string) (float64, error) {
	if thousands.MatchString(text) {
		text = strings.ReplaceAll(text, ",", "")
	}
	x, err := strconv.ParseFloat(suffixes.Replace(text), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, errors.New("want a number, such as 4000, 80M or 1e9")
	}
	return x, nil
}

// Count adds a flag for a whole number from least to most. The target's value is the default.
func Count[T int | int64](flags *pflag.FlagSet, target *T, name string, least, most T, usage string) {
	flags.Var(&value{kind: "N", text: fmt.Sprint(*target), parse: func(text string) error {
		x, err := parseAmount(text)
		if err == nil && (x != math.Trunc(x) || x < float64(least) || x > float64(most)) {
			err = fmt.Errorf("%s must be a whole number from %d to %d", name, least, most)
		}
		*target = T(x)
		return err
	}}, name, usage)
}

// Amount adds a flag for a number, which is nil unless it is given.
func Amount(flags *pflag.FlagSet, target **float64, name, usage string) {
	flags.Var(&value{kind: "X", parse: func(text string) error {
		x, err := parseAmount(text)
		*target = &x
		return err
	}}, name, usage)
}

// Seed adds the --seed flag. Unlike pflag's integers, 010 is ten.
func Seed(flags *pflag.FlagSet, target *uint64) {
	*target = 1
	flags.Var(&value{kind: "N", text: "1", parse: func(text string) (err error) {
		if *target, err = strconv.ParseUint(text, 10, 64); err != nil {
			return fmt.Errorf("seed must be a whole number from 0 to %d", uint64(math.MaxUint64))
		}
		return nil
	}}, "seed", "seed of all random choices")
}

// Duration adds a flag for a positive time such as 90s, 8h or 2d. The target's value is the default.
func Duration(flags *pflag.FlagSet, target *time.Duration, name, usage string) {
	v := &value{kind: "TIME", parse: func(text string) error {
		if days, found := strings.CutSuffix(text, "d"); found {
			n, _ := strconv.ParseFloat(days, 64) // 0 if it is no number, which is refused below
			text = fmt.Sprintf("%fh", 24*n)
		}
		d, err := time.ParseDuration(text)
		if err != nil || d <= 0 {
			return errors.New("want a positive time with its unit, such as 90s, 10m, 8h or 2d")
		}
		*target = d
		return nil
	}}
	if *target != 0 {
		v.text = target.String()
	}
	flags.Var(v, name, usage)
}
