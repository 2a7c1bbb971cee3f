package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

func TestChoosersAgreeWithRatingEveryMove(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for _, kind := range Available() {
		k := New(kind)
		for _, names := range []string{"dellacherie", "holes,lines", "rich,contest", "dt,burial"} {
			for _, height := range []int{6, 24} {
				checkChoosers(t, k, r, names, height, 250)
			}
		}
	}
}

// checkChoosers holds RateBest and RateAhead to the ways that rate every move, and make a game of each that is kept.
func checkChoosers(t *testing.T, k *Kernel, r *rand.Rand, names string, height, count int) {
	t.Helper()
	list := testenv.Must(features.Parse(names))(t)
	var players []*weights.Player
	for _, vector := range randomVectors(r, list) {
		for i := range vector {
			vector[i] /= 1 << 13 // which leaves few values, and so many ties
		}
		players = append(players, &weights.Player{Features: list, Low: vector})
	}
	k.Load(height, players)
	k.Follow(board.Rules{Hold: true})
	games := randomGames(r, height, count, len(players))

	checkRateBest(t, k, games, mostTop)
	moves := checkRateBest(t, k, games, 3)
	got := slices.Clone(k.RateAhead(games, moves, 1))
	if want := rateAheadPlainly(k, games, moves, 1); !slices.Equal(got, want) {
		t.Fatalf("%s, height %d: RateAhead gives\n%v, want\n%v", names, height, got, want)
	}
}

func randomGames(r *rand.Rand, height, count, players int) []Game {
	piece := func() board.Piece { return board.Piece(r.IntN(board.Pieces)) }
	games := make([]Game, count)
	for i := range games {
		supply := board.Supply{Piece: piece(), Held: piece(), Next: [board.MaxPreview]board.Piece{piece(), piece()}}
		games[i] = NewGame(i%players, supply)
		games[i].SetBoard(new(oracle.RandomBoard(r, height)))
	}
	return games
}

func checkRateBest(t *testing.T, k *Kernel, games []Game, keep int) (want []Candidate) {
	t.Helper()
	all := k.Rate(games)
	for i := range games {
		want = Select(want, all.Of(i, i+1), keep)
	}
	if got, _ := k.shortlist(games, keep); !slices.Equal(got, want) {
		t.Fatalf("the best %d are\n%x, want\n%x", keep, got, want)
	}
	return want
}

func rateAheadPlainly(k *Kernel, games []Game, moves []Candidate, place int) []int32 {
	played := k.Apply(games, moves, MoveRatings)
	after := slices.Clone(played.Games)
	moveRatings := slices.Clone(played.MoveRatings)
	best := slices.Repeat([]int32{Illegal}, len(moves))
	for _, held := range []bool{false, true} {
		for i := range after {
			after[i].Piece = after[i].Next[place]
			if held {
				after[i].Piece = after[i].Held
			}
		}
		for i, rating := range k.BestRatings(after) {
			raise(&best[i], moveRatings[i], rating)
		}
	}
	return best
}

func TestRatingsTooLargeForAKeyAreStillRanked(t *testing.T) {
	const height = 24
	list := testenv.Must(features.Parse("landing_squared,row_transitions"))(t)
	games := randomGames(rand.New(rand.NewPCG(9, 10)), height, 300, 1)
	for _, kind := range Available() {
		for _, weight := range []int16{math.MaxInt16, -math.MaxInt16} {
			k := New(kind)
			k.Load(height, []*weights.Player{{Features: list, Low: []int16{weight, weight}}})
			best := checkRateBest(t, k, games, mostTop)
			isTooLarge := func(c Candidate) bool { return max(c.Rating(), -c.Rating()) >= topLimit }
			if !slices.ContainsFunc(best, isTooLarge) {
				t.Error("no rating is too large")
			}
		}
	}
}

func TestTheSelfTestFindsAWrongChooser(t *testing.T) {
	nothing := func(*uint32, uint64) {}
	for name, spoil := range map[string]func(*variant){
		"top four":  func(v *variant) { v.topFour = nothing },
		"top eight": func(v *variant) { v.topEight = v.topFour },
		"play":      func(v *variant) { v.play = v.rate },
	} {
		for class := range engineCount {
			wrong := unproven()
			spoil([]*variant{lowEngine: wrong.low, tallEngine: wrong.tall}[class])
			if playsAs(newKernel(wrong), newKernel(targets[0])) {
				t.Errorf("a fault in %s of engine %d passes", name, class)
			}
		}
	}
}

func TestTheSelfTestUsesEveryBlock(t *testing.T) {
	var used uint64
	watched := unproven()
	for _, r := range []*routine{&watched.low.rate, &watched.low.rateWithValues} {
		rate := *r
		*r = func(frame, out *uint32, blocks uint64) {
			used |= blocks
			rate(frame, out, blocks)
		}
	}
	playTestPositions(newKernel(watched), RandomNetwork(selfTestHeight))
	for name, s := range slots {
		isJoint := s.block >= firstJoint && s.block <= lastJoint && used>>jointBit&1 == 1
		if used>>s.block&1 == 0 && !isJoint {
			t.Errorf("the self-test never computes %s", name)
		}
	}
}
