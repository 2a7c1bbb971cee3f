package board_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"stackwright/board"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

// ledges returns a low stack with a rough top and a few hollows, which has many tucks and spins.
func ledges(r *rand.Rand, height int) board.Board {
	b := board.Board{Height: height}
	stack := 3 + r.IntN(height-6)
	for x := range b.Cols {
		cells := r.Uint32() | r.Uint32()&r.Uint32()
		b.Cols[x] = cells & (1<<(stack-r.IntN(4)) - 1)
	}
	b.Cols[r.IntN(board.Width)] = 0 // so no row is full
	return b
}

func TestAListerFindsTheSpinsAndTheTucks(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 8))
	boards := []func(*rand.Rand, int) board.Board{ledges, ledges, caves, oracle.RandomBoard}
	got := board.Reachable{WithSpins: true}
	for _, movement := range []board.Movement{board.SRS, board.SRS20G} {
		rules := board.Rules{Movement: movement}
		list := rules.Lister()
		var counts [board.FullSpin + 1]int
		for i := range testenv.Size(10_000, 300_000) {
			b := boards[i%len(boards)](r, 8+r.IntN(board.MaxHeight-7))
			piece := []board.Piece{board.T, board.Piece(r.IntN(board.Pieces))}[r.IntN(2)]
			var want board.Reachable
			for _, m := range rules.Moves(board.State{Board: b}, piece) {
				counts[m.Spin]++
				if isDrop(m) && m.Spin == board.NoSpin {
					want.Drops |= 1 << (16*m.Turn + m.Column)
				} else {
					want.Tucks = append(want.Tucks, m.Landing())
				}
			}
			list(&b, piece, &got)
			slices.SortFunc(got.Tucks, compareLandings)
			if got.Drops != want.Drops || !slices.Equal(got.Tucks, want.Tucks) {
				t.Fatalf("moves %v: %v on %d rows %q has %v, want %v", movement, piece, b.Height, b.Rows(), got, want)
			}
		}
		if slices.Min(counts[:]) < 100 {
			t.Errorf("moves %v: too few of some spin: %v", movement, counts)
		}
	}
}

// BenchmarkListing lists the moves in the positions of a well-played game.
func BenchmarkListing(b *testing.B) {
	player := testenv.Must(testenv.Must(weights.Shipped("dt20"))(b).Player())(b)
	for _, movement := range movesByKeys {
		rules := survival(20)
		rules.Movement = movement
		var states []board.State
		for seed := board.Seed(1); len(states) < 4000; seed++ {
			for state := rules.Deal(rules.NewState(seed)); !state.Over() && len(states) < 4000; {
				states = append(states, state)
				state = rules.Deal(rules.Play(state, player.Search(rules, state)[0]).State)
			}
		}
		b.Run(movement.String(), func(b *testing.B) {
			list := rules.Lister()
			var found board.Reachable
			for i := 0; b.Loop(); i++ {
				state := &states[i%len(states)]
				list(&state.Board, state.Supply.Piece, &found)
			}
		})
	}
}
