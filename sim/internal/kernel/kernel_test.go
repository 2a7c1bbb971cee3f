package kernel

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

// position is a board and a piece, with every move as the oracle sees it.
type position struct {
	board board.Board
	piece board.Piece
	moves []modelMove
}

type modelMove struct {
	at     board.Placement
	after  board.Board
	values map[string]float64
}

// barePositions returns positions without the model's moves, which are dear.
func barePositions(r *rand.Rand, height, n int) []position {
	list := make([]position, n)
	for i := range list {
		list[i] = position{board: oracle.RandomBoard(r, height), piece: board.Piece(r.IntN(board.Pieces))}
		if i%4 == 0 { // the piece that clears the most
			list[i].piece = board.I
		}
	}
	return list
}

func positions(r *rand.Rand, height, n int) []position {
	list := barePositions(r, height, n)
	for i, p := range list {
		for _, at := range p.piece.Placements() {
			if m := oracle.GridOf(p.board).Drop(p.piece, at); m != nil {
				p.moves = append(p.moves, modelMove{at, m.After.Board(), m.Features()})
			}
		}
		list[i] = p
	}
	return list
}

func (m *modelMove) raw(f *features.Feature) int {
	return int(math.Round(m.values[f.Name] * float64(f.Unit())))
}

func (m *modelMove) rating(list []*features.Feature, vector []int16) (sum int) {
	for j, f := range list {
		sum += int(vector[j]) * m.raw(f)
	}
	return sum
}

func (p *position) best(list []*features.Feature, vector []int16) (best *modelMove, rating int) {
	rating = math.MinInt
	for i := range p.moves {
		if sum := p.moves[i].rating(list, vector); sum > rating {
			best, rating = &p.moves[i], sum
		}
	}
	return best, rating
}

func randomVectors(r *rand.Rand, list []*features.Feature) [][]int16 {
	vectors := make([][]int16, 5)
	for i := range vectors {
		for range list {
			vectors[i] = append(vectors[i], int16(r.IntN(1<<16-1)-math.MaxInt16))
		}
	}
	return vectors
}

func gamesOf(all []position, players int) []Game {
	games := make([]Game, len(all))
	for i := range all {
		games[i] = NewGame(i%players, board.Supply{Piece: all[i].piece})
		games[i].SetBoard(&all[i].board)
	}
	return games
}

// check plays the positions in calls of each size: a few at a time go straight
// to the rater, and many go through the sieve. Players differ from lane to lane.
func check(t *testing.T, k *Kernel, all []position, list []*features.Feature, vectors [][]int16, sizes ...int) {
	t.Helper()
	const switchHeight = 5
	var players []*weights.Player
	for i := range vectors {
		players = append(players, &weights.Player{
			Features:     list,
			Low:          vectors[i],
			High:         vectors[(i+1)%len(vectors)],
			SwitchHeight: switchHeight,
		})
	}
	k.Load(all[0].board.Height, players)
	wants, wantedRatings := make([]*modelMove, len(all)), make([]int, len(all))
	for i := range all {
		vector := i
		if all[i].board.Stack() >= switchHeight {
			vector++
		}
		wants[i], wantedRatings[i] = all[i].best(list, vectors[vector%len(vectors)])
	}
	for _, size := range sizes {
		games, ratings := gamesOf(all, len(vectors)), []int32(nil)
		for i := 0; i < len(games); i += size {
			ratings = append(ratings, k.Play(games[i:i+size])...)
		}
		for i, g := range games {
			p, want, rating := &all[i], wants[i], wantedRatings[i]
			if want == nil {
				if !g.Lost() || g.Cols != p.board.Cols {
					t.Fatalf("%v on %q should lose", p.piece, p.board.Rows())
				}
				continue
			}
			if g.Lost() || g.Placement() != want.at || int(ratings[i]) != rating || g.Cols != want.after.Cols ||
				float64(g.Lines) != want.values["lines"] || float64(g.Stack) != want.values["max_height"] ||
				float64(g.Area) != want.values["aggregate_height"] {
				t.Fatalf("%s (of %d), %d at a time: %v on %q, height %d:\ngot %v rated %d: %+v\nwant %v rated %d",
					list[0].Name, len(list), size, p.piece, p.board.Rows(), p.board.Height,
					g.Placement(), ratings[i], g, want.at, rating)
			}
		}
	}
}

func TestKernelsMatchTheOracle(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var sifted []*features.Feature
	for name, s := range slots {
		if features.ByName(name) == nil {
			t.Fatalf("the vector routine %s has no feature", name)
		}
		if s.block < siftableBlocks {
			sifted = append(sifted, features.ByName(name))
		}
	}
	slices.SortFunc(sifted, func(a, b *features.Feature) int { return slots[a.Name].half - slots[b.Name].half })
	// No block computes a user's formula, even under the name of a built-in feature.
	bumpiness := testenv.Must(features.Formulas{"bumpiness": "sum(abs(diff(heights)))"}.Features())(t)[0]
	clears, split := map[float64]int{}, 0
	doubles := 0.0
	for _, height := range []int{4, 10, 16, 20, 24} {
		all := positions(r, height, testenv.Size(120, 200))
		for _, p := range all {
			for _, m := range p.moves {
				clears[m.values["lines"]]++
				doubles += m.values["slot_double"]
			}
			split += splitClears(p)
		}
		for _, kind := range Available() {
			k := New(kind)
			for _, f := range features.All() {
				check(t, k, all, []*features.Feature{f}, [][]int16{{1}, {-1}}, 2, len(all))
			}
			for _, list := range [][]*features.Feature{
				sifted, sifted[:7], sifted[:14], features.All(), {bumpiness, sifted[5]},
				testenv.Must(features.Parse("dt,burial,t_slots,height_range,contact_blocks"))(t),
			} {
				check(t, k, all, list, randomVectors(r, list), 2, len(all))
			}
		}
	}
	if doubles < 100 {
		t.Errorf("only %v moves leave a slot for a T-spin double", doubles)
	}
	if min(clears[1], clears[2], clears[3], clears[4], split) < 3 {
		t.Errorf("the boards miss a kind of clear: %v, and %d not adjacent", clears, split)
	}
}

func TestBestMovesMatchTheOracle(t *testing.T) {
	const height = 18
	r := rand.New(rand.NewPCG(5, 6))
	own := testenv.Must(features.Formulas{"holes": "sum(hole)"}.Features())(t)[0]
	lists := [][]*features.Feature{
		testenv.Must(features.Parse("rich,contest"))(t),
		append(features.All()[6:], own),
		features.All()[:1],
	}
	all := positions(r, height, testenv.Size(200, 400))
	for _, list := range lists {
		vector := randomVectors(r, list)[0]
		ranked := rankedBy(all, list, vector)
		for _, kind := range Available() {
			k := New(kind)
			k.Load(height, []*weights.Player{{Features: list, Low: vector}})
			for _, keep := range []int{1, 4, 40} {
				t.Run(string(kind), func(t *testing.T) { checkBest(t, k, ranked, list, vector, keep) })
			}
		}
	}
}

// rankedBy returns the positions with their moves in order, the best first.
func rankedBy(all []position, list []*features.Feature, vector []int16) []position {
	ranked := slices.Clone(all)
	for i, p := range all {
		ratings := map[board.Placement]int{}
		for _, m := range p.moves {
			ratings[m.at] = m.rating(list, vector)
		}
		isBetter := func(a, b modelMove) int { return ratings[b.at] - ratings[a.at] }
		ranked[i].moves = slices.SortedStableFunc(slices.Values(p.moves), isBetter)
	}
	return ranked
}

// checkBest holds the moves that Best keeps, and all that it says of them, to the model's, which are ranked.
func checkBest(t *testing.T, k *Kernel, all []position, list []*features.Feature, vector []int16, keep int) {
	t.Helper()
	got, ends := k.Best(gamesOf(all, 1), keep, Values)
	first := 0
	for i, p := range all {
		want := p.moves[:min(keep, len(p.moves))]
		if ends[i]-first != len(want) {
			t.Fatalf("%d moves, want %d", ends[i]-first, len(want))
		}
		for j, m := range want {
			move := got.Moves[first+j]
			values := got.Values[(first+j)*len(list):][:len(list)]
			isModels := func(v int32, f *features.Feature) bool { return int(v) == m.raw(f) }
			if move.Placement() != m.at || int(move.Rating()) != m.rating(list, vector) || move.Game() != i ||
				got.Games[first+j].Cols != m.after.Cols || !slices.EqualFunc(values, list, isModels) {
				t.Fatalf("move %d of %v on %q is %v, want %v", j, p.piece, p.board.Rows(), move.Placement(), m.at)
			}
		}
		first = ends[i]
	}
}

var timings = []weights.Timing{weights.After, weights.Before}

func TestRandomFormulasAgreeWithTheOracle(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 9))
	tried := 0
	for round := range testenv.Size(40, 600) {
		formulas := features.Formulas{}
		for _, name := range []string{"a", "b", "c"} {
			formulas[name] = oracle.RandomFormula(r)
		}
		list, err := formulas.Features()
		if err != nil {
			if !regexp.MustCompile("overflow|limit of|finest").MatchString(err.Error()) {
				t.Fatal(formulas, err)
			}
			continue
		}
		player := &weights.Player{Features: list, Low: []int16{1, -1, 2}, Timing: timings[round%2]}
		all := barePositions(r, 4+r.IntN(21), 4)
		for _, kind := range Available() {
			tried += checkFormulas(t, kind, all, player)
		}
	}
	if tried < 1000 {
		t.Errorf("only %d values were compared", tried)
	}
}

// checkFormulas compares the values of a player's formulas in the kernel, the interpreter and the model,
// for a third of the moves. It returns how many values that was.
func checkFormulas(t *testing.T, kind Kind, all []position, player *weights.Player) (tried int) {
	t.Helper()
	k := New(kind)
	k.Load(all[0].board.Height, []*weights.Player{player})
	got, ends := k.Best(gamesOf(slices.Repeat(all, 16), 1), 40, Values) // so many go through the sieve
	count := len(player.Features)
	for i := 0; i < ends[len(all)-1]; i += 3 {
		move := got.Moves[i]
		p := &all[move.Game()]
		var m board.Move
		p.board.Drop(p.piece, move.Placement(), &m)
		model := oracle.GridOf(p.board).Drop(p.piece, move.Placement())
		if player.Timing == weights.Before {
			model = model.Locked()
		}
		rating := int32(0)
		for j, f := range player.Features {
			c := f.Formula()
			value := got.Values[i*count+j]
			raw := f.Raw(player.Timing.View(&m))
			want := model.Formula(c.Text, player.Timing == weights.After) * float64(f.Unit())
			if float64(value) != want || float64(raw) != want || want < float64(c.Low) || want > float64(c.High) {
				t.Fatalf("%s: %s is %d, and by Raw %d, want %v", kind, c.Text, value, raw, want)
			}
			rating += int32(player.Low[j]) * value
			tried++
		}
		if move.Rating() != rating {
			t.Fatalf("%s: the rating is %d, want %d", kind, move.Rating(), rating)
		}
	}
	return tried
}

// splitClears counts the moves that clear rows with a kept row between them.
func splitClears(p position) (n int) {
	var m board.Move
	for _, move := range p.moves {
		p.board.Drop(p.piece, move.at, &m)
		placed, full := p.board.Cols, ^uint32(0)
		for j, c := range m.Shape.Cols[:m.Shape.Width] {
			placed[m.Column+j] |= c << m.Row
		}
		for _, c := range placed {
			full &= c
		}
		// Adding the lowest bit clears the lowest run of full rows.
		if full&(full+full&-full) != 0 {
			n++
		}
	}
	return n
}

func TestPlayDoesNotAllocate(t *testing.T) {
	for _, kind := range Available() {
		k, games := New(kind), make([]Game, 200)
		k.Load(20, []*weights.Player{{Features: features.All()[:6], Low: []int16{0, -1, 0, 0, 0, -4}}})
		play := func() {
			for i := range games {
				games[i] = NewGame(0, board.Supply{Piece: board.Piece(i % board.Pieces)})
			}
			k.Play(games)
		}
		if n := testing.AllocsPerRun(5, play); n != 0 {
			t.Errorf("%s allocates %v times a call", kind, n)
		}
	}
}

func TestChoose(t *testing.T) {
	if kind, err := Choose(""); err != nil || !kind.target().proven {
		t.Errorf("the default is %q, %v", kind, err)
	}
	if _, err := Choose("mmx"); err == nil {
		t.Error("an unknown kernel was accepted")
	}
}

// BenchmarkLayouts plays dellacherie with the kernel's choices, and with each undone.
func BenchmarkLayouts(b *testing.B) {
	for name, undo := range map[string]func(*Kernel){
		"as built":     func(*Kernel) {},
		"32-bit lanes": func(k *Kernel) { k.engines[0] = k.engines[1] },
		"no sieve": func(k *Kernel) {
			k.sieveFormulas[lowEngine].usable = false
			k.sieveFormulas[tallEngine].usable = false
		},
	} {
		b.Run(name, func(b *testing.B) {
			k := New(testenv.Must(Choose(""))(b))
			games := make([]Game, 1024)
			random := board.Seed(1)
			k.Load(20, []*weights.Player{dellacherie()})
			undo(k)
			for b.Loop() {
				for i := range games {
					if games[i].Lost() {
						games[i] = Game{}
					}
					games[i].Piece = board.Piece(random.Next() % board.Pieces)
				}
				k.Play(games)
			}
			b.ReportMetric(float64(b.N*len(games))/b.Elapsed().Seconds(), "pieces/s")
		})
	}
}
