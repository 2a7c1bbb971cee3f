package run

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"stackwright/internal/train"
	"stackwright/internal/train/trainers"
	"stackwright/weights"
)

// A checkpoint file has four parts: a line with the SHA-256 of all that follows,
// a line that gives the format, a line of JSON, and the latest rows of the history.
// This file knows the newest format alone; migrate.go turns older ones into that.
const (
	newestFormat = 4
	formatLine   = "stackwright checkpoint, format %d\n"
)

// checkpoint is all that a run needs to go on.
type checkpoint struct {
	Trainer train.Trainer `json:"-"`
	Limits  Limits        `json:"limits"`
	Elapsed time.Duration `json:"elapsed"`           // under these limits
	Rate    float64       `json:"rate,omitempty"`    // work a second, in the process that last tuned it
	Changed bool          `json:"changed,omitempty"` // the limits are not those that the run began with
	Stopped Reason        `json:"stopped,omitempty"` // set once the final test is done
	// Final is the score of that test.
	Final *weights.Score `json:"final,omitempty"`
	// Beside is what that test compared the champion with.
	Beside train.Comparisons `json:"beside,omitzero"`
	// TestWork is the most work that the test was allowed.
	TestWork int64 `json:"test_work,omitempty"`
	// TestCutShort says that the time limit ended the test. TestWork is then the work that it had done.
	TestCutShort bool `json:"test_cut_short,omitempty"`
	// Earlier is how a run ended before it was extended. Its weight file stays that one until there is a new test.
	Earlier *Tested `json:"earlier,omitempty"`
	Rows    history `json:"history"`
}

// Tested is a champion with the score of its final test.
type Tested struct {
	Generation int               `json:"generation"`
	Policy     *weights.Policy   `json:"policy"`
	Beside     train.Comparisons `json:"beside,omitzero"`
}

// stored is a checkpoint as JSON holds it.
type stored struct {
	Kind  string          `json:"trainer"`
	State json.RawMessage `json:"state"`
	*checkpoint
}

var errNewer = errors.New("a newer release wrote it")

// contents is a checkpoint file without its checksum.
type contents struct {
	format int
	json   []byte
	rows   []byte
}

func (c *checkpoint) encode() ([]byte, error) {
	state, err := json.Marshal(c.Trainer)
	if err != nil {
		return nil, err
	}
	line, err := json.Marshal(stored{Kind: c.Trainer.About().Kind, State: state, checkpoint: c})
	if err != nil {
		return nil, err
	}
	return contents{format: newestFormat, json: line, rows: c.Rows.recent}.encode(), nil
}

func (c contents) encode() []byte {
	// A checkpoint can be large, so it is built in one buffer, with room at its start for the checksum.
	const checksumLine = 2*sha256.Size + 1
	heading := fmt.Sprintf(formatLine, c.format)
	data := make([]byte, checksumLine, checksumLine+len(heading)+len(c.json)+1+len(c.rows))
	data = append(data, heading...)
	data = append(data, c.json...)
	data = append(data, '\n')
	data = append(data, c.rows...)
	copy(data, checksum(data[checksumLine:])+"\n")
	return data
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func decodeContents(data []byte) (contents, error) {
	sum, body, _ := bytes.Cut(data, []byte("\n"))
	if string(sum) != checksum(body) {
		return contents{}, errors.New("it is damaged: its checksum does not match")
	}
	errForeign := errors.New("it is not a checkpoint")
	parts := bytes.SplitAfterN(body, []byte("\n"), 3)
	if len(parts) < 3 {
		return contents{}, errForeign
	}
	c := contents{json: parts[1], rows: parts[2]}
	if _, err := fmt.Sscanf(string(parts[0]), formatLine, &c.format); err != nil || c.format < 1 {
		return contents{}, errForeign
	}
	if c.format > newestFormat {
		return contents{}, fmt.Errorf("%w, in format %d; this one reads up to format %d",
			errNewer, c.format, newestFormat)
	}
	return c, nil
}

func decodeCheckpoint(data []byte) (checkpoint, error) {
	file, err := decodeContents(data)
	if err != nil {
		return checkpoint{}, err
	}
	file, err = migrate(file)
	if err != nil {
		return checkpoint{}, err
	}

	var c checkpoint
	s := stored{checkpoint: &c}
	if err := json.Unmarshal(file.json, &s); err != nil {
		return checkpoint{}, err
	}
	c.Trainer, err = trainers.Load(s.Kind, s.State)
	if err != nil {
		return checkpoint{}, err
	}
	c.Rows.recent = bytes.Clone(file.rows) // so that the rest of the file can be freed
	return c, nil
}
