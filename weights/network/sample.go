package network

import (
	"encoding/binary"
	"errors"
	"slices"
)

// Sample is what training learns from one turn: the boards after a few of its moves.
type Sample struct {
	Count    int // of Examples in use
	Examples [3]Example
}

// Example is a board, and what a network found by looking one piece further.
type Example struct {
	Inputs
	Odds [Pieces]uint16 // of each piece coming next
	// Ahead is the least risk that each leads to: at most 0, and 0 if it is fatal.
	Ahead [Pieces]int32
}

// SampleBytes is the most that Append adds.
const SampleBytes = 1 + len(Sample{}.Examples)*exampleBytes

// exampleBytes adds up Features, both Rows, Odds and Ahead.
const exampleBytes = 2*Features + 2*2*Patterns + 2*Pieces + 4*Pieces

// fields lists an example's numbers as slices, which encoding/binary copies without reflection.
func (e *Example) fields() [5]any {
	return [...]any{e.Features[:], e.Rows[0][:], e.Rows[1][:], e.Odds[:], e.Ahead[:]}
}

// Append adds the sample's bytes.
func (s *Sample) Append(data []byte) []byte {
	data = append(data, byte(s.Count))
	for i := range s.Count {
		for _, field := range s.Examples[i].fields() {
			data, _ = binary.Append(data, binary.LittleEndian, field) // it takes all of these types
		}
	}
	return data
}

// ReadSamples fills a list from what Append wrote, which must be just that many samples, of boards of that height.
func ReadSamples(list []Sample, data []byte, height int) error {
	for i := range list {
		if len(data) == 0 {
			return errors.New("samples are missing")
		}
		var err error
		data, err = list[i].read(data, height)
		if err != nil {
			return err
		}
	}
	if len(data) > 0 {
		return errors.New("there are too many samples")
	}
	return nil
}

// read sets the sample from the start of data, and returns the rest.
func (s *Sample) read(data []byte, height int) ([]byte, error) {
	s.Count = int(data[0])
	data = data[1:]
	if s.Count < 1 || s.Count > len(s.Examples) || len(data) < s.Count*exampleBytes {
		return nil, errors.New("a sample is cut short")
	}
	for i := range s.Count {
		example := &s.Examples[i]
		for _, field := range example.fields() {
			n, _ := binary.Decode(data, binary.LittleEndian, field) // there is enough, as checked above
			data = data[n:]
		}
		if !example.inRange(height) {
			return nil, errors.New("a sample is out of range")
		}
	}
	return data, nil
}

// inRange reports whether training can use an example, which may have come from another machine.
// The patterns are fitted side by side, so each must keep to its own table.
func (e *Example) inRange(height int) bool {
	owners := patternOfRow()[:RowCount(height)]
	for image := range e.Rows {
		for pattern, row := range &e.Rows[image] {
			if int(row) >= len(owners) || int(owners[row]) != pattern {
				return false
			}
		}
	}
	somePieceComes := e.Odds != [Pieces]uint16{}
	return slices.Max(e.Ahead[:]) <= 0 && somePieceComes
}
