package kernel

import (
	"fmt"
	"math"
	"slices"
	"time"

	"stackwright/board"
	"stackwright/features"
	"stackwright/weights"
	"stackwright/weights/network"
)

// SelfTest returns the kind to use for long work. The widest kind may never have been proven on hardware. It is then
// chosen only if it plays some positions exactly as pure Go does, and is no slower than the widest proven kind.
// If it played other moves, the error says so, and the kind that is returned is still good.
func SelfTest() (Kind, error) { return selfTest(targets) }

func selfTest(offered []target) (Kind, error) {
	pureGo := offered[0]
	widest := offered[len(offered)-1]
	proven := widestProven(offered)
	if widest.proven {
		return proven.kind, nil
	}
	tried := newKernel(widest)
	reference := newKernel(pureGo)
	if !playsAs(tried, reference) {
		return proven.kind, fmt.Errorf("the %s kernel played other moves than pure Go on this CPU, "+
			"so %s is used instead. Please report that, with the CPU's name", widest.kind, proven.kind)
	}
	if proven.kind != pureGo.kind {
		reference = newKernel(proven)
	}
	if isNoSlower(tried, reference) {
		return widest.kind, nil
	}
	return proven.kind, nil
}

const selfTestHeight = 20

// playsAs reports whether two kernels give the same results in the test positions.
func playsAs(tried, reference *Kernel) (same bool) {
	defer func() {
		if recover() != nil { // a wrong result may be used as an index, and be out of range
			same = false
		}
	}()
	critic := RandomNetwork(selfTestHeight)
	got := playTestPositions(tried, critic)
	want := playTestPositions(reference, critic)
	return slices.Equal(got.games, want.games) && slices.Equal(got.numbers, want.numbers)
}

// RandomNetwork returns a critic's network for boards of that height, whose weights are bytes of noise.
func RandomNetwork(height int) *network.Network {
	critic := network.New(height)
	random := board.Seed(2)
	for i := range critic.Rows {
		noise := random.Next()
		for unit := range critic.Rows[i] {
			critic.Rows[i][unit] = int16(int8(noise >> unit))
		}
	}
	return critic
}

// testResults are the games after their moves, and the ratings or features' values that the kernel gave.
type testResults struct {
	games   []Game
	numbers []int32
}

func (r *testResults) add(games []Game, numbers []int32) {
	r.games = append(r.games, games...)
	r.numbers = append(r.numbers, numbers...)
}

// playTestPositions goes through every sort of routine: the sieve, the raters, formulas, placed pieces, those of a
// search, and the critic.
func playTestPositions(k *Kernel, critic *network.Network) (results testResults) {
	const (
		few    = 2 * board.Pieces // one game for each piece and engine, which is too few for a wide sieve
		enough = 12 * few         // twelve fill enough lanes of the widest sieve
	)
	random := board.Seed(1)
	start := func(featureNames string, games int) []Game {
		k.Load(selfTestHeight, testPlayers(&random, featureNames))
		return testGames(&random, games)
	}

	games := start("rich,contest,spawn", enough) // the blocks of the sieve
	results.add(games, k.Play(games))

	games = start("burial,t_slots,contact_blocks,height_range", enough) // formulas in the sieve
	results.add(games, k.Play(games))

	games = start("first-row,versus,height_variance,weighted_cells,bag_wide_gap", few) // what only the rater computes
	best, _ := k.Best(games, 1, Values)
	results.add(best.Games, best.Values)

	games = start("contest,burial", few) // pieces that are already placed
	hollowOut(games)
	k.Under(restingPlaces)
	for _, move := range k.Rate(games).all {
		results.numbers = append(results.numbers, move.Rating())
	}
	results.add(games, k.Play(games))

	games = start("dellacherie,contest", enough) // a search's best few moves, and the piece after them
	for _, keep := range []int{mostTop, 2} {
		best, _ = k.Best(games, keep, MoveRatings)
		results.add(best.Games, best.MoveRatings)
	}
	results.add(nil, k.RateAhead(games, best.Moves, 0))

	games = start("dellacherie", few) // for which the sieve rates only what that piece changes
	best, _ = k.Best(games, mostTop, Nothing)
	results.add(nil, k.RateAhead(games, best.Moves, 0))

	games = start("holes", few)
	k.critic = critic
	results.add(games, k.PlaySafest(games))
	return results
}

// hollowOut empties two low rows in the left of each board, which leaves room under an overhang.
func hollowOut(games []Game) {
	const rows, columns = 0b110, 4
	for i := range games {
		b := games[i].Board(selfTestHeight)
		for x := range columns {
			b.Cols[x] &^= rows
		}
		games[i].SetBoard(&b)
	}
}

// restingPlaces lists every place where a piece fits and cannot fall, even one that is walled in, as a tuck.
func restingPlaces(b *board.Board, p board.Piece, out *board.Reachable) {
	out.Drops = 0
	out.Tucks = out.Tucks[:0]
	for _, at := range p.Placements() {
		fitsBelow := false
		for row := range b.Height {
			landing := board.Landing{Placement: at, Row: row}
			fits := b.Fits(p, landing)
			if fits && !fitsBelow {
				out.Tucks = append(out.Tucks, landing)
			}
			fitsBelow = fits
		}
	}
}

// testPlayers returns two players with random weights from -512 to 511.
func testPlayers(random *board.Seed, featureNames string) []*weights.Player {
	list, _ := features.Parse(featureNames) // they are built in, so there is no error
	players := []*weights.Player{{Features: list}, {Features: list}}
	for range list {
		for _, player := range players {
			player.Low = append(player.Low, int16(random.Next())>>6)
		}
	}
	return players
}

// testGames returns games with every piece, on boards that are low and tall by turns.
func testGames(random *board.Seed, n int) []Game {
	const tallStack = 10
	games := make([]Game, n)
	for i := range games {
		b := testBoard(random, uint64(i%2*tallStack))
		supply := board.Supply{Piece: board.Piece(i % board.Pieces), Held: board.Piece(random.Next() % board.Pieces)}
		supply.Next[0] = board.Piece(random.Next() % board.Pieces)
		games[i] = NewGame(i%2, supply)
		games[i].SetBoard(&b)
	}
	return games
}

// testBoard returns a board with a rough top, some holes, and one empty column, so that there are rows to clear.
func testBoard(random *board.Seed, leastStack uint64) board.Board {
	b := board.Board{Height: selfTestHeight}
	stack := leastStack + random.Next()%8
	well := int(random.Next() % board.Width)
	for x := range b.Cols {
		if x == well {
			continue
		}
		// Half of the random bits are set. Each union with other bits squares the share of empty cells.
		cells := random.Next()
		cells |= cells >> 32 // one in four is empty
		cells |= cells >> 11 // one in sixteen
		height := stack + random.Next()%3
		b.Cols[x] = uint32(cells) & (1<<height - 1)
	}
	return b
}

// isNoSlower times both kernels by turns, and compares their best times.
func isNoSlower(tried, reference *Kernel) bool {
	const rounds, poolSize = 3, 1024
	games := make([]Game, poolSize)
	triedBest := time.Duration(math.MaxInt64)
	referenceBest := triedBest
	for range rounds {
		triedBest = min(triedBest, timeOpening(tried, games))
		referenceBest = min(referenceBest, timeOpening(reference, games))
	}
	return triedBest <= referenceBest // they may be equal on a coarse clock, which favours the wider
}

// timeOpening returns how long the kernel takes for the first few turns of the games, always with the same pieces.
func timeOpening(k *Kernel, games []Game) time.Duration {
	const turns = 3
	k.Load(selfTestHeight, []*weights.Player{dellacherie()})
	clear(games)
	random := board.Seed(1)
	began := time.Now()
	for range turns {
		for i := range games {
			games[i].Piece = board.Piece(random.Next() % board.Pieces)
		}
		k.Play(games)
	}
	return time.Since(began)
}

// dellacherie returns Pierre Dellacherie's player.
func dellacherie() *weights.Player {
	list, _ := features.Parse("dellacherie") // the set is built in, so there is no error
	return &weights.Player{Features: list, Low: []int16{-1, 2, -2, -2, -8, -2}}
}
