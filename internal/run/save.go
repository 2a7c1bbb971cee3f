package run

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"

	"stackwright/internal/words"
	"stackwright/weights"
)

// The checkpoint is the run. Every other file is a copy of a part of it, for the user.

// fileCopy is such a file, and what it should hold. history.csv may be too long for one.
type fileCopy struct {
	name string
	data []byte
}

func (r *Run) copies() ([]fileCopy, error) {
	settings, err := r.SettingsText()
	if err != nil {
		return nil, err
	}
	copies := []fileCopy{{name: SettingsFile, data: settings}}
	best := r.Best()
	if r.Final == nil && r.Earlier != nil { // a tested champion stays until the new one is tested
		best = r.Earlier.Policy
	}
	if best == nil {
		return copies, nil
	}
	data, err := best.Encode()
	if err != nil {
		return nil, err
	}
	return append(copies, fileCopy{name: weights.RunFile, data: data}), nil
}

// Best returns the champion as a weight file, with its score if the run is
// finished, or nil before there is one.
func (r *Run) Best() *weights.Policy {
	best := r.Trainer.Best()
	if best != nil {
		best.Score = r.Final
	}
	return best
}

// save writes the checkpoint, and then the copies.
func (r *Run) save() error {
	if err := r.saveCheckpoint(); err != nil {
		return err
	}
	return r.saveCopies()
}

// ErrDeleted marks a save whose folder or file vanished. The deletion may still be going on,
// so no file is sure to stay.
var ErrDeleted = errors.New("the run's files are being deleted")

// encodeCheckpoint returns a checkpoint, once the archived rows that it relies on are on disk.
func (r *Run) encodeCheckpoint() ([]byte, error) {
	if err := r.syncArchive(); err != nil {
		return nil, fmt.Errorf("cannot save the run in %s: %w", words.Plain(r.Dir()), err)
	}
	return r.encode()
}

func (r *Run) saveCheckpoint() error {
	data, err := r.encodeCheckpoint()
	if err != nil {
		return err
	}
	if len(data) > largestCheckpoint { // it could not be read again
		return fmt.Errorf("the next checkpoint is %w: the limit is %d MB", ErrTooLarge, largestCheckpoint>>20)
	}
	// A bad checkpoint must not push out the good earlier one.
	replaced := previousFile
	if r.Fallback != "" {
		replaced = checkpointFile + damagedSuffix
	}
	err = r.folder.WriteKeeping(checkpointFile, data, replaced)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w: %w", ErrDeleted, err)
	}
	if err != nil {
		return err
	}
	r.Fallback = ""
	r.autosave.checkpointed = r.Generation()
	r.folder.Sync()
	return nil
}

func (r *Run) saveCopies() error {
	r.noteSave(historyFile, r.saveHistory())
	copies, err := r.copies()
	for _, c := range copies {
		r.SaveCopy(c.name, c.data)
	}
	r.autosave.copied = r.Generation()
	return err
}

// SaveCopy writes a file that can be made again from the checkpoint. A failure,
// as when a spreadsheet has the file open, is only a warning.
func (r *Run) SaveCopy(name string, data []byte) {
	var err error
	if !r.hasCopy(name, data) {
		err = r.folder.Write(name, data)
	}
	r.noteSave(name, err)
}

// hasCopy reports whether the file holds the data already. Its size mostly tells, which saves reading it.
func (r *Run) hasCopy(name string, data []byte) bool {
	info, err := r.folder.Stat(name)
	if err != nil || info.Size() != int64(len(data)) {
		return false
	}
	old, err := r.read(name)
	return err == nil && bytes.Equal(old, data)
}

// noteSave warns of the first of a series of failures to save a file.
func (r *Run) noteSave(name string, err error) {
	if err != nil && !r.unsaved[name] && r.Warn != nil {
		r.Warn(fmt.Sprintf("warning: %v. The run is not harmed, and any later save tries again", err))
	}
	r.unsaved[name] = err != nil
}

// SaveReport writes the report, or warns of the error that came from drawing it.
func (r *Run) SaveReport(page []byte, err error) {
	if err != nil {
		r.noteSave(ReportFile, fmt.Errorf("cannot draw the report: %w", err))
		return
	}
	r.SaveCopy(ReportFile, page)
}

// HasReport reports whether the folder holds a whole report, which this process has not failed to renew.
func (r *Run) HasReport() bool {
	page, _ := r.read(ReportFile) // a missing one is empty
	return !r.unsaved[ReportFile] && bytes.HasSuffix(bytes.TrimSpace(page), []byte("</html>"))
}
