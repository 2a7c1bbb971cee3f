package duel

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"stackwright/board"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/internal/versus"
	"stackwright/weights"
)

func shipped(t *testing.T, name string) *weights.Player {
	return testenv.Must(testenv.Must(weights.Shipped(name))(t).Player())(t)
}

// wild is a player that attacks whenever it can, lies about its spins, and suggests nonsense first.
type wild struct {
	versus.Player
	random    *rand.Rand
	suggested []versus.Move
	told      versus.Move
	restarts  int
}

func (w *wild) Suggest(p *versus.Position) ([]versus.Move, error) {
	r := w.random
	moves, _ := w.Player.Suggest(p)
	worth := func(m versus.Move) int {
		after := *p
		_, attack := after.Play(m)
		return attack + int(m.Spin)
	}
	slices.SortStableFunc(moves, func(a, b versus.Move) int { return worth(b) - worth(a) })
	nonsense := moves[r.IntN(len(moves))]
	nonsense.Piece = board.Piece(r.IntN(board.Pieces))
	nonsense.Turn = 0
	nonsense.Row -= r.IntN(3)
	switch r.IntN(100) {
	case 0:
		moves = []versus.Move{nonsense}
	case 1, 2, 3, 4, 5, 6, 7, 8, 9:
		moves = slices.Insert(moves, 0, nonsense)
	}
	for i := range moves {
		moves[i].Spin = board.Spin(r.IntN(3))
	}
	w.suggested = moves
	return moves, nil
}

func (w *wild) Played(m versus.Move, _ []board.Piece) { w.told = m }

func (w *wild) Restart(*versus.Position) { w.restarts++ }

// loadedBoard returns a board with a well that is ready for many clears, and perhaps a tower at a wall.
func loadedBoard(r *rand.Rand) (b board.Tall) {
	for x, column := range oracle.RandomBoard(r, 4+r.IntN(3)).Cols {
		b[x] = uint64(column)
	}
	well := 1 + r.IntN(board.Width-1)
	b[well] = 0
	b.Raise(slices.Repeat([]int{well}, r.IntN(14)))
	if r.IntN(2) == 0 {
		b[0] |= (1<<(22+r.IntN(9)) - 1) &^ (1<<b.Stack() - 1)
	}
	return b
}

// modelOf returns the model of a game that has not begun, with the same boards and the same luck.
func modelOf(g *game, seed board.Seed) *oracle.Duel {
	model := &oracle.Duel{ToMove: g.toMove}
	for i := range model.Sides {
		supply := board.NewSupply(board.Bag, seed.Derive(uint64(i), pieceStream))
		garbage := seed.Derive(uint64(i), garbageStream)
		holes := func(rows int) []int {
			holes := make([]int, rows)
			board.DrawHoles(board.Seed(garbage.Next()), holes)
			return holes
		}
		model.Sides[i] = &oracle.Duelist{Grid: oracle.TallGrid(g.sides[i].position.Board), Deal: supply.Deal, Holes: holes}
		model.Sides[i].FillQueue()
	}
	return model
}

func placed(m versus.Move) oracle.Placed {
	return oracle.Placed{Piece: m.Piece, Rest: oracle.RestOf(m.Piece, m.Landing, board.TallHeight)}
}

func checkSide(t *testing.T, s *side, model *oracle.Duelist) {
	t.Helper()
	p := s.position
	var held []board.Piece
	if p.Holding {
		held = append(held, p.Held)
	}
	batches := slices.DeleteFunc([]int{s.waiting}, func(rows int) bool { return rows == 0 })
	const format = "queue %v, held %v, streak %v, waiting %v, %d pieces, %d attack"
	got := fmt.Sprintf(format, p.Queue, held, p.Streak, batches, s.pieces, s.attack)
	want := fmt.Sprintf(format, model.Queue, model.Held, model.Streak, model.Batches, model.Pieces, model.Attack)
	if got != want || !slices.Equal(oracle.TallGrid(p.Board), model.Grid) {
		t.Fatalf("%s on %x, want %s on %v", got, p.Board, want, model.Grid)
	}
}

// checkReport checks that a player hears its own suggestion, unless it was wrong about a spin that cleared rows.
func checkReport(t *testing.T, turn *turn, player *wild, restarted bool) {
	t.Helper()
	want := player.suggested[slices.IndexFunc(player.suggested, turn.move.SamePlace)]
	corrected := turn.lines > 0 && want != turn.move
	if corrected {
		want = turn.move
	}
	if player.told != want {
		t.Fatalf("after %+v the player was told of %+v, want %+v", turn, player.told, want)
	}
	if restarted != (corrected || len(turn.holes) > 0) {
		t.Fatalf("after %+v, corrected: %v, restarted: %v", turn, corrected, restarted)
	}
}

// checkTurn plays a turn of a game and of its model, and returns what was notable in it.
func checkTurn(t *testing.T, g *game, model *oracle.Duel) (events map[string]bool) {
	t.Helper()
	own := &g.sides[g.toMove]
	player := own.player.(*wild)
	player.suggested = nil
	waiting, restarts := own.waiting, player.restarts
	turn, err := g.playTurn()

	var suggestions []oracle.Placed
	for _, m := range player.suggested {
		suggestions = append(suggestions, placed(m))
	}
	want := model.Turn(suggestions)
	if (turn == nil) != (want == nil) || turn != nil && placed(turn.move) != *want {
		t.Fatalf("played %+v, want %+v", turn, want)
	}
	if (err == nil) != (model.Ending == "") || errors.Is(err, errTooTall) != (model.Ending == "too tall") {
		t.Fatalf("%v, want the ending %q", err, model.Ending)
	}
	if g.toMove != model.ToMove {
		t.Fatalf("side %d is to move", g.toMove)
	}
	checkSide(t, &g.sides[0], model.Sides[0])
	checkSide(t, &g.sides[1], model.Sides[1])
	if turn == nil {
		return map[string]bool{err.Error(): true}
	}
	if err == nil {
		checkReport(t, turn, player, player.restarts > restarts)
	}
	return map[string]bool{
		errTooTall.Error():          err != nil,
		"part is cancelled":         turn.attack > 0 && turn.attack < waiting,
		"all is cancelled":          waiting > 0 && turn.attack > waiting,
		"a mini spin clears":        turn.move.Spin == board.MiniSpin && turn.lines > 0,
		"a full spin clears":        turn.move.Spin == board.FullSpin && turn.lines > 0,
		"a combo":                   own.position.Streak.Combo > 2,
		"a move above row 20":       turn.move.Row >= board.VisibleHeight,
		"the first was not legal":   !turn.move.SamePlace(player.suggested[0]),
		"a claimed spin is refused": turn.move.SamePlace(player.suggested[0]) && player.suggested[0].Spin > turn.move.Spin,
	}
}

func TestADuelAgreesWithTheModelMoveForMove(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	bot := testenv.Must(versus.NewBot(shipped(t, "dt20"), 1))(t)
	seen := map[string]int{}
	for seed := range board.Seed(testenv.Size(150, 3000)) {
		players := [2]versus.Player{&wild{Player: bot.Player(), random: r}, &wild{Player: bot.Player(), random: r}}
		g := newGame(players, seed, r.IntN(2))
		g.sides[0].position.Board = loadedBoard(r)
		g.sides[1].position.Board = loadedBoard(r)
		model := modelOf(g, seed)
		for turns := 0; turns < 24 && model.Ending == ""; turns++ { // by then the wells are used up
			for event, happened := range checkTurn(t, g, model) {
				if happened {
					seen[event]++
				}
			}
		}
	}
	t.Log(seen)
	if len(seen) != 11 { // those of checkTurn, and the two ways to have no move
		t.Errorf("some kind of turn did not occur: %v", seen)
	}
}

func TestADrawComesWhenTheModelSays(t *testing.T) {
	bot := testenv.Must(versus.NewBot(shipped(t, "dt20"), 1))(t)
	for first := range 2 {
		player := &wild{Player: bot.Player(), random: rand.New(rand.NewPCG(1, 1))}
		g := newGame([2]versus.Player{player, player}, 1, first)
		model := modelOf(g, 1)
		for i := range g.sides {
			g.sides[i].pieces = 597
			model.Sides[i].Pieces = 597
		}
		for !g.isDrawn() && model.Ending == "" {
			_, _ = g.playTurn()
			model.Turn([]oracle.Placed{placed(player.suggested[0]), placed(player.suggested[1])})
		}
		if !g.isDrawn() || model.Ending != "draw" {
			t.Errorf("drawn: %v, but the model's ending is %q", g.isDrawn(), model.Ending)
		}
	}
}
