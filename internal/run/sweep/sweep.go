// Package sweep keeps the folder of a sweep: a run for each combination of some flags' values, and each seed.
package sweep

import (
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"stackwright/internal/run"
	"stackwright/internal/words"
)

// MaxRuns is the most runs in a sweep.
const MaxRuns = 1000

// Axis is a flag, and the values that it takes. In place of a flag it may have a feature; see features.go.
type Axis struct {
	Flag   string   `json:"flag"`
	Values []string `json:"values"`
}

// ParseAxis reads flag=a,b. A value with a comma is in double quotes, as in a CSV file.
func ParseAxis(text string) (Axis, error) {
	flag, list, _ := strings.Cut(text, "=")
	in := csv.NewReader(strings.NewReader(list))
	in.TrimLeadingSpace = true
	rows, err := in.ReadAll()
	if err != nil || len(rows) != 1 || slices.Contains(rows[0], "") {
		return Axis{}, fmt.Errorf("--vary takes a flag and its values, as in algo=ga,cmaes, not %.60q", text)
	}
	// It may be spelt as a flag, --max-pieces, or as a key, max_pieces.
	a := Axis{Flag: strings.TrimLeft(strings.TrimSpace(flag), "-"), Values: rows[0]}
	if !strings.HasPrefix(a.Flag, featurePrefix) {
		a.Flag = strings.ReplaceAll(a.Flag, "_", "-")
	}
	for i, value := range a.Values {
		if slices.Contains(a.Values[:i], value) {
			return a, fmt.Errorf("--vary gives %.40s the value %.60q twice", a.Flag, value)
		}
	}
	return a, nil
}

// Plan is the runs of a sweep.
type Plan struct {
	Format    int    `json:"format"`
	Axes      []Axis `json:"vary"`
	FirstSeed uint64 `json:"first_seed"`
	Seeds     int    `json:"seeds"`
	// Defaults numbers the defaults that its runs have. An old plan has 0; see KeepDefaults.
	Defaults int `json:"defaults,omitempty"`
	// Limits are those of each setting's runs, by its Label.
	Limits map[string]run.Limits `json:"limits,omitempty"`
}

// Check returns an error unless the plan has a sane number of runs.
func (p *Plan) Check() error {
	runs := p.Seeds
	for i, a := range p.Axes {
		if slices.ContainsFunc(p.Axes[:i], func(other Axis) bool { return other.Flag == a.Flag }) {
			return fmt.Errorf("--vary names %.40s twice", a.Flag)
		}
		runs = min(runs, MaxRuns+1) * len(a.Values) // the cap keeps the product from overflowing
	}
	if runs < 1 || runs > MaxRuns {
		return fmt.Errorf("a sweep has 1 to %d runs: its seeds times the values of each --vary", MaxRuns)
	}
	return nil
}

// Setting is a value for each of a plan's axes. It has "" for an option that its optimiser lacks.
type Setting []string

// Settings returns every combination, but for those that differ only in an option that their optimiser lacks.
func (p *Plan) Settings() (distinct []Setting) {
	seen := map[string]bool{}
	for _, s := range p.combinations() {
		p.clearUnusedOptions(s)
		if key := fmt.Sprintf("%q", s); !seen[key] {
			seen[key] = true
			distinct = append(distinct, s)
		}
	}
	return distinct
}

// combinations returns every one of the axes' values. The last axis changes fastest.
func (p *Plan) combinations() []Setting {
	list := []Setting{{}}
	for _, a := range p.Axes {
		var longer []Setting
		for _, s := range list {
			for _, value := range a.Values {
				longer = append(longer, append(slices.Clone(s), value))
			}
		}
		list = longer
	}
	return list
}

// Label describes a setting, as in "algo=ga, population=40".
func (p *Plan) Label(s Setting) string {
	if len(s) == 0 {
		return "the one setting"
	}
	var pairs []string
	for flag, value := range p.valuesOf(s) {
		pairs = append(pairs, flag+"="+value)
	}
	return words.Plain(strings.Join(pairs, ", "))
}

// valuesOf yields each flag that a setting has a value for, with that value.
func (p *Plan) valuesOf(s Setting) iter.Seq2[string, string] {
	return func(yield func(flag, value string) bool) {
		for i, value := range s {
			if value != "" && !yield(p.Axes[i].Flag, value) {
				return
			}
		}
	}
}

// Run is one of a sweep's.
type Run struct {
	Setting int // among Settings
	Seed    uint64
	Folder  string // in the sweep's
}

// Runs returns the runs, a seed at a time, so that a sweep that is cut short has as many of each setting.
func (p *Plan) Runs() []Run {
	var runs []Run
	settings := p.Settings()
	for i := range uint64(p.Seeds) {
		seed := p.FirstSeed + i
		for index, setting := range settings {
			folder := fmt.Sprint(p.folderPrefix(setting), "seed-", seed)
			runs = append(runs, Run{Setting: index, Seed: seed, Folder: folder})
		}
	}
	return runs
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9.+_-]+`)

// folderPrefix begins the names of a setting's folders, as in "algo-ga_population-40_".
func (p *Plan) folderPrefix(s Setting) string {
	const longest = 80
	name := ""
	for flag, value := range p.valuesOf(s) {
		name += flag + "-" + value + "_"
	}
	safe := unsafeInName.ReplaceAllString(strings.ToLower(name), "-")
	if safe == name && len(name) <= longest {
		return name
	}
	// Values that differ only in what a file system drops are told apart by a hash.
	return fmt.Sprintf("%.*s%.3x_", longest, safe, sha256.Sum256([]byte(name)))
}
