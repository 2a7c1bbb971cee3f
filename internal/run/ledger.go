package run

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
)

// A run on a cluster takes most results on trust. It notes whose they are, and keeps the checkpoint from
// before each worker's first. Both lie in its folder, so a later process can undo a worker's work too.

const (
	ledgerFile = checkpointFile + ".workers"
	// snapshotFile is the name of the checkpoint that is kept of a generation.
	snapshotFile = checkpointFile + ".at-%d"
)

// ledger is a run's train.Ledger.
type ledger struct {
	// Trusted gives, for each worker with unchecked results in the run, the last generation without them.
	Trusted map[string]int `json:"trusted"`
	// Caught lists the workers that have given a wrong result.
	Caught []string `json:"caught,omitempty"`
	// Unsettled is set from a catch until all that the worker touched has been undone.
	Unsettled bool `json:"unsettled,omitempty"`

	run *Run
}

// errCaught stops a run, so that it can be set back.
var errCaught = errors.New("a worker gave a wrong result")

// readLedger returns the run's ledger, which is empty if no worker was ever trusted.
func (r *Run) readLedger() (*ledger, error) {
	l := &ledger{run: r}
	data, err := r.read(ledgerFile)
	if err == nil {
		err = json.Unmarshal(data, l)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot use %s, which lists the workers that the run relies on: %w. "+
			"To go on and trust them all, delete it", r.Path(ledgerFile), err)
	}
	if l.Trusted == nil {
		l.Trusted = map[string]int{}
	}
	return l, nil
}

func (l *ledger) save() error {
	data, _ := json.Marshal(l) // it has only text and whole numbers
	err := l.run.folder.Write(ledgerFile, append(data, '\n'))
	l.run.folder.Sync()
	return err
}

// Trust implements train.Ledger. The run is still as it was before the generation or test that is being played.
func (l *ledger) Trust(worker string) error {
	if _, known := l.Trusted[worker]; known {
		return nil
	}
	generation := l.run.Generation()
	if !slices.Contains(slices.Collect(maps.Values(l.Trusted)), generation) {
		data, err := l.run.encodeCheckpoint()
		if err != nil {
			return err
		}
		if err := l.run.folder.Write(fmt.Sprintf(snapshotFile, generation), data); err != nil {
			return err
		}
	}
	l.Trusted[worker] = generation
	return l.save()
}

// Distrust implements train.Ledger. The catch is saved first, so that a run that is killed now is still set back.
func (l *ledger) Distrust(worker string) error {
	_, trusted := l.Trusted[worker]
	if !trusted && !l.run.inSweep() { // in a sweep, the other runs may have trusted it
		return nil
	}
	if err := l.noteCaught(worker); err != nil {
		return err
	}
	return errCaught
}

func (l *ledger) noteCaught(workers ...string) error {
	l.Caught = append(l.Caught, workers...)
	slices.Sort(l.Caught)
	l.Caught = slices.Compact(l.Caught)
	l.Unsettled = true
	return l.save()
}

// lastClean returns the last generation that owes nothing to these workers, if the run has trusted any of them.
func (l *ledger) lastClean(workers []string) (generation int, found bool) {
	for _, worker := range workers {
		before, trusted := l.Trusted[worker]
		if trusted && (!found || before < generation) {
			generation = before
			found = true
		}
	}
	return generation, found
}

// forgetFrom drops the workers that were first trusted at that generation or later, and their snapshots.
func (l *ledger) forgetFrom(generation int) error {
	var snapshots []string
	for worker, before := range l.Trusted {
		if before >= generation {
			delete(l.Trusted, worker)
			snapshots = append(snapshots, fmt.Sprintf(snapshotFile, before))
		}
	}
	if len(snapshots) == 0 {
		return nil
	}
	if err := l.save(); err != nil {
		return err
	}
	for _, name := range snapshots {
		_ = l.run.folder.Remove(name) // workers may share one
	}
	return nil
}

// remove deletes the ledger's files, if it has any.
func (l *ledger) remove() {
	for _, generation := range l.Trusted {
		_ = l.run.folder.Remove(fmt.Sprintf(snapshotFile, generation))
	}
	_ = l.run.folder.Remove(ledgerFile)
}
