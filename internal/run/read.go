package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"stackwright/internal/textfile"
	"stackwright/internal/words"
)

// largestCheckpoint bounds the memory that opening a run takes.
const largestCheckpoint = 1 << 30

// ErrTooLarge is the error for a file of a run that is past its limit.
var ErrTooLarge = errors.New("too large")

// load reads the checkpoint, or the earlier one if that cannot be used.
func (r *Run) load() error {
	errLatest := r.loadFrom(checkpointFile)
	switch {
	case errLatest == nil:
		return nil
	case errors.Is(errLatest, errNewer):
		return fmt.Errorf("cannot use %s: %w", r.Path(checkpointFile), errLatest)
	case errors.Is(errLatest, ErrTooLarge):
		return fmt.Errorf("%w. If it is damaged, remove it, and %s is used", errLatest, previousFile)
	}
	if errEarlier := r.loadFrom(previousFile); errEarlier != nil {
		return fmt.Errorf("cannot use %s (%w) nor %s (%w); nothing was changed. "+
			"To start anew from its champion: evolve --from %s",
			r.Path(checkpointFile), errLatest, previousFile, errEarlier, words.Argument(r.Dir()))
	}
	r.Fallback = fmt.Sprintf("cannot use %s (%v): falling back to the earlier checkpoint, of generation %d",
		r.Path(checkpointFile), errLatest, r.Generation())
	return nil
}

func (r *Run) loadFrom(name string) error {
	data, err := r.read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return fs.ErrNotExist // without the path, which load's message has
	}
	if err != nil {
		return err
	}
	r.checkpoint, err = decodeCheckpoint(data)
	if err != nil {
		return err
	}
	r.adoptFinalScore()
	r.archived, err = r.findArchived()
	return err
}

// read returns one of the run's files. It refuses one past its limit without reading it.
func (r *Run) read(name string) ([]byte, error) {
	limit := int64(textfile.MaxSize)
	if strings.HasPrefix(name, checkpointFile) {
		limit = largestCheckpoint
	}
	info, err := r.statPlain(name)
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, tooLarge(r.Path(name), limit)
	}
	return r.folder.ReadFile(name)
}

func tooLarge(path string, limit int64) error {
	return fmt.Errorf("%s is %w: the limit is %d MB", words.Plain(path), ErrTooLarge, limit>>20)
}

// openPlain opens one of the run's files, to read it.
func (r *Run) openPlain(name string) (*os.File, error) {
	if _, err := r.statPlain(name); err != nil {
		return nil, err
	}
	return r.folder.Open(name)
}

// statPlain refuses all but a plain file, since opening a pipe would wait for ever.
func (r *Run) statPlain(name string) (fs.FileInfo, error) {
	info, err := r.folder.Stat(name)
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", words.Plain(r.Path(name)))
	}
	return info, err
}
