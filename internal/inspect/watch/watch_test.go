package watch

import (
	"bytes"
	"image/gif"
	"slices"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/inspect/picture"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

func newGame(t *testing.T, rules board.Rules) *Game {
	player := testenv.Must(testenv.Must(weights.Shipped("lee"))(t).Player())(t)
	return testenv.Must(NewGame(rules, player, 1))(t)
}

func TestEachFrameShowsTheBoard(t *testing.T) {
	for _, garbage := range []float64{0, 0.2} {
		g := newGame(t, board.Rules{
			Objective: board.Survival, Height: 8, Randomizer: board.Bag, Hold: true, MaxPieces: 300, Garbage: garbage,
		})
		for !g.over() {
			g.advance()
			if g.settled() && g.frame.Columns() != g.state.Board.Cols {
				t.Fatalf("after %d pieces it shows\n%s", g.pieces, strings.Join(g.frame.Text(false), "\n"))
			}
		}
		showsGarbage := strings.Contains(strings.Join(g.frame.Text(false), ""), "#")
		if g.lines == 0 || showsGarbage != (garbage > 0) {
			t.Errorf("garbage %v: %s", garbage, g.Summary())
		}
	}
}

func TestTheTerminalShowsASpinAndItsAttackBesideAShortBoard(t *testing.T) {
	g := newGame(t, board.Rules{Objective: board.Attack, Height: 4, Randomizer: board.Bag, Movement: board.SRS})
	g.state.Board = testenv.Must(board.Parse(4, []string{"####......", "###...####", "####.#####"}))(t)
	g.state.Streak = board.Streak{Combo: 2, BackToBack: true}
	g.state = g.rules.Give(g.state, board.T)
	moves := g.rules.LegalMoves(g.state)
	g.land(moves[slices.IndexFunc(moves, func(m board.Move) bool { return m.Lines == 2 })])

	var screen strings.Builder
	p := playback{game: g, speed: 8}
	if err := p.draw(&screen); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"2 lines, attack 6", "attack 6 (+6)", "T-spin double", "combo 3", "back-to-back"} {
		if !strings.Contains(screen.String(), want) {
			t.Errorf("no %q in %q", want, screen.String())
		}
	}
}

func TestTheMovesAreThoseOfThePlainSearch(t *testing.T) {
	for _, goal := range []board.Objective{board.Survival, board.Judge, board.Attack} {
		g := newGame(t, board.Rules{
			Objective: goal, Height: 6, Randomizer: board.Bag, Preview: 2, Hold: true, TopOut: board.Spawn, MaxPieces: 60,
		})
		plain := g.rules.Deal(g.state)
		for !plain.Over() {
			move := g.player.Search(g.rules, plain)[0]
			plain = g.rules.Deal(g.rules.Play(plain, move).State)
		}
		for !g.over() {
			g.advance()
		}
		if g.state != plain {
			t.Errorf("%s: it ends as %+v, want %+v", goal, g.state, plain)
		}
	}
}

func TestAPieceTravelsByItsKeys(t *testing.T) {
	type press struct {
		key   board.Key
		cells [board.Width]uint32
	}
	for _, movement := range []board.Movement{board.NESMoves, board.SRS, board.SRS20G} {
		g := newGame(t, board.Rules{
			Objective: board.Survival, Height: 12, Randomizer: board.Bag, Hold: true, MaxPieces: 40, Movement: movement,
		})
		plain := g.rules.Deal(g.state)
		for !plain.Over() {
			move := g.player.Search(g.rules, plain)[0]
			before := g.frame
			var want []press
			for _, step := range g.rules.Path(&move) {
				if step.Key != board.Wait && step.Key != board.HardDrop {
					after := before
					after.Paint(move.Piece, step.To)
					want = append(want, press{step.Key, after.Columns()})
				}
			}
			var got []press
			for g.advance(); g.travel != nil; g.advance() {
				if g.key != "" {
					got = append(got, press{g.key, g.frame.Columns()})
				}
			}
			plain = g.rules.Play(plain, move).State
			if !slices.Equal(got, want) || g.key != board.HardDrop || g.state != plain {
				t.Fatalf("moves %v: piece %d has %d frames for the keys %v", movement, g.pieces, len(got), g.rules.Keys(&move))
			}
			if g.flashing {
				g.advance()
			}
			plain = g.rules.Deal(plain)
		}
	}
}

func TestAReplayTellsHowTheGameEnded(t *testing.T) {
	for want, rules := range map[string]board.Rules{
		"1 lines: won":       board.JudgeRules(),
		"points: out of pie": {Objective: board.Score, Height: 20, Randomizer: board.Bag, MaxPieces: 9},
		"fits nowhere":       {Objective: board.Survival, Height: 4, Randomizer: board.SZ},
		"garbage pushed":     {Objective: board.Attack, Height: 20, Randomizer: board.Bag, Garbage: 2.5},
		"cannot appear":      {Objective: board.Survival, Height: 4, Randomizer: board.SZ, TopOut: board.Spawn},
	} {
		g := newGame(t, rules)
		var out strings.Builder
		var film picture.Film
		if err := g.Replay(t.Context(), &out, &film); err != nil || !strings.Contains(g.Summary(), want) {
			t.Errorf("%v: %s, %v", rules, g.Summary(), err)
		}
		if lines := strings.Count(out.String(), "\n"); lines != rules.Height+1 {
			t.Errorf("%v: the board has %d lines", rules, lines)
		}
		decoded := testenv.Must(gif.DecodeAll(bytes.NewReader(testenv.Must(film.GIF(8))(t))))(t)
		if int64(len(decoded.Image)) <= g.pieces {
			t.Errorf("%v: %d frames for %d pieces", rules, len(decoded.Image), g.pieces)
		}
	}
}

func TestKeys(t *testing.T) {
	p := playback{game: newGame(t, board.JudgeRules()), speed: 8}
	for _, key := range []byte("++-nn") {
		if p.press(key) {
			t.Errorf("%c quits", key)
		}
	}
	if p.speed != 16 || p.game.pieces != 2 || p.nextFrameDue() != nil || !p.press('q') {
		t.Errorf("%+v, after %d pieces", p, p.game.pieces)
	}
}
