package versus

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

func shipped(t *testing.T, name string) *weights.Player {
	return testenv.Must(testenv.Must(weights.Shipped(name))(t).Player())(t)
}

func pieces(letters string) (queue []board.Piece) {
	for _, letter := range letters {
		piece, _ := board.ParsePiece(string(letter))
		queue = append(queue, piece)
	}
	return queue
}

func randomPosition(r *rand.Rand) *Position {
	p := &Position{Holding: r.IntN(2) == 0, Held: board.Piece(r.IntN(board.Pieces))}
	p.Streak = board.Streak{Combo: []int{0, 3, 1 << 30}[r.IntN(3)], BackToBack: r.IntN(2) == 0}
	for range []int{0, 1, 2, 6, 50}[r.IntN(5)] {
		p.Add(board.Piece(r.IntN(board.Pieces)))
	}
	for x, column := range oracle.RandomBoard(r, board.MaxHeight).Cols {
		p.Board[x] = uint64(column)
	}
	return p
}

func TestTheBotSuggestsEachLegalMoveOnce(t *testing.T) {
	narrow := testenv.Must(NewBot(shipped(t, "modern"), 2))(t)
	guessing := testenv.Must(NewBot(shipped(t, "versus"), beamPerFuture*fewestFutures))(t)
	r := rand.New(rand.NewPCG(3, 4))
	overflowing := 0
	for round := range 400 {
		bot := []*Bot{narrow, guessing}[round%2]
		p := randomPosition(r)
		legal, got := p.LegalMoves(), bot.Suggest(p).Moves
		if len(got) != len(legal) || slices.ContainsFunc(legal, func(m Move) bool { return !slices.Contains(got, m) }) {
			t.Fatalf("%+v:\n%v\nwant, in any order,\n%v", p, got, legal)
		}
		if len(legal) > 0 && p.Board.Stack() > board.VisibleHeight {
			overflowing++
		}
	}
	if overflowing < 10 {
		t.Errorf("only %d positions had cells above the visible rows", overflowing)
	}
}

func TestTheBotsFirstMoveIsTheSearchs(t *testing.T) {
	player := shipped(t, "modern")
	player.Beam = 3
	bot := testenv.Must(NewBot(player, player.Beam))(t)
	state := rules.Deal(rules.NewState(5))
	for range 15 {
		want := player.Search(rules, state)[0]
		p := &Position{
			Queue: append([]board.Piece{state.Supply.Piece}, state.Supply.Next[:]...),
			Held:  state.Supply.Held, Holding: true, Streak: state.Streak, HasBag: true, Dealt: state.Board.Dealt,
		}
		for x, column := range state.Board.Cols {
			p.Board[x] = uint64(column)
		}
		if got := bot.Suggest(p).Moves[0]; got != (Move{Piece: want.Piece, Landing: want.Landing()}) {
			t.Fatalf("%+v: %v, want %v at %v", p, got, want.Piece, want.Landing())
		}
		state = rules.Deal(rules.Play(state, want).State)
	}
}

func TestTheBotDigsOutOfAStackAboveTheVisibleRows(t *testing.T) {
	bot := testenv.Must(NewBot(shipped(t, "dt20"), 8))(t)
	for seed := range board.Seed(3) {
		// Seventeen rows of garbage lie under a tower at each wall.
		p := &Position{Board: board.Tall{0: 1<<7 - 1, 1: 1<<5 - 1, 9: 1<<6 - 1}}
		p.Board.Raise(slices.Repeat([]int{5}, 17))
		supply := board.NewSupply(board.Bag, seed)
		for turn := 0; p.Board.Stack() > 12; turn++ {
			for len(p.Queue) < 6 {
				p.Add(supply.Deal())
			}
			moves := bot.Suggest(p).Moves
			if len(moves) == 0 || turn == 60 {
				t.Fatalf("seed %d: %d moves in turn %d, with a stack of %d", seed, len(moves), turn, p.Board.Stack())
			}
			p.Play(moves[0])
		}
	}
}

func TestWithNoRoomInTheVisibleRowsTheBotKeepsTheMiddleFree(t *testing.T) {
	bot := testenv.Must(NewBot(shipped(t, "dt20"), 8))(t)
	p := &Position{Queue: pieces("OOO")}
	for y := range board.VisibleHeight {
		p.Board.Raise([]int{y % board.Width})
	}
	p.Play(bot.Suggest(p).Moves[0])
	if len(p.LegalMoves()) == 0 {
		t.Errorf("the next piece cannot appear on %x", p.Board)
	}
}

func TestASearchSeesTheBagAtTheEndOfItsPreview(t *testing.T) {
	p := &Position{HasBag: true}
	for _, piece := range pieces("IJLOSTZ" + "ZTSOLJI" + "OI") {
		p.Add(piece)
	}
	p.Queue = p.Queue[2:]
	// With an empty hold the search takes seven pieces, which end with the second bag's Z and T.
	_, state, seen := p.visible()
	if seen != 7 || state.Board.Dealt != 1<<board.Z|1<<board.T {
		t.Errorf("it sees %d pieces, after which these are dealt: %07b", seen, state.Board.Dealt)
	}
}

func TestFuturesGoOnFromTheQueueAndKeepToTheBag(t *testing.T) {
	p := &Position{HasBag: true}
	for _, piece := range pieces("IJLOSTZ" + "ZTSOL") {
		p.Add(piece)
	}
	orders := map[string]bool{}
	for _, future := range p.futures(len(p.Queue)-1, DefaultBeam) {
		orders[fmt.Sprint([3]board.Piece(future))] = true
	}
	if want := (map[string]bool{"[L I J]": true, "[L J I]": true}); !maps.Equal(orders, want) {
		t.Errorf("the futures begin %v, want %v", orders, want)
	}
	if known := p.futures(6, DefaultBeam); len(known) != 1 || !slices.Equal(known[0], pieces("ZZTS")) {
		t.Errorf("a long queue gives the futures %v, want only its own next pieces", known)
	}
	if narrow := p.futures(6, weights.DefaultBeam); narrow != nil {
		t.Errorf("a narrow beam has the futures %v, want none", narrow)
	}
}

func TestAPolicyThatCannotPlayIsRefused(t *testing.T) {
	if _, err := NewBot(shipped(t, "critic20"), DefaultBeam); err == nil || !strings.Contains(err.Error(), "critic") {
		t.Errorf("a critic: %v", err)
	}
	if _, err := NewBot(shipped(t, "dt20"), weights.BeamAll); err == nil || !strings.Contains(err.Error(), "beam") {
		t.Errorf("beam all: %v", err)
	}
}
