package run

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
)

// This file keeps history.csv, which is the user's to open, edit or delete.

// historyCopy is history.csv as this process left it. Its zero value says that the file must be written anew.
type historyCopy struct {
	file fs.FileInfo
	rows int64 // the bytes after its header
}

// saveHistory brings history.csv up to date. A short one is replaced in one step. A long one only
// gains its new rows, unless someone has changed it.
func (r *Run) saveHistory() error {
	untouched := r.isHistoryUntouched()
	var err error
	switch {
	case untouched && r.historyCopy.rows == r.Rows.size():
		return nil
	case untouched && r.Rows.Archived > 0:
		err = r.readRows(r.historyCopy.rows, r.appendToHistory)
	default:
		err = r.replaceHistory()
	}
	r.historyCopy = historyCopy{}
	if err != nil {
		return err
	}
	r.historyCopy.rows = r.Rows.size()
	r.historyCopy.file, _ = r.folder.Lstat(historyFile) // without it, the file counts as changed
	return nil
}

func (r *Run) isHistoryUntouched() bool {
	left := r.historyCopy.file
	now, err := r.folder.Lstat(historyFile)
	if err != nil || left == nil {
		return false
	}
	return os.SameFile(left, now) && now.Size() == left.Size() && now.ModTime().Equal(left.ModTime())
}

func (r *Run) appendToHistory(rows io.Reader) error {
	file, err := r.folder.OpenFile(historyFile, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	err = copyRows(file, rows)
	if err != nil { // as on a full disk, which may have taken half a row
		_ = file.Truncate(r.historyCopy.file.Size())
	}
	errSync := file.Sync()
	return cmp.Or(err, errSync, file.Close())
}

// copyRows is io.Copy with whole rows in each write, so that neither a reader nor a kill finds half of one.
func copyRows(to io.Writer, rows io.Reader) error {
	chunks := bufio.NewScanner(rows)
	chunks.Buffer(make([]byte, mostRecent), largestCheckpoint)
	chunks.Split(func(data []byte, _ bool) (int, []byte, error) {
		end := bytes.LastIndexByte(data, '\n') + 1
		if end == 0 { // it needs more data
			return 0, nil, nil
		}
		return end, data[:end], nil
	})
	for chunks.Scan() {
		if _, err := to.Write(chunks.Bytes()); err != nil {
			return err
		}
	}
	return chunks.Err()
}

func (r *Run) replaceHistory() error {
	header := bytes.NewReader(r.historyHeader())
	return r.readRows(0, func(rows io.Reader) error {
		return r.folder.WriteFrom(historyFile, io.MultiReader(header, rows), "")
	})
}

// restoreHistory writes history.csv if it is missing or cut short, and reports whether it did.
func (r *Run) restoreHistory() (bool, error) {
	file, err := r.openPlain(historyFile)
	if errors.Is(err, fs.ErrNotExist) {
		return true, r.replaceHistory()
	}
	if err != nil {
		return false, err
	}
	cutShort, err := r.isHistoryCutShort(file)
	_ = file.Close() // Windows replaces no file that is open
	if err != nil || !cutShort {
		return false, err
	}
	return true, r.replaceHistory()
}

// isHistoryCutShort reports whether a file has only the start of the rows, and then at most the zeros that a crash
// leaves. Its header does not matter.
func (r *Run) isHistoryCutShort(file *os.File) (cutShort bool, err error) {
	info, err := file.Stat()
	if err != nil {
		return false, err
	}
	// No crash makes a file much longer, so the zeros need not be followed for ever.
	wholeSize := int64(len(r.historyHeader())) + r.Rows.size()
	if info.Size() > wholeSize+largestCheckpoint {
		return false, tooLarge(r.Path(historyFile), wholeSize+largestCheckpoint)
	}
	found := bufio.NewReader(file)
	skipWhile(found, func(b byte) bool { return b != '\n' })
	err = r.readRows(0, func(rows io.Reader) error {
		whole := bufio.NewReader(rows)
		matched := int64(0)
		next := skipWhile(found, func(b byte) bool {
			want, err := whole.ReadByte()
			if err != nil || b != want {
				return false
			}
			matched++
			return true
		})
		if next == 0 {
			next = skipWhile(found, func(b byte) bool { return b == 0 })
		}
		cutShort = next == endOfFile && matched < r.Rows.size()
		return nil
	})
	return cutShort, err
}

const endOfFile = -1

// skipWhile reads up to the first byte that fails a test, and returns that or endOfFile.
func skipWhile(reader io.ByteReader, passes func(byte) bool) int {
	for {
		b, err := reader.ReadByte()
		if err != nil {
			return endOfFile
		}
		if !passes(b) {
			return int(b)
		}
	}
}
