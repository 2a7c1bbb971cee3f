package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

// anywhere lets a piece rest wherever it fits, but not in one column that depends on the board. So its lists are
// longer than those of any real way to move, and some drops are out of reach.
var anywhere = board.RegisterMovement("anywhere", reachAnywhere)

func reachAnywhere(list []board.Landing, _ board.Rules, b *board.Board, p board.Piece) []board.Landing {
	var found board.Reachable
	restingPlaces(b, p, &found)
	barred := int(b.Cols[0] % board.Width)
	return append(list, slices.DeleteFunc(found.Tucks, func(at board.Landing) bool { return at.Column == barred })...)
}

// hollowBoard returns a random board. One in three has every other pair of rows emptied, which makes many tucks.
func hollowBoard(r *rand.Rand, height int) board.Board {
	b := oracle.RandomBoard(r, height)
	if r.IntN(3) == 0 {
		for x := range b.Cols {
			b.Cols[x] &= 0x44444444
		}
	}
	return b
}

func randomPlayer(r *rand.Rand, list []*features.Feature, timing weights.Timing) *weights.Player {
	player := &weights.Player{Features: list, SwitchHeight: 6, Timing: timing}
	for range list {
		player.Low = append(player.Low, int16(r.IntN(7)-3)) // few values, so that there are ties
		player.High = append(player.High, int16(r.IntN(7)-3))
	}
	return player
}

// checkReachable holds every candidate's rating and board, and the move that is played, to the plain search's.
// It returns the most moves that a position had.
func checkReachable(t *testing.T, k *Kernel, r *rand.Rand, player *weights.Player, height, count int) (most int) {
	t.Helper()
	const copies = 16 // so many go through the sieve
	rules := board.Rules{Height: height, Movement: anywhere}
	k.Load(height, []*weights.Player{player})
	k.Under(rules.Lister())
	all := make([]position, count)
	for i := range all {
		all[i] = position{board: hollowBoard(r, height), piece: board.Piece(r.IntN(board.Pieces))}
	}
	played := gamesOf(slices.Repeat(all, copies), 1)
	k.Play(played)
	got, ends := k.Best(gamesOf(all, 1), 1000, Nothing)
	first := 0
	for i, p := range all {
		state := board.Outlook{}.State(p.board, p.piece)
		moves := rules.LegalMoves(state)
		rating := func(m board.Move) (sum int) {
			for j, f := range player.Features {
				sum += int(player.VectorFor(p.board.Stack())[j]) * f.Raw(player.Timing.View(&m))
			}
			return sum
		}
		ratings := map[board.Landing]int{}
		for _, m := range moves {
			ratings[m.Landing()] = rating(m)
		}
		slices.SortStableFunc(moves, func(a, b board.Move) int { return ratings[b.Landing()] - ratings[a.Landing()] })
		if ends[i]-first != len(moves) || played[i].Lost() != (len(moves) == 0) {
			t.Fatalf("%v on %q has %d moves, want %d", p.piece, p.board.Rows(), ends[i]-first, len(moves))
		}
		for j, m := range moves {
			g := got.Games[first+j]
			rated := int(got.Moves[first+j].Rating())
			if rated != ratings[m.Landing()] || g.Cols != m.After.Cols || int(g.Lines) != m.Lines {
				t.Fatalf("%v at %v on %q is rated %d, want %d", p.piece, m.Landing(), p.board.Rows(), rated, rating(m))
			}
		}
		if len(moves) > 0 && played[i] != got.Games[first] {
			t.Fatalf("%v on %q: played %+v, want %+v", p.piece, p.board.Rows(), played[i], got.Games[first])
		}
		first = ends[i]
		most = max(most, len(moves))
	}
	return most
}

func TestPlacedPiecesAreRatedAsByThePlainSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(26, 1))
	lists := [][]*features.Feature{
		features.All(),
		testenv.Must(features.Parse("rich,contest,spawn"))(t),
		testenv.Must(features.Parse("contest,burial,t_slots,contact_blocks"))(t),
		testenv.Must(features.Parse("lines"))(t), // under which most moves tie
	}
	most := 0
	for _, kind := range Available() {
		k := New(kind)
		for _, list := range lists {
			for _, timing := range timings {
				for _, height := range []int{6, 24} {
					most = max(most, checkReachable(t, k, r, randomPlayer(r, list, timing), height, 16))
				}
			}
		}
	}
	if most < 100 {
		t.Errorf("the longest list had only %d moves", most)
	}
}
