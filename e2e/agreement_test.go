//go:build unix

package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

// The libraries of all four languages take the same calls. They must give the same answers, to the last bit of
// each score, and choose as the plain search does. The programs that call them are in testdata/rank.

// rankCommands returns, by a library's ending, the command that answers the calls on its stdin.
func rankCommands(t *testing.T) map[string]string {
	testenv.Tool(t, "g++")
	return map[string]string{
		"hpp": "g++ -std=c++17 -Wall -Wextra -Werror -D_GLIBCXX_ASSERTIONS -o rank rank.cpp && ./rank",
		"go":  "mkdir bot && mv bot.go bot && echo 'module game\ngo 1.18' > go.mod && go run rank.go",
		"js":  testenv.Tool(t, "node") + " rank.js",
		"py":  python(t) + " -SE rank.py",
	}
}

type pieceCells = [4][2]int

// libraryCall is the arguments of rank and choose.
type libraryCall struct {
	rows                   []string
	piece, next, held, bag string // a bag of "?" is left out
	beam                   int
	streak                 board.Streak
	weights                weights.Vector
	placements             []pieceCells // nil if left out

	refusal string // words that its error must have, if it is a bad call
	check   func(moves []rankedMove) error
}

// String writes a call as a line of words. An empty text is _, and each list follows its length.
func (c libraryCall) String() string {
	words := []any{strings.Join(c.rows, ""), c.piece, cmp.Or(c.next, "_"), cmp.Or(c.held, "_"), cmp.Or(c.bag, "_")}
	words = append(words, c.beam, c.streak.Combo, c.streak.BackToBack, len(c.weights))
	for _, name := range slices.Sorted(maps.Keys(c.weights)) {
		words = append(words, name, c.weights[name])
	}
	if c.placements == nil {
		return fmt.Sprintln(append(words, -1)...)
	}
	numbers := strings.NewReplacer("[", "", "]", "").Replace(fmt.Sprint(c.placements))
	return fmt.Sprintln(append(words, len(c.placements), numbers)...)
}

type rankedMove struct {
	hold  bool
	r, x  int
	cells pieceCells
	score float64

	// A library that has none of these gives _ for each word.
	keys   string // with commas between them
	spin   string
	earned string // three words: the attack, and the combo and back-to-back after the move
}

// parseMoves reads an answer, which has the move of choose and then those of rank.
func parseMoves(t *testing.T, line string) (moves []rankedMove) {
	for words := range slices.Chunk(strings.Fields(line), 17) {
		m := rankedMove{hold: words[0] == "1", r: atoi(words[1]), x: atoi(words[2])}
		for i := range m.cells {
			m.cells[i] = [2]int{atoi(words[3+2*i]), atoi(words[4+2*i])}
		}
		m.score = testenv.Must(strconv.ParseFloat(words[11], 64))(t)
		m.keys = words[12]
		m.spin = words[13]
		m.earned = strings.Join(words[14:], " ")
		moves = append(moves, m)
	}
	return moves
}

const emptyRow, fullRow = "..........", "##########"

// stacked returns a board of that height, with those rows at its bottom.
func stacked(height int, rows ...string) []string {
	return append(slices.Repeat([]string{emptyRow}, height-len(rows)), rows...)
}

func randomLetters(r *rand.Rand, count int) (letters string) {
	for range count {
		letters += board.Piece(r.IntN(board.Pieces)).String()
	}
	return letters
}

// cellsAt returns the cells of a shape whose top left corner is in that row and column.
func cellsAt(shape *board.Shape, row, column int) pieceCells {
	var cells [][2]int
	for y, text := range shape.Rows() {
		for x, mark := range text {
			if mark == '#' {
				cells = append(cells, [2]int{row + y, column + x})
			}
		}
	}
	return pieceCells(cells)
}

// restingPlaces lists every place where a piece fits and cannot fall, whether or not any keys lead there.
func restingPlaces(rows []string, piece board.Piece) (places []pieceCells) {
	isBlocked := func(cell [2]int) bool { return cell[0] >= len(rows) || cell[0] >= 0 && rows[cell[0]][cell[1]] == '#' }
	for _, at := range piece.Placements() {
		for row := -3; row < len(rows); row++ {
			cells := cellsAt(piece.Shape(at.Turn), row, at.Column)
			lower := cellsAt(piece.Shape(at.Turn), row+1, at.Column)
			if !slices.ContainsFunc(cells[:], isBlocked) && slices.ContainsFunc(lower[:], isBlocked) {
				places = append(places, cells)
			}
		}
	}
	return places
}

// randomCall returns a good call. It may have solid rows, hidden rows, a long preview, hold, and any of the options.
func randomCall(t *testing.T, r *rand.Rand, p *weights.Policy) libraryCall {
	c := libraryCall{piece: randomLetters(r, 1), bag: randomLetters(r, r.IntN(5))}
	c.streak = board.Streak{Combo: r.IntN(2) * r.IntN(25), BackToBack: r.IntN(2) == 0}
	height := []int{20, 4 + r.IntN(21)}[r.IntN(2)]
	if p.Critic != nil {
		height = p.Critic.Network().Height
	} else if r.IntN(3) == 0 {
		c.next = randomLetters(r, []int{0, 1, 1, 2, 8}[r.IntN(5)])
		c.held = []string{"", "-", randomLetters(r, 1)}[r.IntN(3)]
		c.beam = 1 + r.IntN(2)
	}
	if len(c.next) < 2 && p.Beam != weights.BeamAll && r.IntN(2) == 0 {
		c.beam = 0
	}
	solid := r.IntN(2) * r.IntN(height-3)
	random := oracle.RandomBoard(r, height-solid)
	stack := slices.DeleteFunc(random.Rows(), func(row string) bool { return row == emptyRow })
	b := testenv.Must(board.Parse(height-solid, stack))(t)
	rows := height
	if height == 20 && r.IntN(2) == 0 {
		rows = 40
	}
	c.rows = stacked(rows, append(stack, slices.Repeat([]string{fullRow}, solid)...)...)
	if r.IntN(2) == 0 {
		c.weights = randomWeights(r, p)
	}

	switch r.IntN(4) {
	case 0:
		c.offerPlaces(r, rows-height)
	case 1:
		if rows > height { // a tower that rises into the hidden rows, where the plain search cannot follow
			for y := 18; y < rows-solid-len(stack); y++ {
				c.rows[y] = "..#......."
			}
			return c
		}
		fallthrough
	default:
		c.expectPlainSearch(t, p, b, solid)
	}
	return c
}

// randomWeights returns about half of a policy's weights, changed. Some become 0, and some far too small to play.
func randomWeights(r *rand.Rand, p *weights.Policy) weights.Vector {
	given := weights.Vector{}
	for i, vector := range p.Vectors() {
		for _, name := range vector.Names() {
			if r.IntN(2) == 0 {
				factor := []float64{0, 1e-9, 4 * r.NormFloat64()}[min(r.IntN(8), 2)]
				prefix := []string{"", "high_"}[i]
				given[prefix+name] = factor * vector[name]
			}
		}
	}
	return given
}

// offerPlaces gives a call some placements, with repeats and in any order. Each must be ranked once, and no other.
func (c *libraryCall) offerPlaces(r *rand.Rand, hiddenRows int) {
	playable := c.piece + c.held
	if c.held == "-" {
		playable = c.piece + c.next[:min(len(c.next), 1)]
	}
	c.placements = []pieceCells{}
	want := map[pieceCells]bool{}
	for _, letter := range playable {
		piece, _ := board.ParsePiece(string(letter))
		for _, cells := range restingPlaces(c.rows, piece) {
			for range r.IntN(3) {
				if cells[0][0] >= hiddenRows {
					want[cells] = true
				}
				mixed := cells
				r.Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
				c.placements = slices.Insert(c.placements, r.IntN(len(c.placements)+1), mixed)
			}
		}
	}
	c.check = func(moves []rankedMove) error {
		got := map[pieceCells]bool{}
		for _, m := range moves {
			got[m.cells] = true
		}
		if len(moves) != len(want) || !maps.Equal(got, want) {
			return fmt.Errorf("want the cells %v", want)
		}
		return nil
	}
}

// expectPlainSearch holds a call to the plain search on the board b, which lies on the solid rows.
func (c *libraryCall) expectPlainSearch(t *testing.T, baked *weights.Policy, b board.Board, solid int) {
	if baked.Critic != nil && solid > 0 {
		return // a critic plays only on its own height
	}
	p := *baked
	p.Weights = maps.Clone(p.Weights)
	p.High = maps.Clone(p.High)
	p.Beam = cmp.Or(weights.Beam(c.beam), p.Beam)
	for name, weight := range c.weights {
		if _, isLow := p.Weights[name]; isLow {
			p.Weights[name] = weight
		} else {
			p.High[strings.TrimPrefix(name, "high_")] = weight
		}
	}
	player := testenv.Must(p.Rounded().Player())(t)
	player.SwitchHeight -= solid
	b.Dealt = testenv.Must(board.ParseBag(c.bag))(t)
	outlook := testenv.Must(board.ParseOutlook(c.next[:min(len(c.next), board.MaxPreview)], c.held))(t)
	piece, _ := board.ParsePiece(c.piece)
	outlook.Streak = c.streak
	rules := outlook.Apply(*p.Rules)
	rules.Height = b.Height
	state := outlook.State(b, piece)
	best := player.Search(rules, state)
	floor := len(c.rows) - solid

	c.check = func(moves []rankedMove) error {
		legal := rules.LegalMoves(state)
		if len(moves) != len(legal) {
			return fmt.Errorf("want %d moves", len(legal))
		}
		for _, m := range legal {
			want := rankedMoveOf(player, rules, m, floor)
			place := slices.IndexFunc(moves, want.isLike)
			if place < 0 || (m == best[0] && place > 0) {
				return fmt.Errorf("want %v, but for a power of two in its score; and first if %v", want, m == best[0])
			}
		}
		return nil
	}
}

// rankedMoveOf returns a move as a library gives it, with its rating for a score. floor is the caller's row under it.
func rankedMoveOf(player *weights.Player, rules board.Rules, m board.Move, floor int) rankedMove {
	ranked := rankedMove{hold: m.Hold, r: m.Turn, x: m.Column + 1, score: float64(player.Rate(&m)), keys: "_", spin: "_"}
	ranked.cells = cellsAt(m.Shape, floor-m.Row-m.Shape.Height, m.Column)
	ranked.earned = fmt.Sprint(m.Attack, m.Streak.Combo, m.Streak.BackToBack)
	if rules.Movement != board.StraightDrop {
		keys := strings.Trim(fmt.Sprint(rules.Keys(&m)), "[]")
		ranked.keys = strings.ReplaceAll(keys, " ", ",")
		ranked.spin = m.Spin.String()
	}
	return ranked
}

// isLike reports whether a library's move is the wanted one. Its score is the rating times a power of two,
// and under straight drops it need not say what it earns.
func (want rankedMove) isLike(got rankedMove) bool {
	want.score, _ = math.Frexp(want.score)
	got.score, _ = math.Frexp(got.score)
	if want.keys == "_" && got.earned == "_ _ _" {
		got.earned = want.earned
	}
	return got == want
}

// badCalls returns a call for each thing that a library refuses.
func badCalls(p *weights.Policy, height int) (calls []libraryCall) {
	add := func(refusal string, spoil func(c *libraryCall)) {
		c := libraryCall{rows: stacked(height, "####.#####"), piece: "O", refusal: refusal}
		spoil(&c)
		calls = append(calls, c)
	}
	offer := func(refusal string, piece string, row, column int) {
		shaped, _ := board.ParsePiece(piece)
		good := cellsAt(shaped.Shape(0), row, column)
		add(refusal, func(c *libraryCall) { c.placements = []pieceCells{good} })
	}
	add("upside down", func(c *libraryCall) { slices.Reverse(c.rows) })
	add("falling piece", func(c *libraryCall) { c.rows[0] = "...####..." })
	add("a row is full", func(c *libraryCall) { c.rows[height-2] = fullRow })
	add("every row is full", func(c *libraryCall) { c.rows = slices.Repeat([]string{fullRow}, height) })
	add("whole board", func(c *libraryCall) { c.rows[height-1] = "###" })
	add("IJLOSTZ", func(c *libraryCall) { c.piece = "X" })
	add("IJLOSTZ", func(c *libraryCall) { c.bag = "-" })
	add("5000", func(c *libraryCall) { c.beam = 5001 })
	add("5000", func(c *libraryCall) { c.beam = -1 })
	add("combo must be", func(c *libraryCall) { c.streak.Combo = -1 })
	add("1000000", func(c *libraryCall) { c.streak.Combo = 1_000_001 })
	add("no_such_feature", func(c *libraryCall) { c.weights = weights.Vector{"no_such_feature": 1} })
	add("finite", func(c *libraryCall) { c.weights = weights.Vector{p.Weights.Names()[0]: math.NaN()} })
	offer("shape", "T", height-3, 0)
	offer("filled", "O", height-2, 0)
	offer("rests on nothing", "O", height-4, 0)
	offer("off the board", "O", height-3, 9)
	offer("off the board", "O", height-1, 4)
	if p.Critic != nil {
		add("critic", func(c *libraryCall) { c.held = "-" })
	} else {
		add("IJLOSTZ", func(c *libraryCall) { c.next = "IJLOSTX" })
	}
	return calls
}

func TestTheFourLibrariesAgree(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	commands := rankCommands(t)
	long := append(weights.ShippedNames(), "spinning-20g")
	for _, name := range append([]string{"formulas", "critic-bag", "spinning"}, testenv.Size(nil, long)...) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := policyToAgreeOn(t, name)
			if p.Rules.Movement == board.NESMoves {
				t.Skip("C++ and Go do not play these moves")
			}
			calls := badCalls(p, p.Rules.Height)
			if name == "formulas" || name == "critic-bag" {
				calls = append(calls, libraryCall{rows: stacked(p.Rules.Height), piece: "t", bag: "?", refusal: "bag"})
			}
			r := rand.New(rand.NewPCG(26, 26))
			for range testenv.Size(40, 1000) {
				calls = append(calls, randomCall(t, r, p))
			}
			if p.Rules.IsVersus() && p.Rules.Movement == board.SRS {
				calls = slices.Concat(calls, callsInGames(t, p, testenv.Size(60, 1000)), referenceAttacks(t))
			}
			checkAnswers(t, calls, answersOf(t, commands, p, calls))
		})
	}
}

// policyToAgreeOn returns a shipped policy, or one of the test's own. That of "formulas" has every feature,
// and measures before rows clear.
func policyToAgreeOn(t *testing.T, name string) *weights.Policy {
	switch name {
	case "formulas":
		p := withRandomFormulas(t, testenv.Size(10, 40))
		p.Timing = weights.Before
		return p
	case "spinning":
		return spinningPolicy(board.SRS)
	case "spinning-20g":
		return spinningPolicy(board.SRS20G)
	}
	return testenv.Must(weights.Shipped(name))(t)
}

// answersOf bakes a library for each command, checks its RULES, and returns its line for each call.
func answersOf(t *testing.T, commands map[string]string, p *weights.Policy, calls []libraryCall) map[string][]string {
	s := newShell(t)
	var input strings.Builder
	for _, c := range calls {
		input.WriteString(c.String())
	}
	s.write("calls", input.String())
	s.write("w.json", string(testenv.Must(p.Encode())(t)))
	s.ok("cp " + filepath.Join(testenv.Root(), "e2e", "testdata", "rank", "*") + " .")
	r := p.Rules
	rules := fmt.Sprintln(r.Objective, r.Height, r.Randomizer, r.Cap(), strings.Trim(fmt.Sprint(r.Points), "[]"),
		r.Preview, r.Hold, cmp.Or(r.TopOut, board.Fit), r.Movement, r.Garbage)

	answers := map[string][]string{}
	for ending, command := range commands {
		s.ok("play bake --library --weights w.json -o bot." + ending + " && (" + command + ") < calls > answers")
		lines := slices.Collect(strings.Lines(s.read("answers")))
		if len(lines) != 1+len(calls) || lines[0] != rules {
			t.Fatalf("%s: want the rules %q and %d answers, got %.300q", ending, rules, len(calls), lines)
		}
		answers[ending] = lines[1:]
	}
	return answers
}

func checkAnswers(t *testing.T, calls []libraryCall, answers map[string][]string) {
	for i, c := range calls {
		for ending, lines := range answers {
			refused := strings.HasPrefix(lines[i], "error: ")
			if refused != (c.refusal != "") || !strings.Contains(lines[i], c.refusal) {
				t.Fatalf("%s answers %vwith %q, want the refusal %q", ending, c, lines[i], c.refusal)
			}
		}
		if c.refusal != "" {
			continue
		}
		moves := parseMoves(t, answers["go"][i])
		for ending, lines := range answers {
			if other := parseMoves(t, lines[i]); !slices.Equal(other, moves) {
				t.Fatalf("%s answers %vwith\n%v, and Go with\n%v", ending, c, other, moves)
			}
		}
		if len(moves) > 0 {
			if len(moves) == 1 || moves[0] != moves[1] {
				t.Fatalf("choose is not the first of rank for %v%v", c, moves)
			}
			moves = moves[1:]
		}
		if c.check == nil {
			continue
		}
		if err := c.check(moves); err != nil {
			t.Fatalf("%vgives %v: %v", c, moves, err)
		}
	}
}
