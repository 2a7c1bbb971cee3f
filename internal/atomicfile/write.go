// Package atomicfile writes files so that a crash or a full disk never leaves half of one.
package atomicfile

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// TempSuffix ends the name of a file that is still being written.
const TempSuffix = ".partial"

// ErrBusy is the error for a file that cannot be replaced while another program
// has it open, as on Windows.
var ErrBusy = errors.New("another program has it open")

// Write replaces a file in one step, once all its data is on disk. It follows
// symbolic links, and keeps the file's permissions.
func Write(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o644) // a device or a pipe; a folder gives the error
	}
	target, err := Resolve(path)
	if err != nil {
		return writeError(path, err)
	}
	root, err := os.OpenRoot(filepath.Dir(target))
	if err != nil {
		return writeError(path, err)
	}
	defer root.Close()
	// No lock guards this folder, so the temporary name must be one that nothing else has.
	temp := "." + rand.Text() + TempSuffix
	err = replace(root, filepath.Base(target), temp, "", bytes.NewReader(data))
	return writeError(path, err)
}

// Resolve returns the file that a write to path would reach. Unlike
// filepath.EvalSymlinks, it allows that file not to exist yet.
func Resolve(path string) (string, error) {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		// Split, unlike Dir, leaves "link/.." for the system to resolve.
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, name)
		link, notLink := os.Readlink(path)
		if notLink != nil {
			return path, nil //nolint:nilerr // the end of the chain
		}
		path = link
		if !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link // Join would resolve ".." by the names alone
		}
	}
	return "", errors.New("its symbolic links form a loop")
}

// writeError words an error of writing for the user. It returns nil for nil.
func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil { // without the system call and the temporary name
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// replace writes data under the name temp, and then renames it. The old file takes the name previous,
// unless that is "".
func replace(root *os.Root, name, temp, previous string, data io.Reader) (err error) {
	defer func() {
		if err != nil {
			_ = root.Remove(temp) // it may never have been made
		}
	}()
	if err := writeLike(root, temp, name, data); err != nil {
		return err
	}
	if previous != "" {
		err := rename(root, name, previous)
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // the first write has no old file to keep
			return err
		}
	}
	return rename(root, temp, name)
}

func rename(root *os.Root, from, to string) error {
	try := func() error { return root.Rename(from, to) }
	return retryWhileBusy(try, isBusy, time.Sleep)
}

// retryWhileBusy keeps trying for about a second: long enough for a virus
// scanner or an indexer to let go of a file.
func retryWhileBusy(try func() error, busy func(error) bool, sleep func(time.Duration)) error {
	for wait := time.Millisecond; wait < time.Second; wait *= 2 {
		err := try()
		if err == nil || !busy(err) {
			return err
		}
		sleep(wait)
	}
	return ErrBusy
}

// writeLike makes a new file, with the permissions of the file model if there is one.
func writeLike(root *os.Root, name, model string, data io.Reader) error {
	mode := fs.FileMode(0o644)
	info, err := root.Stat(model)
	hasModel := err == nil
	if hasModel {
		mode = info.Mode().Perm()
	}
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if hasModel {
		_ = f.Chmod(mode) // gives back what the umask took; some file systems have no permissions
	}
	_, err = io.Copy(f, data)
	if err == nil {
		err = f.Sync()
	}
	errClose := f.Close()
	return cmp.Or(err, errClose)
}
