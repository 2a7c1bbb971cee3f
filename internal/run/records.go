package run

import (
	"bufio"
	"io"

	"stackwright/internal/train"
)

// This file reads the history as records, without ever holding all of it.

// Bookmark is how far a run's records have been read. Its zero value is before the first.
type Bookmark struct {
	read     int64 // bytes of rows
	setBacks int   // that the run had had by then
}

// EachRecord calls visit for each generation's record, in order.
func (r *Run) EachRecord(visit func(train.Record)) error { return r.EachNewRecord(&Bookmark{}, visit) }

// EachNewRecord is EachRecord for those after a bookmark, which it moves on.
// If the run was set back since, it begins again with generation 1.
func (r *Run) EachNewRecord(b *Bookmark, visit func(train.Record)) error {
	if b.setBacks != r.setBacks {
		*b = Bookmark{setBacks: r.setBacks}
	}
	return r.readRows(b.read, func(rows io.Reader) error {
		lines := bufio.NewScanner(rows)
		lines.Buffer(nil, largestCheckpoint)
		for lines.Scan() {
			visit(r.Rows.parseRow(lines.Text()))
			b.read += int64(len(lines.Bytes()) + len("\n"))
		}
		return lines.Err()
	})
}
