//go:build unix

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/config"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

// These tests hold the Python and JavaScript libraries to the simulator, in every move that they list.
// The programs that call them are in testdata/scripts.

// scriptMove is a move as a library returns it.
type scriptMove struct {
	Hold  bool
	R, X  int
	Cells [][2]int
	Score float64
	Keys  []board.Key
	Spin  string
}

// scriptCall is the arguments of rank and choose, and what they should give.
type scriptCall struct {
	Rows    [][]int        `json:"rows"`
	Piece   string         `json:"piece"`
	Next    string         `json:"next"`
	Held    string         `json:"held"`
	Bag     string         `json:"bag"`
	Options map[string]any `json:"options"`

	moves []scriptMove // all of them, in the order in which the rules list them
	best  int          // the index of the one to play
}

func python(t *testing.T) string { return testenv.Tool(t, "/usr/bin/python3", "python3") }

// realBoard returns a random board with no empty row under a filled one.
func realBoard(t *testing.T, r *rand.Rand, height int) board.Board {
	random := oracle.RandomBoard(r, height)
	stack := slices.DeleteFunc(random.Rows(), func(row string) bool { return !strings.Contains(row, "#") })
	return testenv.Must(board.Parse(height, stack))(t)
}

func rowsOf(b board.Board) [][]int {
	rows := make([][]int, b.Height)
	for i := range rows {
		for _, column := range b.Cols {
			rows[i] = append(rows[i], int(column>>(b.Height-1-i)&1))
		}
	}
	return rows
}

func scriptMoveOf(p *weights.Policy, rules board.Rules, m board.Move) scriptMove {
	listed := scriptMove{Hold: m.Hold, R: m.Turn, X: m.Column + 1, Keys: rules.Keys(&m)}
	for _, cell := range m.Cells() {
		listed.Cells = append(listed.Cells, cell)
	}
	for _, share := range p.Shares(&m) { // these are exact, so their order does not matter
		listed.Score += share
	}
	if rules.Movement == board.SRS || rules.Movement == board.SRS20G {
		listed.Spin = m.Spin.String()
	}
	return listed
}

// callAt returns the call for a position, with the moves that the plain search finds there.
func callAt(t *testing.T, p *weights.Policy, rules board.Rules, b board.Board, c scriptCall) scriptCall {
	c.Rows = rowsOf(b)
	b.Dealt = testenv.Must(board.ParseBag(c.Bag))(t)
	outlook := testenv.Must(board.ParseOutlook(c.Next, c.Held))(t)
	piece, _ := board.ParsePiece(c.Piece)
	rules = outlook.Apply(rules)
	rules.Height = b.Height
	state := outlook.State(b, piece)
	best := testenv.Must(p.Player())(t).Search(rules, state)
	for i, m := range rules.LegalMoves(state) {
		c.moves = append(c.moves, scriptMoveOf(p, rules, m))
		if m == best[0] {
			c.best = i
		}
	}
	return c
}

// randomCalls returns calls on random boards. One in four has a preview or hold, and under nes half have other rates.
func randomCalls(t *testing.T, p *weights.Policy, rules board.Rules, count int) (calls []scriptCall) {
	r := rand.New(rand.NewPCG(7, 7))
	for i := range count {
		c := scriptCall{Piece: randomLetters(r, 1), Bag: randomLetters(r, 4)}
		b := realBoard(t, r, 4+r.IntN(21))
		played := rules
		switch {
		case p.Critic != nil:
			b = realBoard(t, r, p.Critic.Network().Height)
		case i%50 == 0 && p.Beam != weights.BeamAll:
			c.Next = randomLetters(r, 3)
		case i%4 == 0:
			c.Next = randomLetters(r, r.IntN(2))
			c.Held = []string{"", "-", randomLetters(r, 1)}[r.IntN(3)]
		case i%4 == 1 && rules.Movement != board.StraightDrop:
			c.Piece = "T" // which can spin
		}
		if rules.Movement == board.NESMoves && r.IntN(2) == 0 {
			played.RowFrames, played.KeyFrames = 1+r.IntN(12), 1+r.IntN(8)
			c.Options = map[string]any{"row_frames": played.RowFrames, "key_frames": played.KeyFrames}
		}
		calls = append(calls, callAt(t, p, played, b, c))
	}
	return calls
}

// checkScripts bakes a policy in both languages, and makes the calls.
func checkScripts(t *testing.T, p *weights.Policy, rules board.Rules, calls []scriptCall) {
	s := newShell(t)
	var input strings.Builder
	for _, c := range calls {
		fmt.Fprintf(&input, "%s\n", testenv.Must(json.Marshal(c))(t))
	}
	s.write("calls", input.String())
	s.write("w.json", string(testenv.Must(p.Encode())(t)))
	s.ok("cp " + filepath.Join(testenv.Root(), "e2e", "testdata", "scripts", "answer.*") + " .")
	for ending, interpreter := range map[string]string{"py": python(t) + " -SE", "mjs": testenv.Tool(t, "node")} {
		s.ok("play bake --library --weights w.json " + config.RuleFlags(rules) + " -o bot." + ending)
		s.ok(interpreter + " answer." + ending + " < calls > answers")
		answers := slices.Collect(strings.Lines(s.read("answers")))
		if len(answers) != len(calls) {
			t.Fatalf("%s gives %d answers to %d calls", ending, len(answers), len(calls))
		}
		for i, c := range calls {
			if err := c.checkAnswer(answers[i]); err != nil {
				t.Fatalf("%s, for %s: %v", ending, testenv.Must(json.Marshal(c))(t), err)
			}
		}
	}
}

func (c scriptCall) checkAnswer(line string) error {
	var answer struct {
		Rank   []scriptMove
		Choose *scriptMove
	}
	if err := json.Unmarshal([]byte(line), &answer); err != nil {
		return err
	}
	if len(answer.Rank) != len(c.moves) || (answer.Choose == nil) != (len(c.moves) == 0) {
		return fmt.Errorf("it gives %s, want the moves %v", line, c.moves)
	}
	if answer.Choose == nil {
		return nil
	}
	if best := c.moves[c.best]; !reflect.DeepEqual(*answer.Choose, best) || !reflect.DeepEqual(answer.Rank[0], best) {
		return fmt.Errorf("it chooses %v and ranks %v first, want %v", *answer.Choose, answer.Rank[0], best)
	}
	for _, want := range c.moves {
		if !slices.ContainsFunc(answer.Rank, func(m scriptMove) bool { return reflect.DeepEqual(m, want) }) {
			return fmt.Errorf("%v is not among %v", want, answer.Rank)
		}
	}
	return nil
}

func survival(moves board.Movement) board.Rules {
	return board.Rules{Objective: board.Survival, Height: 20, Randomizer: board.Bag, Movement: moves}
}

// withRandomFormulas returns a policy with every built-in feature, and formulas whose names are words of other languages.
func withRandomFormulas(t *testing.T, random int) *weights.Policy {
	r, p := rand.New(rand.NewPCG(14, 14)), testenv.Must(weights.Shipped("contest"))(t)
	p.Beam, p.Formulas = 2, features.Formulas{
		"int": "pow(max_height, 1.5) + _x", "def": "sum(_m * _m) / 3", "_x": "sum(piece * y)", "_m": "abs(diff(heights))", "holes": "-lines",
		"new":  "bag_s*steps_0 - bag_i*heights[0]",
		"sent": "attack + combo*was_back_to_back - back_to_back*held_t + played_i",
		"flat": "lines" + strings.Repeat("+steps_0-lines+steps_1", 40),
	}
	for len(p.Formulas) < 8+random {
		p.Formulas[fmt.Sprint("f", len(p.Formulas))] = oracle.RandomFormula(r)
		if _, err := p.Formulas.Features(); err != nil {
			delete(p.Formulas, fmt.Sprint("f", len(p.Formulas)-1))
		}
	}
	for _, f := range testenv.Must(p.Formulas.All())(t) {
		p.Weights[f.Name] += (r.Float64() - 0.5) * float64(f.Unit()) / float64(f.Bound+1)
	}
	return p.Rounded() // some of the random weights are too small to play
}

func TestScriptsPlayOurMoves(t *testing.T) {
	t.Parallel()
	for _, name := range testenv.Size([]string{"lee-original", "modern", "critic10"}, weights.ShippedNames()) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := testenv.Must(weights.Shipped(name))(t)
			rules := *cmp.Or(p.Rules, new(survival(board.StraightDrop)))
			checkScripts(t, p, rules, randomCalls(t, p, rules, testenv.Size(40, 2000)))
		})
	}
}

func TestScriptsPressOurKeys(t *testing.T) {
	t.Parallel()
	for _, moves := range []board.Movement{board.NESMoves, board.SRS, board.SRS20G} {
		t.Run(string(moves), func(t *testing.T) {
			t.Parallel()
			p := testenv.Must(weights.Shipped("dt20"))(t)
			p.Beam = 3
			p.Weights["contact"] = 0.5 // which sees the cells over a tucked piece
			rules := survival(moves)
			calls := randomCalls(t, p, rules, testenv.Size(100, 3000))
			calls = append(calls, callWithACave(t, p, rules))
			checkScripts(t, p, rules, calls)
		})
	}
}

// callWithACave offers an O two placements. The better one is walled in, so no keys lead there.
func callWithACave(t *testing.T, p *weights.Policy, rules board.Rules) scriptCall {
	b := testenv.Must(board.Parse(20, []string{"###.......", "..########", "..########"}))(t)
	c := callAt(t, p, rules, b, scriptCall{Piece: "O"})
	inCave := scriptMoveOf(p, rules, rules.Move(board.Outlook{}.State(b, board.O), board.O, board.Landing{}))
	onTop := c.moves[c.best]
	c.Options = map[string]any{"placements": [][][2]int{onTop.Cells, inCave.Cells}}
	c.moves, c.best = []scriptMove{inCave, onTop}, 0
	return c
}

func TestScriptsTakeWhatGamesHave(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.ok("cp " + filepath.Join(testenv.Root(), "e2e", "testdata", "scripts", "arguments.*") + " .")
	s.fails("play bake --library -o bot.py", "--weights")
	s.fails("play bake --library --weights dt20 --moves nes -o bot.hpp", "placements")
	const bake = "play bake --library --weights modern --moves nes --row-frames 3 -o "
	s.ok(bake + "bot.js && " + testenv.Tool(t, "node") + " arguments.js")
	if exec.Command(python(t), "-c", "import numpy").Run() != nil {
		testenv.Missing(t, "NumPy")
	}
	s.ok(bake + "bot.py && " + python(t) + " arguments.py")
}

// With a weight of 1 for one feature and 0 for the others, a move's score is the value of that feature.
func TestScriptsComputeEveryFeature(t *testing.T) {
	t.Parallel()
	p := withRandomFormulas(t, testenv.Size(15, 40))
	p.High, p.SwitchHeight = nil, 0
	reference := newShell(t).ok("cat " + testenv.Shared(t, "reference/formulas.txt"))
	other := testenv.Must(weights.Shipped("dt20"))(t)
	other.Formulas = testenv.Must(features.ParseFormulas(reference))(t)
	for _, f := range testenv.Must(other.Formulas.Features())(t) {
		other.Weights[f.Name] = 0
	}

	r := rand.New(rand.NewPCG(8, 8))
	rules := survival(board.StraightDrop)
	for _, baked := range []*weights.Policy{p, other} {
		var calls []scriptCall
		for _, name := range slices.Repeat(baked.Weights.Names(), testenv.Size(1, 10)) {
			alone := *baked
			alone.Weights = weights.Vector{name: 1}
			given := weights.Vector{}
			for each := range baked.Weights {
				given[each] = alone.Weights[each]
			}
			c := scriptCall{Piece: randomLetters(r, 1), Bag: randomLetters(r, 4)}
			c.Options = map[string]any{"weights": given}
			calls = append(calls, callAt(t, &alone, rules, realBoard(t, r, 8+r.IntN(17)), c))
		}
		checkScripts(t, baked, rules, calls)
	}
}

func TestFromAFormulaToTheExamples(t *testing.T) {
	t.Parallel()
	python, s := python(t), newShell(t)
	s.ok("cp " + filepath.Join(testenv.Root(), "examples", "*.*") + " .")
	s.ok("evolve features --formulas mine.txt", "steepest", "0 to 24", "LLL")
	const run = "evolve --objective survival --height 6 --features dt --formulas mine.txt --from dt20 --population 8" +
		smallTest + " --generations "
	s.ok(run + "3 --out want && " + run + "1 --out run && rm mine.txt")
	s.ok("evolve resume run --generations 3" + smallTest + " && evolve --config run/settings.toml --out again")
	s.sameRun("want", "run")
	s.sameRun("want", "again")
	s.ok(`echo '{"height": 6, "board": [], "piece": "O"}' | play explain --weights run --json`, `"steepest":2`)
	s.ok("play compare run dt20 --height 6 --games 9 && evolve export --weights run -o w.js")
	s.ok("evolve --from w.js --generations 1 --population 4 --height 4 --out next" + smallTest)
	s.ok("cat next/best.json", "over_six")
	if lines := atoi(strings.Fields(lastLine(s.ok("play bake --library --weights run -o bot.py && " + python + " game.py")))[0]); lines < 110 {
		t.Errorf("the Python game cleared %d lines", lines)
	}
	s.fails(python+` -c 'import bot; bot.choose(["." * 10] * 20, "T")'`, "every row is full")
}
