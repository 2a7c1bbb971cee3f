package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"stackwright/internal/words"
	"stackwright/weights"
)

// ErrSweepSetBack stops a run of a sweep after it has set back other runs of that sweep, which must be played on.
var ErrSweepSetBack = errors.New("other runs of the sweep had used a faulty worker, and were set back")

// undoCaught removes all that the caught workers have touched. If it is cut short, it can be done again.
func (l *ledger) undoCaught() error {
	if !l.Unsettled {
		return nil
	}
	others, err := l.undoInSweep()
	if err != nil {
		return err
	}
	if err := l.settle(); err != nil {
		return err
	}
	if len(others) > 0 {
		return fmt.Errorf("%w: %s", ErrSweepSetBack, words.Plain(strings.Join(others, ", ")))
	}
	return nil
}

// settle sets the ledger's own run back if need be, and notes that nothing is left to undo.
func (l *ledger) settle() error {
	if generation, found := l.lastClean(l.Caught); found {
		if err := l.run.setBack(generation); err != nil {
			return err
		}
		if err := l.forgetFrom(generation); err != nil {
			return err
		}
	}
	l.Unsettled = false
	return l.save()
}

// setBack takes the run, and every file of its folder, back to a generation of which it has a snapshot.
func (r *Run) setBack(generation int) error {
	if err := r.loadSnapshot(generation); err != nil {
		return err
	}
	// The second save pushes the spoilt checkpoint out of previousFile.
	if err := r.saveCheckpoint(); err != nil {
		return err
	}
	// The save may not write these two anew: there is no champion yet at generation 0.
	for _, name := range []string{weights.RunFile, ReportFile} {
		if err := r.folder.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := r.save(); err != nil {
		return err
	}
	if r.Warn != nil {
		r.Warn(fmt.Sprintf("%s goes back to generation %d, the last that owes nothing to a faulty worker.",
			words.Plain(r.Dir()), generation))
	}
	return nil
}

// loadSnapshot makes the run what it was at a generation, but under today's limits.
func (r *Run) loadSnapshot(generation int) error {
	name := fmt.Sprintf(snapshotFile, generation)
	data, err := r.read(name)
	var earlier checkpoint
	if err == nil {
		earlier, err = decodeCheckpoint(data)
	}
	if err != nil {
		return fmt.Errorf("%s has used a faulty worker since generation %d, and that cannot be undone without %s: %w. "+
			"Its results cannot be trusted: restore that file, or begin the run anew",
			words.Plain(r.Dir()), generation, name, err)
	}
	earlier.Limits = r.Limits
	earlier.Changed = r.Changed
	// Lost time counts against --time, except in a sweep, whose runs are compared on equal terms.
	if !r.inSweep() {
		earlier.Elapsed = r.Elapsed
	}
	r.checkpoint = earlier
	r.historyCopy = historyCopy{} // it has rows that are now undone
	r.setBacks++
	return nil
}

// parent returns the folder that holds the run's.
func (r *Run) parent() string { return filepath.Join(r.Dir(), "..") }

// inSweep reports whether the run lies beside a sweep's plan.
// The package sweep imports this one, so it cannot be asked.
func (r *Run) inSweep() bool { return holds(r.parent(), "sweep.json") }

// undoInSweep sets back the other runs of the same sweep that trusted a caught worker, and returns their names.
func (l *ledger) undoInSweep() (names []string, err error) {
	if !l.run.inSweep() {
		return nil, nil
	}
	entries, err := os.ReadDir(l.run.parent())
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		dir := filepath.Join(l.run.parent(), entry.Name())
		if !holds(dir, ledgerFile) || l.run.isAt(dir) {
			continue
		}
		undone, err := l.undoIn(dir)
		if err != nil {
			return nil, err
		}
		if undone {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// isAt reports whether a path names the run's own folder.
func (r *Run) isAt(dir string) bool {
	own, errOwn := r.folder.Stat(".")
	other, errOther := os.Stat(dir)
	return errOwn == nil && errOther == nil && os.SameFile(own, other)
}

// undoIn sets back the run in another folder if it trusted a caught worker, and reports whether it did.
func (l *ledger) undoIn(dir string) (bool, error) {
	r, err := open(dir, (*Run).acquire)
	if err != nil {
		return false, err
	}
	defer r.Close()
	r.Warn = l.run.Warn
	other, err := r.readLedger()
	if err != nil {
		return false, err
	}
	if _, found := other.lastClean(l.Caught); !found {
		return false, nil
	}
	if err := r.load(); err != nil {
		return false, err
	}
	if err := r.mendArchive(); err != nil {
		return false, err
	}
	if err := other.noteCaught(l.Caught...); err != nil {
		return false, err
	}
	return true, other.settle()
}
