// Package run keeps a tuning run in its folder: it saves it, resumes it, and
// drives it until a limit is reached.
package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stackwright/internal/run/workdir"
	"stackwright/internal/train"
	"stackwright/internal/words"
	"stackwright/weights"
)

// The files of a run folder, beside weights.RunFile.
const (
	checkpointFile = "checkpoint"
	previousFile   = "checkpoint.previous"
	historyFile    = "history.csv"
	lockFile       = "lock"
	// damagedSuffix ends the name of a bad file that was set aside.
	damagedSuffix = ".damaged"
	// SettingsFile is the name of the file that repeats a run.
	SettingsFile = "settings.toml"
	// ReportFile is the name of a run's report.
	ReportFile = "report.html"
)

// Run is a run folder and its state.
type Run struct {
	// Warn is told of trouble that does not end the run. It may be nil.
	Warn func(string)
	// Fallback, if not empty, says why the earlier checkpoint was used.
	Fallback string
	// KeptTest says that new limits had no room for another generation or a larger test, so the old test stands.
	KeptTest bool

	checkpoint
	folder   *workdir.Dir
	created  bool            // this process began the run
	unsaved  map[string]bool // files whose last save failed
	autosave autosave

	archived    place // where the history's older rows are whole
	historyCopy historyCopy
	setBacks    int // how often this process has undone rows of the history
}

func makeFolder(dir string, now time.Time) (*workdir.Dir, error) {
	if dir == "" {
		return workdir.MakeNew(filepath.Join("results", now.Format("run-20060102-150405")))
	}
	return workdir.Make(dir)
}

// Create starts a run in a folder that is new or empty. If dir is "", that is a new one under results/.
func Create(dir string, t train.Trainer, limits Limits) (*Run, error) {
	folder, err := makeFolder(dir, time.Now())
	if err != nil {
		return nil, fmt.Errorf("cannot make the run folder (name another with --out): %w", err)
	}
	r := newRun(folder)
	// It is checked again once no other process can be starting here.
	for _, step := range []func() error{r.checkEmpty, r.acquire, r.checkEmpty} {
		if err := step(); err != nil {
			folder.Discard()
			return nil, err
		}
	}
	r.checkpoint = checkpoint{Trainer: t, Limits: limits}
	r.Rows.Minimized = t.About().Game.Minimize
	r.created = true
	if err := r.save(); err != nil {
		r.Discard()
		return nil, err
	}
	return r, nil
}

func newRun(folder *workdir.Dir) *Run {
	return &Run{folder: folder, unsaved: map[string]bool{}, autosave: newAutosave(), archived: inArchive}
}

// Open takes a run's folder for this process alone, and loads the run.
func Open(dir string) (*Run, error) {
	if !Exists(dir) {
		return nil, noRun(dir)
	}
	return open(dir, (*Run).acquire, (*Run).load, (*Run).mendArchive)
}

// CreateOrOpen starts a run, unless the folder has one of the same settings. That it opens, with its own limits.
func CreateOrOpen(dir string, t train.Trainer, limits Limits) (*Run, error) {
	if !Exists(dir) {
		return Create(dir, t, limits)
	}
	checkSettings := func(r *Run) error { return r.CheckSettings(t) }
	return open(dir, (*Run).acquire, (*Run).load, checkSettings, (*Run).mendArchive)
}

// Read loads a run to look at, without disturbing a process that is working on it.
func Read(dir string) (*Run, error) {
	if !Exists(dir) {
		return nil, noRun(dir)
	}
	return open(dir, (*Run).load)
}

// open opens a folder, and takes the steps in turn until one fails.
func open(dir string, steps ...func(*Run) error) (*Run, error) {
	folder, err := workdir.Open(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot open the run folder: %w", err)
	}
	r := newRun(folder)
	for _, step := range steps {
		if err := step(r); err != nil {
			r.Close()
			return nil, err
		}
	}
	return r, nil
}

func noRun(dir string) error { return fmt.Errorf("%s holds no run: it has no checkpoint", dir) }

func (r *Run) checkEmpty() error {
	empty, err := r.folder.IsEmpty(lockFile)
	dir := r.Dir()
	switch {
	case empty:
		return err
	case Exists(dir):
		return fmt.Errorf("%s already holds a run, and a run is never overwritten: "+
			"choose another --out, or go on with: evolve resume %s", dir, words.Argument(dir))
	}
	return fmt.Errorf("%s is not empty, and nothing is ever overwritten: choose another --out", dir)
}

func holds(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// Exists reports whether a folder holds a run.
func Exists(dir string) bool { return holds(dir, checkpointFile) || holds(dir, previousFile) }

// Begun reports whether a folder holds anything that would keep a run from starting there.
func Begun(dir string) bool {
	folder, err := workdir.Open(dir)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	defer folder.Close()
	empty, _ := folder.IsEmpty(lockFile) // starting a run reports the error
	return !empty
}

// Owns reports whether a folder is a run's, and the name, in lower case, is that of one of its files.
func Owns(dir, name string) bool {
	archived := holds(dir, historyFile) && holds(dir, SettingsFile) // kept without its checkpoints
	if !Exists(dir) && !archived {
		return false
	}
	others := []string{weights.RunFile, historyFile, SettingsFile, ReportFile, lockFile}
	return strings.HasPrefix(name, checkpointFile) || slices.Contains(others, name)
}

// Dir returns the folder's path, which follows it if it is renamed.
func (r *Run) Dir() string { return r.folder.Where() }

// Deleted reports whether the folder is gone, with the run's files.
func (r *Run) Deleted() bool {
	_, err := r.folder.Stat(lockFile)
	return err != nil && r.Astray()
}

// CanResume reports whether the folder holds a checkpoint that loads.
func (r *Run) CanResume() bool { return newRun(r.folder).load() == nil }

// Astray reports whether the folder was deleted, or moved to where Dir cannot follow it.
func (r *Run) Astray() bool { return r.folder.Path() == "" }

// Path returns the path of one of the run's files, to show to the user.
func (r *Run) Path(name string) string { return filepath.Join(r.Dir(), name) }

func (r *Run) acquire() error { return r.folder.Lock(lockFile) }

// Close releases the folder. So does the end of the process, however it ends.
func (r *Run) Close() { r.folder.Close() }

// Discard removes a run that this process began and that has no generation, so
// that a refused command can be mended and given again. It reports whether it did.
func (r *Run) Discard() bool {
	if !r.created || r.Generation() > 0 {
		return false
	}
	r.folder.Discard(checkpointFile, previousFile, historyFile, SettingsFile, weights.RunFile)
	return true
}

// Generation returns how many generations are complete.
func (r *Run) Generation() int { return r.Trainer.Progress().Generation }
