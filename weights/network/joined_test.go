package network

import (
	"math/rand/v2"
	"testing"

	"stackwright/board"
)

// pairsOf returns the pairs of a Joined that a board picks, given the rows that it picks in the network.
func pairsOf(cols [board.Width]uint32, rows [Patterns]uint16) [JoinedPatterns]uint16 {
	o := outlineOf(cols)
	pairs := []uint16{FirstBagPair + rows[0] - FirstBagRow}
	for _, table := range JoinedTables {
		form := 0
		for _, d := range table.Digits {
			values := [...]int{Step: o.steps[d.Column], Cover: o.cover(d.Column), Dig: o.dig(d.Column)}
			form = form*d.Forms() + values[d.Kind]
		}
		pairs = append(pairs, uint16(table.First+form))
	}
	for _, row := range rows[1+digitPatterns:] {
		pairs = append(pairs, row+uint16(FirstCellsPair-firstCellsRow))
	}
	return [JoinedPatterns]uint16(pairs)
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
		var plain Inputs
		cols := randomBoard(r, 1+r.IntN(board.MaxHeight))
		plain.SetPatterns(cols, uint8(r.IntN(1<<Pieces)))
		for f := range Features {
			plain.Features[f] = int16(r.IntN(100))
		}
		joined := JoinedInputs{Features: plain.Features, Pairs: pairsOf(cols, plain.Rows[0])}

		if got, want := n.Joined().Risk(&joined), n.Risk(&plain); got != want {
			t.Fatalf("%v: a risk of %d, want %d", plain, got, want)
		}
		if got := joined.Split(); got != plain {
			t.Fatalf("%v is split into %v, want %v", joined, got, plain)
		}
	}
}
