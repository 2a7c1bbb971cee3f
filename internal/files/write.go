package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// TempSuffix ends the name of a file that is still being written.
const TempSuffix = ".partial"

// Write replaces a file in one step, once all its data is on disk.
func Write(path string, data []byte) error { return WriteKeeping(path, data, "") }

// WriteKeeping is Write, but the file that it replaces takes the name previous,
// unless that is "".
func WriteKeeping(path string, data []byte, previous string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o644) // a device or a pipe; a folder gives the error
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temp := path + TempSuffix
	err := writeSynced(temp, data)
	if err == nil && previous != "" {
		if err = os.Rename(path, previous); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp) // it may never have been made
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func writeSynced(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644)
	if err != nil {
		return err
	}
	if _, err = f.Write(data); err == nil {
		err = f.Sync()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	return err
}

// SyncDir makes a folder's renames durable, where the system allows it.
func SyncDir(dir string) {
	if d, err := os.Open(dir); err == nil {
		_ = d.Sync() // Windows and some file systems refuse; the files' data is synced all the same
		_ = d.Close()
	}
}
