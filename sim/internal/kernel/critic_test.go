package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"stackwright/board"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/weights"
	"stackwright/weights/network"
)

// checkCritic holds the kernel's moves and risks to those of the plain chooser, with a random critic.
func checkCritic(t *testing.T, k *Kernel, r *rand.Rand, all []position) {
	t.Helper()
	height, games := all[0].board.Height, gamesOf(all, 1)
	player := testenv.Must(testenv.Must(weights.Shipped("dellacherie"))(t).Player())(t)
	player.Critic = oracle.RandomCritic(r, height)
	player.Timing = timings[height/4%2]
	k.Load(height, []*weights.Player{player})
	boards := make([]board.Board, len(games))
	for i := range games {
		games[i].Supply = board.JudgeRules().NewSupply(0)
		games[i].GiveAll(board.Set(r.IntN(127)))
		games[i].Piece = all[i].piece
		boards[i] = games[i].Board(height)
	}
	moves, _ := k.Best(games, network.Shortlist, Risks)
	for i, move := range moves.Moves {
		var m board.Move
		boards[move.Game()].Drop(all[move.Game()].piece, move.Placement(), &m)
		want := player.Critic.Risk(&m)
		if moves.Risks[i].Log() != want || k.critic.Risk(&moves.Inputs[i]).Log() != want {
			t.Fatalf("%q, height %d: a risk of %v, want %v", m.After.Rows(), height, moves.Risks[i].Log(), want)
		}
	}
	for i, rating := range k.PlaySafest(games) {
		want, ok := player.Choose(&boards[i], all[i].piece)
		g := &games[i]
		same := ok && g.Placement() == want.Placement && g.Cols == want.After.Cols &&
			network.Risk(-rating).Log() == player.Critic.Risk(&want)
		if g.Lost() == ok || ok && !same {
			t.Fatalf("%v on %q: got %v, want %v", all[i].piece, boards[i].Rows(), g.Placement(), want.Placement)
		}
	}
}

func TestKernelsPlayTheCriticsMoves(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, height := range []int{4, 10, 17, 24} {
		all := barePositions(r, height, testenv.Size(60, 1000))
		for _, kind := range Available() {
			checkCritic(t, New(kind), r, all)
		}
	}
}

func TestTiesGoToTheWeights(t *testing.T) {
	all := barePositions(rand.New(rand.NewPCG(7, 8)), 20, 100)
	player := testenv.Must(testenv.Must(weights.Shipped("bcts"))(t).Player())(t)
	k := New(Available()[len(Available())-1])
	player.Critic = weights.NewCritic(network.New(20))
	k.Load(20, []*weights.Player{player})
	with, without := gamesOf(all, 1), gamesOf(all, 1)
	k.PlaySafest(with)
	k.Play(without)
	if !slices.Equal(with, without) {
		t.Error("a critic that sees no difference changes moves")
	}
}
