package board_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"stackwright/board"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
)

var movesByKeys = []board.Movement{board.NESMoves, board.SRS, board.SRS20G}

func restOf(m board.Move) oracle.Rest { return oracle.Rest{Cells: m.Cells(), Spin: m.Spin.String()} }

func keyboard(rules board.Rules, b board.Board, p board.Piece) oracle.Keyboard {
	k := oracle.Keyboard{Grid: oracle.GridOf(b), Piece: p, Moves: string(rules.Movement)}
	k.RowFrames, k.KeyFrames = rules.Frames()
	return k
}

// checkMoves holds a position's moves, their order and their keys to the model, and returns the moves.
func checkMoves(t *testing.T, rules board.Rules, b board.Board, p board.Piece) []board.Move {
	t.Helper()
	position := fmt.Sprintf("%v under %v, on %d rows %q", p, rules, b.Height, b.Rows())
	model := keyboard(rules, b, p)
	want := model.Rests()
	moves := rules.Moves(board.State{Board: b}, p)
	for i, m := range moves {
		var keys []string
		for _, key := range rules.Keys(&m) {
			keys = append(keys, string(key))
		}
		if end, ok := model.Follow(keys); !ok || end != restOf(m) || !slices.Equal(keys, want[end]) {
			t.Fatalf("%s: the keys of %v are %v and end at %v; want %v", position, restOf(m), keys, end, want[restOf(m)])
		}
		isInOrder := i == 0 || compareLandings(moves[i-1].Landing(), m.Landing()) < 0
		if !isInOrder || !slices.Contains(p.Placements(), m.Placement) {
			t.Fatalf("%s: %v is out of order", position, m.Landing())
		}
	}
	if len(moves) != len(want) {
		t.Fatalf("%s: there are %d moves, want %d", position, len(moves), len(want))
	}
	return moves
}

func compareLandings(a, b board.Landing) int {
	return cmp.Or(a.Turn-b.Turn, a.Column-b.Column, a.Row-b.Row)
}

func TestReferenceMovesByKeys(t *testing.T) {
	for _, name := range []string{"nes-moves.jsonl", "srs-moves.jsonl"} {
		lines := slices.Collect(bytes.Lines(testenv.Must(os.ReadFile(testenv.Shared(t, "reference/"+name)))(t)))
		if len(lines) != 300 {
			t.Fatalf("%s has %d positions", name, len(lines))
		}
		for i, line := range lines {
			var c struct {
				Rule      board.Movement
				RowFrames int `json:"row_frames"`
				KeyFrames int `json:"key_frames"`
				Height    int
				Board     []string
				Piece     string
				Moves     []oracle.Rest
			}
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatal(err)
			}
			want := map[[4][2]int]string{}
			for _, rest := range c.Moves {
				want[rest.Cells] = cmp.Or(rest.Spin, "none")
			}
			rules := board.Rules{Movement: cmp.Or(c.Rule, board.NESMoves), RowFrames: c.RowFrames, KeyFrames: c.KeyFrames}
			piece, _ := board.ParsePiece(c.Piece)
			got := map[[4][2]int]string{}
			for _, m := range rules.Moves(board.State{Board: parse(t, c.Height, c.Board...)}, piece) {
				got[m.Cells()] = m.Spin.String()
			}
			if !maps.Equal(got, want) {
				t.Fatalf("%s, line %d: the moves are %v, want %v", name, i+1, got, want)
			}
		}
	}
}

// caves returns a board with scattered cells up to a random height, so that there are many tucks and kicks.
func caves(r *rand.Rand, height int) board.Board {
	b := board.Board{Height: height}
	density := 0.15 + 0.4*r.Float64()
	for y := range r.IntN(height + 1) {
		gap := r.IntN(board.Width)
		for x := range b.Cols {
			if x != gap && r.Float64() < density {
				b.Cols[x] |= 1 << y
			}
		}
	}
	return b
}

func TestEveryMoveIsListedAndItsKeysLand(t *testing.T) {
	for _, movement := range movesByKeys {
		r := rand.New(rand.NewPCG(11, 12))
		tucks := 0
		spins := map[board.Spin]int{}
		for i := range testenv.Size(250, 5000) {
			height := board.MinHeight + r.IntN(board.MaxHeight-board.MinHeight+1)
			b := caves(r, height)
			if i%3 == 0 {
				b = oracle.RandomBoard(r, height)
			}
			rules := board.Rules{Movement: movement}
			if movement == board.NESMoves {
				rules.RowFrames, rules.KeyFrames = 1+r.IntN(8), 1+r.IntN(8)
			}
			piece := board.Piece(r.IntN(board.Pieces))
			if i%4 == 0 {
				piece = board.T
			}
			for _, m := range checkMoves(t, rules, b, piece) {
				if !isDrop(m) {
					tucks++
				}
				spins[m.Spin]++
			}
		}
		sawSpins := spins[board.MiniSpin] > 0 && spins[board.FullSpin] > 0
		if tucks == 0 || sawSpins != movement.HasSpins() {
			t.Errorf("moves %v had %d tucks, and the spins %v", movement, tucks, spins)
		}
	}
}

func TestTheFastestAndSlowestFrames(t *testing.T) {
	b := parse(t, 4, "##.....###", "#.......##")
	for _, frames := range [][2]int{{1, board.MaxFrames}, {board.MaxFrames, 1}, {board.MaxFrames, board.MaxFrames}} {
		rules := board.Rules{Movement: board.NESMoves, RowFrames: frames[0], KeyFrames: frames[1]}
		checkMoves(t, rules, b, board.S)
	}
}

func TestAListerFindsTheMoves(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 14))
	var got board.Reachable
	for _, movement := range board.Movements() {
		rules := board.Rules{Movement: movement}
		list := rules.Lister()
		for i := range testenv.Size(3000, 100_000) {
			height := board.MinHeight + r.IntN(board.MaxHeight-board.MinHeight+1)
			b := oracle.RandomBoard(r, height)
			if i%3 == 0 {
				b = caves(r, height)
			}
			piece := board.Piece(r.IntN(board.Pieces))
			var want board.Reachable
			for _, m := range rules.Moves(board.State{Board: b}, piece) {
				if isDrop(m) {
					want.Drops |= 1 << (16*m.Turn + m.Column)
				} else {
					want.Tucks = append(want.Tucks, board.Landing{Placement: m.Placement, Row: m.Row})
				}
			}
			list(&b, piece, &got)
			slices.SortFunc(got.Tucks, compareLandings)
			if got.Drops != want.Drops || !slices.Equal(got.Tucks, want.Tucks) {
				t.Fatalf("moves %v: %v on %d rows %q has %v, want %v", movement, piece, height, b.Rows(), got, want)
			}
		}
	}
}

func isDrop(m board.Move) bool {
	var drop board.Move
	return m.Before.Drop(m.Piece, m.Placement, &drop) && drop.Row == m.Row
}

func TestListingAllocatesNothing(t *testing.T) {
	b := caves(rand.New(rand.NewPCG(3, 4)), 20)
	found := board.Reachable{Tucks: make([]board.Landing, 0, 200)}
	for _, movement := range movesByKeys {
		list := board.Rules{Movement: movement}.Lister()
		if n := testing.AllocsPerRun(10, func() { list(&b, board.T, &found) }); n != 0 {
			t.Errorf("moves %v allocate %v times", movement, n)
		}
	}
}

func TestTheShortestBoardLeavesTimeForKeys(t *testing.T) {
	for rules, want := range map[board.Rules]int{
		{Height: 20}:                                                        4,
		{Height: 20, Movement: board.SRS20G}:                                4,
		{Height: 20, Movement: board.NESMoves}:                              11,
		{Height: 20, Movement: board.NESMoves, RowFrames: 48}:               4,
		{Height: 20, Movement: board.NESMoves, RowFrames: 1, KeyFrames: 12}: 20,
	} {
		if got := rules.ShortestBoard(); got != want {
			t.Errorf("%+v has %d rows, want %d", rules, got, want)
		}
	}
}
