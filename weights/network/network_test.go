package network

import (
	"math/rand/v2"
	"slices"
	"testing"

	"stackwright/board"
)

func TestTheLargestNetworkFits(t *testing.T) {
	n := New(24)
	for r := range n.Rows {
		for u := range n.Rows[r] {
			n.Rows[r][u] = -MaxPatternNumber
			if r < FirstBagRow {
				n.Rows[r][u] = Linear
			}
		}
	}
	if size := len(n.Encode()); size > MaxBytes {
		t.Errorf("it has %d bytes", size)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte{8, 1, 0x80, 3}, uint16(0))
	f.Fuzz(func(t *testing.T, start []byte, row uint16) {
		data := New(4).Encode()
		copy(data[int(row)%RowCount(4)*Units:], start)
		if n, err := Decode(data, Hash(data)); err == nil {
			again, err := Decode(n.Encode(), Hash(n.Encode()))
			if err != nil || !slices.Equal(again.Rows, n.Rows) {
				t.Errorf("it reads back otherwise: %v", err)
			}
		}
	})
}

// randomBoard returns the columns of a board with any heights and holes.
func randomBoard(r *rand.Rand, height int) (cols [board.Width]uint32) {
	for x := range cols {
		mostlyFilled := r.Uint32() | r.Uint32() | r.Uint32()
		cols[x] = mostlyFilled % (1 << r.IntN(height+1))
	}
	return cols
}

func sampleOf(cols [board.Width]uint32, dealt uint8) Sample {
	example := Example{Odds: [Pieces]uint16{1}}
	example.SetPatterns(cols, dealt)
	return Sample{Count: 1, Examples: [3]Example{example}}
}

func TestASamplesRowsMustLieInTheirOwnTables(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		height := board.MinHeight + r.IntN(board.MaxHeight-board.MinHeight+1)
		sample := sampleOf(randomBoard(r, height), uint8(r.IntN(1<<Pieces)))
		read := make([]Sample, 1)
		if err := ReadSamples(read, sample.Append(nil), height); err != nil || read[0] != sample {
			t.Fatalf("%v is read as %v: %v", sample, read[0], err)
		}

		rows := &sample.Examples[0].Rows[r.IntN(2)]
		pattern := r.IntN(Patterns)
		otherPattern := (pattern + 1 + r.IntN(Patterns-1)) % Patterns
		for _, wrong := range []uint16{rows[otherPattern], OutputRow, uint16(RowCount(height))} {
			rows[pattern] = wrong
			if ReadSamples(read, sample.Append(nil), height) == nil {
				t.Fatalf("pattern %d may pick row %d", pattern, wrong)
			}
		}
	}
}

func TestSamplesAreCounted(t *testing.T) {
	sample := sampleOf([board.Width]uint32{}, 0)
	two := sample.Append(sample.Append(nil))
	for count := range 4 {
		err := ReadSamples(make([]Sample, count), two, 4)
		if (err == nil) != (count == 2) {
			t.Errorf("two samples, read as %d: %v", count, err)
		}
	}
}

func FuzzReadSamples(f *testing.F) {
	empty := sampleOf([board.Width]uint32{}, 0)
	f.Add(empty.Append(nil), uint8(1))
	f.Fuzz(func(t *testing.T, data []byte, count uint8) {
		samples := make([]Sample, count)
		if ReadSamples(samples, data, 4) != nil {
			return
		}
		var again []byte
		for _, sample := range samples {
			again = sample.Append(again)
		}
		if !slices.Equal(again, data) {
			t.Errorf("%x is written back as %x", data, again)
		}
	})
}
