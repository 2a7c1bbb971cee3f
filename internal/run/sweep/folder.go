package sweep

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"stackwright/internal/run"
	"stackwright/internal/run/workdir"
	"stackwright/internal/textfile"
	"stackwright/internal/words"
)

// The files of a sweep's folder, beside its runs and run.ReportFile.
const (
	planFile    = "sweep.json"
	lockFile    = "sweep.lock"
	SummaryFile = "summary.csv"
	TableFile   = "table.csv"
	CurvesFile  = "curves.csv"
)

const format = 1

// Exists reports whether a folder holds a sweep.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, planFile))
	return err == nil
}

// Owns reports whether a sweep needs that name, in lower case, in that folder.
func Owns(dir, name string) bool {
	if !Exists(dir) {
		return name == planFile && run.Exists(dir) // it would make the run's folder pass for a sweep's
	}
	if slices.Contains([]string{planFile, lockFile, SummaryFile, TableFile, CurvesFile, run.ReportFile}, name) {
		return true
	}
	plan, err := Read(dir)
	return err == nil && slices.ContainsFunc(plan.Runs(), func(r Run) bool { return r.Folder == name })
}

// Read returns the plan of the sweep in a folder.
func Read(dir string) (Plan, error) {
	path := filepath.Join(dir, planFile)
	text, err := textfile.ReadText(path)
	if err != nil {
		return Plan{}, err
	}
	plan, err := decodePlan(text)
	if err != nil {
		return Plan{}, fmt.Errorf("cannot use %s: %w", words.Plain(path), err)
	}
	return plan, nil
}

func decodePlan(text string) (Plan, error) {
	var p Plan
	if err := json.Unmarshal([]byte(text), &p); err != nil {
		return p, err
	}
	if p.Format != format {
		return p, fmt.Errorf("it has format %d, and this release reads format %d", p.Format, format)
	}
	return p, p.Check()
}

// Folder is a sweep's folder, which this process alone may write until it is closed.
type Folder struct {
	*workdir.Dir
	plan  *Plan
	isNew bool // it held no sweep before
}

// Take takes a folder that is new, empty, or holds a sweep whose every run is in this plan.
func (p *Plan) Take(dir string) (*Folder, error) {
	made, err := workdir.Make(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot make the sweep's folder: %w", err)
	}
	f := &Folder{Dir: made, plan: p}
	lock := func() error { return f.Lock(lockFile) }
	// It is checked again once no other process can be starting here.
	for _, step := range []func() error{f.check, lock, f.check} {
		if err := step(); err != nil {
			f.Discard()
			return nil, err
		}
	}
	f.isNew = !Exists(dir)
	return f, nil
}

func (f *Folder) check() error {
	dir := f.Name()
	if !Exists(dir) {
		empty, err := f.IsEmpty(lockFile)
		if !empty {
			return fmt.Errorf("%s is not empty, and nothing is ever overwritten: choose another --out",
				words.Plain(dir))
		}
		return err
	}
	old, err := Read(dir)
	if err != nil {
		return err
	}
	if lost := f.plan.leavesOut(&old, dir); lost != "" {
		return fmt.Errorf("%s holds another sweep, %s: give its command again, or choose another --out",
			words.Plain(dir), lost)
	}
	return nil
}

// leavesOut describes what the plan lacks of the old one in that folder, or returns "".
func (p *Plan) leavesOut(old *Plan, dir string) string {
	settings := old.Settings()
	switch {
	case !slices.EqualFunc(old.Axes, p.Axes, func(a, b Axis) bool { return a.Flag == b.Flag }):
		return "over other flags, such as " + old.Label(settings[0])
	case old.FirstSeed != p.FirstSeed:
		return fmt.Sprint("with --seed ", old.FirstSeed)
	case old.Seeds > p.Seeds:
		return fmt.Sprint("with --seeds ", old.Seeds)
	}
	for _, planned := range old.Runs() {
		for i, value := range settings[planned.Setting] {
			axis := p.Axes[i]
			if value == "" || slices.Contains(axis.Values, value) {
				continue
			}
			// A limit that was too small for a run to begin has to go, or the sweep could never end.
			isLimit := axis.Flag == "budget" || axis.Flag == "time"
			if !isLimit || run.Begun(filepath.Join(dir, planned.Folder)) {
				return "which also has " + words.Plain(axis.Flag+"="+value)
			}
		}
	}
	return ""
}

// SavePlan writes the plan.
func (f *Folder) SavePlan() error {
	f.plan.Format = format
	data, err := json.MarshalIndent(f.plan, "", "  ")
	if err != nil {
		return err
	}
	err = f.Write(planFile, append(data, '\n'))
	f.Sync()
	return err
}

// HasPlan reports whether the plan is there, wherever the folder is now.
func (f *Folder) HasPlan() bool {
	_, err := f.Stat(planFile)
	return err == nil
}

// DiscardIfUnused removes a sweep that this process began and that has no run, so that
// a refused command can be mended and given again. It reports whether it did.
func (f *Folder) DiscardIfUnused() bool {
	begun := func(r Run) bool {
		_, err := f.Lstat(r.Folder)
		return err == nil
	}
	if !f.isNew || slices.ContainsFunc(f.plan.Runs(), begun) {
		return false
	}
	f.Discard(planFile, SummaryFile, TableFile, CurvesFile, run.ReportFile)
	return true
}
