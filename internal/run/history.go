package run

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"stackwright/internal/train"
)

// A run's history only grows. Its latest rows lie in the checkpoint. Whenever they pass mostRecent bytes they move
// to the end of the archive, a file whose length and checksum the checkpoint holds. So neither the memory of a run
// nor the cost of a save grows with its length. Whatever the archive has beyond that length, after a kill or after
// a run was set back, is ignored and later written over. A short run has no archive.

const (
	archiveFile = checkpointFile + ".history"
	mostRecent  = 64 << 10
)

// history is the rows of history.csv, as a checkpoint has them.
type history struct {
	// Archived is how many bytes of the archive are the run's, and Checksum their CRC-32.
	Archived int64  `json:"archived,omitempty"`
	Checksum uint32 `json:"checksum,omitempty"`
	// LacksMean says that the run began before there was a column for the mean fitness. Its table keeps its shape.
	LacksMean bool `json:"lacks_mean,omitempty"`
	// Minimized says that the rows have the scores of a game where lower is better, and so minus each fitness.
	Minimized bool `json:"minimized,omitempty"`
	// recent are the rows after the archived ones.
	recent []byte
}

// size returns the bytes in all the rows.
func (h *history) size() int64 { return h.Archived + int64(len(h.recent)) }

// place is where the archived rows are read from: a file, and the position of the first in it.
type place struct {
	name   string
	offset int64
}

var inArchive = place{name: archiveFile}

// addRecord adds a generation's row.
func (r *Run) addRecord(record train.Record) error {
	h := &r.Rows
	h.recent = append(h.recent, h.formatRow(record)...)
	if len(h.recent) <= mostRecent {
		return nil
	}
	if err := r.extendArchive(h.recent); err != nil {
		return fmt.Errorf("cannot write %s: %w", r.Path(archiveFile), err)
	}
	h.Archived += int64(len(h.recent))
	h.Checksum = crc32.Update(h.Checksum, crc32.IEEETable, h.recent)
	h.recent = nil
	return nil
}

// extendArchive writes rows after the archived ones. They need not be on disk before a checkpoint relies on them.
func (r *Run) extendArchive(rows []byte) error {
	if err := r.keepArchive(); err != nil {
		return err
	}
	file, err := r.folder.OpenFile(archiveFile, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(rows, r.Rows.Archived)
	return cmp.Or(err, file.Close())
}

// syncArchive puts the archived rows on disk.
func (r *Run) syncArchive() error {
	if r.Rows.Archived == 0 {
		return nil
	}
	if err := r.keepArchive(); err != nil {
		return err
	}
	file, err := r.folder.OpenFile(archiveFile, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	err = file.Sync()
	return cmp.Or(err, file.Close())
}

// keepArchive mends an archive that was deleted or cut short during the run.
func (r *Run) keepArchive() error {
	info, err := r.folder.Stat(archiveFile)
	if r.Rows.Archived == 0 || err == nil && info.Size() >= r.Rows.Archived {
		return nil
	}
	source, err := r.findArchived()
	if err != nil {
		return err
	}
	return r.copyToArchive(source)
}

// mendArchive writes the archive anew, if loading the run found its rows elsewhere.
func (r *Run) mendArchive() error {
	if r.archived == inArchive {
		return nil
	}
	if err := r.copyToArchive(r.archived); err != nil {
		return err
	}
	r.archived = inArchive
	return nil
}

func (r *Run) copyToArchive(source place) error {
	file, err := r.openPlain(source.name)
	if err != nil {
		return err
	}
	defer file.Close()
	return r.folder.WriteFrom(archiveFile, io.NewSectionReader(file, source.offset, r.Rows.Archived), "")
}

var errRowsLost = errors.New("its history is whole in neither " + archiveFile + " nor " + historyFile)

// findArchived returns where the archived rows are whole: in the archive, or failing that in history.csv.
func (r *Run) findArchived() (place, error) {
	if r.Rows.Archived == 0 || r.hasArchivedAt(inArchive) {
		return inArchive, nil
	}
	inCopy := place{name: historyFile, offset: int64(len(r.historyHeader()))}
	if r.hasArchivedAt(inCopy) {
		return inCopy, nil
	}
	return inArchive, errRowsLost
}

func (r *Run) hasArchivedAt(p place) bool {
	file, err := r.openPlain(p.name)
	if err != nil {
		return false
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	n, err := io.Copy(sum, io.NewSectionReader(file, p.offset, r.Rows.Archived))
	return err == nil && n == r.Rows.Archived && sum.Sum32() == r.Rows.Checksum
}

func (r *Run) historyHeader() []byte { return r.Rows.header(r.Trainer.About()) }

// readRows has a function read the history's rows, from that many bytes into them.
func (r *Run) readRows(from int64, read func(io.Reader) error) error {
	h := &r.Rows
	if from >= h.Archived {
		return read(bytes.NewReader(h.recent[from-h.Archived:]))
	}
	file, err := r.openPlain(r.archived.name)
	if err != nil {
		return err
	}
	defer file.Close()
	older := io.NewSectionReader(file, r.archived.offset+from, h.Archived-from)
	return read(io.MultiReader(older, bytes.NewReader(h.recent)))
}
