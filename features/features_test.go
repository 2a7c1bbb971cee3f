package features_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
)

func referenceMove(t *testing.T, c testenv.Case) *board.Move {
	b := testenv.Must(board.Parse(c.Height, c.Board))(t)
	p, _ := board.ParsePiece(c.Piece)
	hasShape := func(turn int) bool { return slices.Equal(p.Shape(turn).Rows(), c.Shape) }
	turn := slices.IndexFunc([]int{0, 1, 2, 3}, hasShape)
	var m board.Move
	if !b.Drop(p, board.Placement{Turn: turn, Column: c.X - 1}, &m) {
		t.Fatalf("%+v is illegal", c)
	}
	return &m
}

// randomMove returns any move, but one that clears the most rows. It reports false if the piece fits nowhere.
func randomMove(r *rand.Rand, b board.Board, p board.Piece) (chosen board.Move, ok bool) {
	for _, m := range (board.Rules{}).Moves(board.State{Board: b}, p) {
		if !ok || m.Lines > chosen.Lines || (m.Lines == chosen.Lines && r.IntN(8) == 0) {
			chosen = m
			ok = true
		}
	}
	return chosen, ok
}

func TestReferenceValues(t *testing.T) {
	for n, c := range testenv.Cases(t, "features.jsonl", 800) {
		m := referenceMove(t, c)
		if !slices.Equal(m.After.Rows(), c.After) || len(c.Features) != 13 {
			t.Fatalf("line %d: the board after is %q", n+1, m.After.Rows())
		}
		for name, want := range c.Features {
			if got := features.ByName(name).Value(m); got != want {
				t.Errorf("line %d: %s is %v, want %v", n+1, name, got, want)
			}
		}
	}
}

func TestFeaturesMatchTheOracle(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	seen := map[string]bool{}
	for range testenv.Size(3000, 30_000) {
		b := oracle.RandomBoard(r, 4+r.IntN(21))
		p := board.Piece(r.IntN(board.Pieces))
		m, ok := randomMove(r, b, p)
		if !ok {
			continue
		}
		model := oracle.GridOf(b).Drop(p, m.Placement)
		if r.IntN(3) == 0 { // one with spins, a streak and hold
			m, model = oracle.RandomMove(r)
		}
		if r.IntN(3) == 0 {
			m = *m.Locked()
			model = model.Locked()
		}
		if r.IntN(4) > 0 {
			m.After.Dealt = board.Set(r.IntN(1<<board.Pieces - 1))
		}
		model.Dealt = m.After.Dealt
		want := model.Features()
		for _, f := range features.All() {
			if got := f.Value(&m); got != want[f.Name] || got < 0 || f.Raw(&m) > f.Bound {
				t.Fatalf("%s is %v, want %v within its bound, for %v at %v on %q",
					f.Name, got, want[f.Name], m.Piece, m.Landing(), m.Before.Rows())
			}
			seen[f.Name] = seen[f.Name] || want[f.Name] != 0
		}
	}
	for name, nonzero := range seen {
		if !nonzero {
			t.Errorf("no board exercised %s", name)
		}
	}
}

func TestFeaturesOfAPieceUnderAnOverhang(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	rules := board.Rules{Movement: board.SRS}
	for tucks := 0; tucks < 600; {
		b := oracle.RandomBoard(r, 4+r.IntN(21))
		state := board.State{Board: b}
		for _, m := range rules.Moves(state, board.Piece(r.IntN(board.Pieces))) {
			var drop board.Move
			if b.Drop(m.Piece, m.Placement, &drop) && drop.Row == m.Row {
				continue
			}
			tucks++
			model := oracle.ModelOf(rules, state, &m)
			if r.IntN(3) == 0 {
				m = *m.Locked()
				model = model.Locked()
			}
			want := model.Features()
			for _, f := range features.All() {
				if got := f.Value(&m); got != want[f.Name] || got < 0 || f.Raw(&m) > f.Bound {
					t.Fatalf("%s is %v, want %v within its bound, for %v at %v on %q",
						f.Name, got, want[f.Name], m.Piece, m.Landing(), b.Rows())
				}
			}
		}
	}
}

func TestRatingsFitIn32Bits(t *testing.T) {
	total := 0
	// Weights on these are never scaled down for fear of overflow, which would change how stored policies play.
	for _, f := range testenv.Must(features.Parse("rich,contest,first-row,spawn"))(t) {
		total += f.Bound
		if f.OfMove() { // a search adds it again for each piece of the preview
			total += board.MaxPreview * f.Bound
		}
	}
	if total >= 1<<16 {
		t.Errorf("the bounds total %d", total)
	}
}

func TestNames(t *testing.T) {
	for _, f := range features.All() {
		prefixed := "W_" + strings.ToUpper(f.Name)
		suffixed := strings.ReplaceAll(f.Name, "_", " ") + " weight"
		for _, name := range append(f.Aliases(), f.Name, prefixed, suffixed) {
			if got, err := features.Lookup(name); got != f {
				t.Errorf("%q gives %v, %v; want %s", name, got, err, f.Name)
			}
		}
	}
	for spec, want := range map[string]int{
		"classic": 5, "dellacherie": 6, "DT": 9, "standard": 14, "dt,classic": 13, "dt, holes": 9,
	} {
		if list, err := features.Parse(spec); len(list) != want {
			t.Errorf("%q has %d features: %v", spec, len(list), err)
		}
	}
	for spec, want := range map[string]string{
		"bumpyness":  `"bumpiness"`,
		"standrd":    `"standard"`,
		"height":     "aggregate_height or max_height",
		"holes,pits": "twice",
		"holes,":     "empty",
	} {
		if _, err := features.Parse(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", spec, err, want)
		}
	}
}
