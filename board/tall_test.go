package board_test

import (
	"maps"
	"math/rand/v2"
	"testing"

	"stackwright/board"
	"stackwright/internal/oracle"
)

// randomTall returns a board of up to 40 rows. Its upper part is loose, so that kicks can carry a piece upwards.
func randomTall(r *rand.Rand) (b board.Tall) {
	low := oracle.RandomBoard(r, 18+r.IntN(7))
	top := r.IntN(board.TallHeight + 1)
	for x, column := range low.Cols {
		b[x] = uint64(column)
		for y := 16; y < top; y++ {
			if r.IntN(4) == 0 {
				b[x] |= 1 << y
			}
		}
	}
	return b
}

func TestATallBoardsLandingsAreTheModels(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	highest, highSpins, blocked := 0, 0, 0
	for range 400 {
		b := randomTall(r)
		for p := range board.Piece(board.Pieces) {
			got := map[[4][2]int]string{}
			landings := b.Landings(p)
			for _, at := range landings {
				rest := oracle.RestOf(p, at, board.TallHeight)
				got[rest.Cells] = rest.Spin
				highest = max(highest, at.Row)
				if at.Spin != board.NoSpin && at.Row > board.VisibleHeight {
					highSpins++
				}
			}
			want := oracle.TallGrid(b).DuelRests(p)
			if !maps.Equal(got, want) || len(got) != len(landings) || b.CanAppear(p) != (want != nil) {
				t.Fatalf("%v on %x:\n%v\nwant\n%v", p, b, got, want)
			}
			if want == nil {
				blocked++
			}
		}
	}
	if highest < board.MaxHeight || highSpins == 0 || blocked == 0 {
		t.Errorf("the cases are too tame: row %d at most, %d high spins, %d blocked", highest, highSpins, blocked)
	}
}

func TestCentresAreTheProtocols(t *testing.T) {
	// Each list says the same cells, whose box has its bottom left corner at column 3 and row 5.
	for _, c := range []struct {
		piece   board.Piece
		turn    int
		centres [][3]int // facing, x and y
	}{
		{board.O, 0, [][3]int{{0, 3, 5}, {1, 3, 6}, {2, 4, 6}, {3, 4, 5}}},
		{board.I, 0, [][3]int{{0, 4, 5}, {2, 5, 5}}},
		{board.I, 1, [][3]int{{1, 3, 7}, {3, 3, 6}}},
		{board.S, 0, [][3]int{{0, 4, 5}, {2, 4, 6}}},
		{board.S, 1, [][3]int{{1, 3, 6}, {3, 4, 6}}},
		{board.Z, 0, [][3]int{{0, 4, 5}, {2, 4, 6}}},
		{board.Z, 1, [][3]int{{1, 3, 6}, {3, 4, 6}}},
		{board.T, 2, [][3]int{{2, 4, 6}}},
		{board.J, 3, [][3]int{{3, 4, 6}}},
		{board.L, 1, [][3]int{{1, 3, 6}}},
	} {
		want := board.Landing{Placement: board.Placement{Turn: c.turn, Column: 3}, Row: 5}
		for _, centre := range c.centres {
			if got := (board.Centre{Facing: centre[0], X: centre[1], Y: centre[2]}).Landing(c.piece); got != want {
				t.Errorf("%v at %v: %v, want %v", c.piece, centre, got, want)
			}
		}
		if got := want.Centre(c.piece); [3]int{got.Facing, got.X, got.Y} != c.centres[0] {
			t.Errorf("%v at %v: %v, want %v", c.piece, want, got, c.centres[0])
		}
	}
}
