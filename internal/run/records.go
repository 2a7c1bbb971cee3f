package run

import (
	"bufio"
	"bytes"
	"io"
	"slices"

	"stackwright/internal/train"
)

// This file reads the history as records, without ever holding all of it.

// eachRow calls visit for each row from that many bytes into the history. A row is valid only during the call.
func (r *Run) eachRow(from int64, visit func(row []byte)) error {
	return r.readRows(from, func(rows io.Reader) error {
		lines := bufio.NewScanner(rows)
		lines.Buffer(nil, largestCheckpoint)
		for lines.Scan() {
			visit(lines.Bytes())
		}
		return lines.Err()
	})
}

// EachRecord calls visit for each generation's record, in order.
func (r *Run) EachRecord(visit func(train.Record)) error {
	return r.eachRow(0, func(row []byte) { visit(r.Rows.parseRow(row)) })
}

// History returns at most that many records, evenly spread: the last of each stretch that has a validation,
// or failing that its last. A later call reads only the rows that were added since.
func (r *Run) History(most int) []train.Record {
	if r.outline.most != most {
		r.outline = outline{most: most, stretch: 1}
	}
	// The rows were whole when the run was loaded. If they are lost since, the next save mends that or reports it.
	_ = r.eachRow(r.outline.read, r.outline.add)
	var records []train.Record
	for _, row := range r.outline.rows {
		records = append(records, r.Rows.parseRow(row))
	}
	return records
}

// outline is a row for each stretch of a history. Whenever it would have too many, the stretches are doubled.
type outline struct {
	rows    [][]byte
	most    int
	stretch int   // the rows that each of them stands for
	count   int   // the rows that were added
	read    int64 // the bytes in those
}

func (o *outline) add(row []byte) {
	if o.count == o.most*o.stretch {
		o.halve()
	}
	last := len(o.rows) - 1
	switch {
	case o.count%o.stretch == 0:
		o.rows = append(o.rows, bytes.Clone(row))
	case replaces(row, o.rows[last]):
		o.rows[last] = append(o.rows[last][:0], row...)
	}
	o.count++
	o.read += int64(len(row) + len("\n"))
}

func (o *outline) halve() {
	var kept [][]byte
	for pair := range slices.Chunk(o.rows, 2) {
		row := pair[0]
		if len(pair) == 2 && replaces(pair[1], row) {
			row = pair[1]
		}
		kept = append(kept, row)
	}
	o.rows = kept
	o.stretch *= 2
}

// replaces reports whether a later row stands for its stretch in place of an earlier one.
func replaces(later, earlier []byte) bool { return hasValidation(later) || !hasValidation(earlier) }
