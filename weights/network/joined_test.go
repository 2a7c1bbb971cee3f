package network

import (
	"math/rand/v2"
	"testing"

	"stackwright/board"
)

// joinedRows returns the rows of a Joined that a board picks, from those that it picks in the network.
func joinedRows(cols [board.Width]uint32, rows [Patterns]uint16) [JoinedPatterns]uint16 {
	o := outlineOf(cols)
	joined := []uint16{rows[0]}
	for _, table := range JoinedTables {
		form := 0
		for _, d := range table.Digits {
			values := [...]int{Step: o.steps[d.Column], Cover: o.cover(d.Column), Dig: o.dig(d.Column)}
			form = form*d.Forms() + values[d.Kind]
		}
		joined = append(joined, uint16(table.FirstRow+form))
	}
	for _, row := range rows[1+digitPatterns:] {
		joined = append(joined, row+uint16(FirstUnjoinedRow-firstCellsRow))
	}
	return [JoinedPatterns]uint16(joined)
}

func TestAJoinedNetworkGivesTheSameRisks(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	n := New(board.MaxHeight)
	for i := range n.Rows {
		for u := range Units {
			n.Rows[i][u] = int16(r.Uint32()) // so that sums wrap
		}
	}
	for range 2000 {
		// The two images need not be each other's mirror.
		var plain Inputs
		var joined JoinedInputs
		for image := range plain.Rows {
			cols := randomBoard(r, 1+r.IntN(board.MaxHeight))
			plain.Rows[image] = sampleOf(cols, uint8(r.IntN(1<<Pieces))).Examples[0].Rows[0]
			joined.Rows[image] = joinedRows(cols, plain.Rows[image])
		}
		for f := range Features {
			plain.Features[f] = int16(r.IntN(100))
		}
		joined.Features = plain.Features

		if got, want := n.Joined().Risk(&joined), n.Risk(&plain); got != want {
			t.Fatalf("%v: a risk of %d, want %d", plain, got, want)
		}
		if got := joined.Split(); got != plain {
			t.Fatalf("%v is split into %v, want %v", joined, got, plain)
		}
	}
}
