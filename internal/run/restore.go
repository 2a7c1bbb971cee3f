package run

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"reflect"

	"stackwright/internal/convert"
	"stackwright/internal/train"
	"stackwright/weights"
)

// Restore mends the copies of a finished run, and returns the names of those
// that were missing or damaged. A file that the user may have edited is left as it is.
func (r *Run) Restore(ctx context.Context, m train.Machines) (restored []string, err error) {
	if r.Final == nil {
		result, err := r.Trainer.Test(ctx, m, r.testWork())
		if err != nil {
			return nil, err
		}
		r.Final = result.Score
		r.Beside = result.Beside
	}
	written, err := r.restoreHistory()
	if err != nil {
		return nil, err
	}
	if written {
		restored = append(restored, historyFile)
	}
	copies, err := r.copies()
	if err != nil {
		return nil, err
	}
	for _, c := range copies {
		written, err := r.restoreCopy(c)
		if err != nil {
			return restored, err
		}
		if written {
			restored = append(restored, c.name)
		}
	}
	return restored, nil
}

// restoreCopy writes a file if it is missing, cut short or spoilt, and reports whether it did.
func (r *Run) restoreCopy(c fileCopy) (bool, error) {
	found, err := r.read(c.name)
	keepAs := ""
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return false, err
	case bytes.Equal(found, c.data):
		return false, nil
	case c.isCutShort(found):
	case c.name == weights.RunFile && r.isSpoiltChampion(found):
		keepAs = c.name + damagedSuffix
	default:
		return false, nil
	}
	return true, r.folder.WriteKeeping(c.name, c.data, keepAs)
}

// isCutShort reports whether what was found is the start of the file, with perhaps the zeros that a crash leaves.
func (c fileCopy) isCutShort(found []byte) bool {
	found = bytes.TrimRight(found, "\x00")
	return len(found) < len(c.data) && bytes.HasPrefix(c.data, found)
}

// isSpoiltChampion reports whether a weight file cannot be read, or is one that the run wrote before its end.
func (r *Run) isSpoiltChampion(data []byte) bool {
	// The importer also reads a file that was edited by hand, and is no longer strict JSON.
	saved, err := convert.Import(data, convert.Options{})
	if err != nil {
		return true
	}
	hasEarlierScore := r.Earlier != nil && reflect.DeepEqual(saved.Score, r.Earlier.Policy.Score)
	isUntested := saved.Score == nil && saved.Name == r.Trainer.About().Name && saved.Origin != ""
	return hasEarlierScore || isUntested
}
