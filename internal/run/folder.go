// Package run keeps a tuning run in its folder: it saves it, resumes it, and
// drives it until a limit is reached.
package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"stackwright/internal/files"
	"stackwright/internal/tune"
	"stackwright/internal/words"
	"stackwright/weights"
)

// The files of a run folder, beside weights.RunFile.
const (
	checkpointFile = "checkpoint"
	previousFile   = "checkpoint.previous"
	damagedFile    = "checkpoint.damaged"
	historyFile    = "history.csv"
	settingsFile   = "settings.toml"
	lockFile       = "lock"
	ignoreFile     = ".gitignore"
	// ReportFile is the name of a run's report.
	ReportFile = "report.html"
)

// Run is a run folder and its state.
type Run struct {
	Dir string
	// Fallback, if not empty, says why the earlier checkpoint was used.
	Fallback string

	checkpoint
	lock *flock.Flock
}

// NewDir makes a new, empty folder under results/, which git ignores.
func NewDir(now time.Time) (string, error) {
	const parent = "results"
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return "", err
	}
	name := filepath.Join(parent, now.Format("run-20060102-150405"))
	for dir, n := name, 2; ; dir, n = fmt.Sprint(name, "-", n), n+1 {
		switch err := os.Mkdir(dir, 0o755); {
		case err == nil:
			return dir, os.WriteFile(filepath.Join(dir, ignoreFile), []byte("*\n"), 0o644)
		case !errors.Is(err, fs.ErrExist):
			return "", err
		}
	}
}

// Create starts a run in a folder that is new or empty.
func Create(dir string, state tune.State, limits Limits) (*Run, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("cannot make the run folder: %w", err)
	}
	if err := checkEmpty(dir); err != nil {
		return nil, err
	}
	r := &Run{Dir: dir, checkpoint: checkpoint{State: state, Limits: limits, history: newHistory(&state.Settings)}}
	if err := r.acquire(); err != nil {
		return nil, err
	}
	err := checkEmpty(dir) // again, now that no other process can be starting here
	if err == nil {
		err = r.save()
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func checkEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		// A start that was killed before its first checkpoint leaves these.
		if e.Name() == lockFile || e.Name() == ignoreFile || e.Name() == checkpointFile+files.TempSuffix {
			continue
		}
		if Holds(dir) {
			return fmt.Errorf("%s already holds a run, and a run is never overwritten: choose another --out, or go on with: evolve resume %s",
				dir, words.Argument(dir))
		}
		return fmt.Errorf("%s is not empty, and nothing is ever overwritten: choose another --out", dir)
	}
	return err
}

// Holds reports whether a folder holds a run.
func Holds(dir string) bool {
	for _, name := range []string{checkpointFile, previousFile} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return true
		}
	}
	return false
}

// Owns reports whether a path is one of the files that a run depends on.
func Owns(path string) bool {
	name := filepath.Base(path)
	return Holds(filepath.Dir(path)) &&
		(strings.HasPrefix(name, checkpointFile) || name == weights.RunFile || name == historyFile || name == settingsFile)
}

// Open takes a run's folder for this process alone, and loads the run.
func Open(dir string) (*Run, error) {
	r := &Run{Dir: dir}
	if !Holds(dir) {
		return nil, r.load()
	}
	if err := r.acquire(); err != nil {
		return nil, err
	}
	if err := r.load(); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Run) path(name string) string { return filepath.Join(r.Dir, name) }

func (r *Run) acquire() error {
	r.lock = flock.New(r.path(lockFile), flock.SetPermissions(0o644))
	switch got, err := r.lock.TryLock(); {
	case err != nil:
		return fmt.Errorf("cannot lock the run folder: %w", err)
	case !got:
		return fmt.Errorf("%s is locked: another evolve process is using it", r.Dir)
	}
	return nil
}

// Close releases the folder. So does the end of the process, however it ends.
func (r *Run) Close() { _ = r.lock.Close() }

func (r *Run) load() error {
	read := func(name string) error {
		data, err := os.ReadFile(r.path(name))
		if errors.Is(err, fs.ErrNotExist) {
			return fs.ErrNotExist
		}
		if err == nil {
			r.checkpoint, err = decodeCheckpoint(data)
		}
		return err
	}
	latest := read(checkpointFile)
	switch {
	case latest == nil:
		return nil
	case errors.Is(latest, errNewer):
		return fmt.Errorf("cannot use %s: %w", r.path(checkpointFile), latest)
	case !Holds(r.Dir):
		return fmt.Errorf("%s holds no run: it has no checkpoint", r.Dir)
	}
	if earlier := read(previousFile); earlier != nil {
		return fmt.Errorf("cannot use %s (%w) nor %s (%w); nothing was changed. To start anew from its champion: evolve --from %s",
			r.path(checkpointFile), latest, previousFile, earlier, words.Argument(r.Dir))
	}
	r.Fallback = fmt.Sprintf("cannot use %s (%v): falling back to the earlier checkpoint, of generation %d",
		r.path(checkpointFile), latest, r.State.Generation)
	return nil
}

// Settings returns what the run's path depends on.
func (r *Run) Settings() tune.Settings { return r.State.Settings }

// SetLimits replaces all the limits, and reports whether there is work to do.
// Zero limits keep the old ones.
func (r *Run) SetLimits(l Limits) bool {
	if l == (Limits{}) || r.Stopped != "" && l.reached(&r.State, 0) != "" {
		return r.Stopped == ""
	}
	r.Changed = r.Changed || !l.same(r.Limits) || l.Time > 0
	r.Limits, r.Elapsed, r.Stopped = l, 0, ""
	return true
}

// save writes the checkpoint, and then the files that derive from it.
func (r *Run) save() error {
	if err := r.saveCheckpoint(); err != nil {
		return err
	}
	if err := files.Write(r.path(historyFile), r.history); err != nil {
		return err
	}
	if err := r.saveSettings(); err != nil {
		return err
	}
	return r.saveBest(r.State.Best())
}

func (r *Run) saveCheckpoint() error {
	data, err := r.encode()
	if err != nil {
		return err
	}
	// A bad checkpoint must not push out the good earlier one.
	replaced := previousFile
	if r.Fallback != "" {
		replaced = damagedFile
	}
	if err := files.WriteKeeping(r.path(checkpointFile), data, r.path(replaced)); err != nil {
		return err
	}
	r.Fallback = ""
	files.SyncDir(r.Dir)
	return nil
}

func (r *Run) saveBest(p *weights.Policy) error {
	if p == nil {
		return nil
	}
	data, err := p.Export(weights.JSON)
	if err != nil {
		return err
	}
	return r.writeIfChanged(weights.RunFile, data)
}

// SettingsFile returns the text of the file that repeats the run.
func (r *Run) SettingsFile() ([]byte, error) { return settingsTOML(r.Settings(), r.repeatLimits()) }

func (r *Run) saveSettings() error {
	data, err := r.SettingsFile()
	if err != nil {
		return err
	}
	return r.writeIfChanged(settingsFile, data)
}

func (r *Run) writeIfChanged(name string, data []byte) error {
	if old, err := os.ReadFile(r.path(name)); err == nil && string(old) == string(data) {
		return nil
	}
	return files.Write(r.path(name), data)
}

// repeatLimits returns the limits under which a new run would end as this one
// does. The clock does not repeat, so a finished run gives its generations.
func (r *Run) repeatLimits() Limits {
	if r.Stopped != "" && (r.Changed || r.Limits.Time > 0) {
		return Limits{Generations: r.State.Generation}
	}
	return r.Limits
}
