// Package tbp speaks the Tetris Bot Protocol (tetris-bot-protocol/tbp-spec), with its extensions randomizer and
// move_info. Serve is the bot's end of it, and a Program is the frontend's.
package tbp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// kind is the type of a message.
type kind string

// The messages of a frontend, and those of a bot.
const (
	rulesKind    kind = "rules"
	startKind    kind = "start"
	stopKind     kind = "stop"
	suggestKind  kind = "suggest"
	playKind     kind = "play"
	newPieceKind kind = "new_piece"
	quitKind     kind = "quit"

	infoKind       kind = "info"
	readyKind      kind = "ready"
	errorKind      kind = "error"
	suggestionKind kind = "suggestion"
)

// header begins every message that we write. Some have nothing more.
type header struct {
	Type kind `json:"type"`
}

// object is a JSON object that was read. A value is decoded only when it is asked for, by its exact key,
// so that unknown messages and unknown keys can hold anything.
type object map[string]json.RawMessage

// has reports whether a key has a value other than null.
func (o object) has(key string) bool { return o[key] != nil && string(o[key]) != "null" }

// optional decodes a key's value, if it has one.
func (o object) optional(key string, into any) error {
	if !o.has(key) {
		return nil
	}
	err := json.Unmarshal(o[key], into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%q has the wrong kind of value: %.40s", key, mismatch.Value)
	}
	return err
}

// required decodes a key's value.
func (o object) required(key string, into any) error {
	if !o.has(key) {
		return fmt.Errorf("%q is missing", key)
	}
	return o.optional(key, into)
}

// message is one that was read. A blank line is a message of no kind, which is ignored as any unknown one is.
type message struct {
	kind kind
	object
}

// longestLine is in bytes. A start message takes about 2,000.
const longestLine = 1 << 20

var errLongLine = errors.New("a line is longer than the limit of 1 MB")

// reader reads a message from each line.
type reader struct{ lines *bufio.Scanner }

func newReader(in io.Reader) reader {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, longestLine)
	return reader{lines: lines}
}

// next returns the next message, or io.EOF.
func (r reader) next() (message, error) {
	if r.lines.Scan() {
		return parseMessage(r.lines.Bytes())
	}
	switch err := r.lines.Err(); {
	case err == nil:
		return message{}, io.EOF
	case errors.Is(err, bufio.ErrTooLong):
		return message{}, errLongLine
	default:
		return message{}, err
	}
}

func parseMessage(line []byte) (m message, err error) {
	line = bytes.TrimPrefix(line, []byte("\ufeff")) // some programs begin with a byte order mark
	line = bytes.TrimSpace(line)
	if len(line) == 0 {
		return m, nil
	}
	if json.Unmarshal(line, &m.object) != nil {
		return m, fmt.Errorf("%.60q is not a JSON object", line)
	}
	if err := m.required("type", &m.kind); err != nil {
		return m, fmt.Errorf("%.60q is no message: %w", line, err)
	}
	return m, nil
}
