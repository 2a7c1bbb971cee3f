package kernel

import (
	"math/rand/v2"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

// gamesFromBags returns games on random boards, each at a random point of its bag.
func gamesFromBags(r *rand.Rand, height, count int) []Game {
	games := make([]Game, count)
	for i := range games {
		supply := board.NewSupply(board.Bag, board.Seed(r.Uint64()))
		for range 1 + r.IntN(board.Pieces) {
			supply.Piece = supply.Deal()
		}
		b := oracle.RandomBoard(r, height)
		if i%2 == 0 { // a first row with gaps of every width
			cells := r.Uint32() & r.Uint32() >> r.IntN(32)
			for x := range b.Cols {
				b.Cols[x] = cells >> x & 1 * (1<<(1+r.IntN(3)) - 1)
			}
			b.Cols[r.IntN(board.Width)] = 0
		}
		games[i] = NewGame(0, supply)
		games[i].SetBoard(&b)
	}
	return games
}

// checkRatings holds every legal move's rating to the one that the plain interpreter gives.
func checkRatings(t *testing.T, k *Kernel, games []Game, height int, player *weights.Player) {
	t.Helper()
	k.Load(height, []*weights.Player{player})
	for _, move := range k.Rate(games).Of(0, len(games)) {
		if move.Rating() == Illegal {
			continue
		}
		g := &games[move.Game()]
		b := g.Board(height)
		var m board.Move
		b.Drop(g.Piece, move.Placement(), &m)
		want := 0
		for j, f := range player.Features {
			want += int(player.Low[j]) * f.Raw(player.Timing.View(&m))
		}
		if int(move.Rating()) != want {
			t.Fatalf("%s: %v at %v on %q is rated %d, want %d",
				player.Features[0].Formula().Text, g.Piece, move.Placement(), b.Rows(), move.Rating(), want)
		}
	}
}

func TestFormulasAreRightAtTheWallsAndAtEveryReach(t *testing.T) {
	const height = 18
	r := rand.New(rand.NewPCG(11, 12))
	games := gamesFromBags(r, height, 160)
	for i, text := range []string{
		"sum(left(left(left(heights))) * right(right(right(heights))))",
		"sum(right(right(right(right(right(right(heights)))))) + x)",
		"sum(left(left(left(left(left(left(heights)))))) * heights)",
		"sum(left(heights == 0) + right(heights < 2) * 3)",
		"sum(left(diff(heights)) * right(diff(heights)))",
		"sum(left(right(empty)) & right(hole) & left(landed | previous))",
		"min(diff(heights)[1:8]) + 30*max(heights[2:9] - 9)",
		"sum(min(left(heights) + 24*(x == 0), right(heights) + 24*(x == 9)))",
		"sum(per_row(filled[2:5]) == 2) + sum(left(heights[4:5]))",
		"sum(left(heights > max_height - 2)) + sum(right(heights * 0 + holes))",
		"sum(pow(heights, 0.5)) + pow(holes, 0.7) + sum(left(pow(heights + 1, -0.5)))",
		"bag_t * heights[0] + sum(heights > 3*bag_i) - bag_z",
		"sum(top(previous) * top(landed)) + sum(filled * run_below(hole))",
		"sum(filled * sum_above(hole | filled)) + sum(previous * sum_below(filled)) + sum(filled * sum_above(filled))",
		"0 * holes + board_height",
	} {
		list := testenv.Must(features.Formulas{"f": text}.Features())(t)
		player := &weights.Player{Features: list, Low: []int16{-3}, Timing: timings[i%2]}
		for _, kind := range Available() {
			checkRatings(t, New(kind), games, height, player)
		}
	}
}

func TestTheBlockOfTheBagSeesEachGamesOwnBag(t *testing.T) {
	const height = 16
	r := rand.New(rand.NewPCG(13, 14))
	games := gamesFromBags(r, height, 200)
	list := testenv.Must(features.Parse("bag"))(t)
	for _, kind := range Available() {
		checkRatings(t, New(kind), games, height, &weights.Player{Features: list, Low: randomVectors(r, list)[0]})
	}
}

// A kernel keeps its programs from one Load to the next, unless something that they depend on has changed.
func TestLoadingAgainTakesTheNewHeightTimingAndWeights(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 16))
	list := testenv.Must(features.Formulas{"f": "board_height * sum(filled)", "g": "burial"}.Features())(t)
	games := gamesFromBags(r, 10, 60)
	for _, kind := range Available() {
		k := New(kind)
		checkRatings(t, k, games, 10, &weights.Player{Features: list, Low: []int16{1, 2}})
		checkRatings(t, k, games, 10, &weights.Player{Features: list, Low: []int16{-5, 7}})
		checkRatings(t, k, games, 12, &weights.Player{Features: list, Low: []int16{-5, 7}})
		checkRatings(t, k, games, 12, &weights.Player{Features: list, Low: []int16{-5, 7}, Timing: weights.Before})
	}
}
