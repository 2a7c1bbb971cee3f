//go:build unix

package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/sim"
	"stackwright/weights"
)

// Each driver reads lines of "rows piece next held bag", with - for none. It prints the library's choice, and
// then the value of every feature for that move. Drivers are in testdata/drivers, and join the library's own file.
func driverCommands(t *testing.T) map[string]string {
	testenv.Tool(t, "g++")
	return map[string]string{
		"py":  "cat bot.py $D/driver.py > main.py && " + testenv.Tool(t, "/usr/bin/python3", "python3") + " -SE main.py",
		"js":  "(sed '$d' bot.js; cat $D/driver.js; echo '}') > main.js && " + testenv.Tool(t, "node") + " main.js",
		"cpp": "cat bot.cpp $D/driver.cpp > main.cc && g++ -std=c++17 -O1 -Wall -Wextra -Werror -o main main.cc && ./main",
		"go":  "mkdir -p g && sed 's/^package bot/package main/' bot.go > g/bot.go && cp $D/driver.go g && cd g && echo 'module m\ngo 1.18' > go.mod && go run .",
	}
}

// libraryPositions returns the drivers' input, and what they should print. One in four has a preview or hold.
func libraryPositions(t *testing.T, p *weights.Player, n int) (input, want string) {
	r, local := rand.New(rand.NewPCG(7, 7)), testenv.Must(sim.NewLocal(1, ""))(t)
	letter := func() string { return board.Piece(r.IntN(board.Pieces)).String() }
	for i := range n {
		at, next, held := sim.Position{Board: oracle.RandomBoard(r, 4+r.IntN(21)), Piece: board.Piece(r.IntN(board.Pieces))}, "", ""
		if i%16 < 2 {
			next = letter()
		}
		if i%16 > 0 && i%16 < 4 {
			held = letter()
		}
		if i%100 == 0 && p.Beam != weights.BeamAll {
			next += letter() + letter()
		}
		if p.Critic != nil {
			at.Board, next, held = oracle.RandomBoard(r, p.Critic.Network().Height), "", ""
		}
		bag := letter() + letter() + letter() + letter()
		at.Board.Dealt = testenv.Must(board.ParseBag(bag))(t)
		at.Outlook = testenv.Must(board.ParseOutlook(next, held))(t)
		cells := strings.Repeat(".", board.Width*(at.Board.Height-at.Board.Stack())) + strings.Join(at.Board.Rows(), "")
		input += fmt.Sprintln(cells, at.Piece, cmp.Or(next, "-"), cmp.Or(held, "-"), bag)
		choice, m := local.Choose(p, []sim.Position{at})[0], board.Move{}
		if choice.Hold {
			at.Piece = at.Held
		}
		if choice.Lost || !at.Board.Drop(at.Piece, choice.Placement, &m) {
			want += "lost\n"
			continue
		}
		numbers := []int{map[bool]int{true: 1}[choice.Hold], m.Turn, m.Column + 1}
		for y, row := range m.Shape.Rows() {
			for x, c := range row {
				if c == '#' {
					numbers = append(numbers, at.Board.Height-m.Row-m.Shape.Height+y, m.Column+x)
				}
			}
		}
		for j := 0; next == "" && j < len(p.Features); j++ {
			numbers = append(numbers, p.Features[j].Raw(p.Timing.View(&m)))
		}
		want += strings.Trim(fmt.Sprint(numbers), "[]") + "\n"
	}
	return input, want
}

// withRandomFormulas returns a policy with every built-in feature, and formulas whose names are words of other languages.
func withRandomFormulas(t *testing.T, random int) *weights.Policy {
	r, p := rand.New(rand.NewPCG(14, 14)), testenv.Must(weights.Shipped("contest"))(t)
	p.Beam, p.Formulas = 2, features.Formulas{
		"int": "pow(max_height, 1.5) + _x", "def": "sum(_m * _m) / 3", "_x": "sum(piece * y)", "_m": "abs(diff(heights))", "holes": "-lines",
		"new":  "bag_s*steps_0 - bag_i*heights[0]",
		"flat": "lines" + strings.Repeat("+steps_0-lines+steps_1", 40),
	}
	for len(p.Formulas) < 7+random {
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

func TestLibrariesPlayOurMoves(t *testing.T) {
	commands, positions := driverCommands(t), map[string]int{"formulas": testenv.Size(24, 200)}
	for _, name := range testenv.Size([]string{"lee-original", "critic-bag"}, append(weights.ShippedNames(), "reference")) {
		positions[name] = testenv.Size(50, 2000)
	}
	for name, n := range positions {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShell(t)
			var p *weights.Policy
			switch name {
			case "formulas":
				p = withRandomFormulas(t, testenv.Size(15, 40))
			case "reference":
				p = testenv.Must(weights.Shipped("dt20"))(t)
				p.Formulas = testenv.Must(features.ParseFormulas(s.ok("cat " + testenv.Shared(t, "reference/formulas.txt"))))(t)
				for name := range p.Formulas {
					p.Weights[name] = -0.3
				}
			default:
				p = testenv.Must(weights.Shipped(name))(t)
			}
			input, want := libraryPositions(t, testenv.Must(p.Player())(t), n)
			s.write("w.json", string(testenv.Must(p.Encode())(t)))
			s.write("in", input)
			for ending, command := range commands {
				s.ok("play bake --library --weights w.json -o bot." + ending)
				got := strings.SplitAfter(s.ok("D="+filepath.Join(testenv.Root(), "e2e", "testdata", "drivers")+"; ("+command+") < in"), "\n")
				for i, line := range strings.SplitAfter(want, "\n") {
					if i >= len(got) || got[i] != line {
						t.Fatalf("%s, position %d: %q, want %q", ending, i, got[min(i, len(got)-1)], line)
					}
				}
			}
		})
	}
}

func TestFromAFormulaToTheExamples(t *testing.T) {
	t.Parallel()
	python, s := testenv.Tool(t, "/usr/bin/python3", "python3"), newShell(t)
	s.ok("cp " + filepath.Join(testenv.Root(), "examples", "*.*") + " .")
	s.ok("evolve features --formulas mine.txt", "steepest", "0 to 24", "LLL")
	const run = "evolve --objective survival --height 6 --features dt --formulas mine.txt --from dt20 --population 8 --generations "
	s.ok(run + "3 --out want && " + run + "1 --out run && rm mine.txt && evolve resume run --generations 3 && evolve --config run/settings.toml --out again")
	s.sameRun("want", "run")
	s.sameRun("want", "again")
	s.ok(`echo '{"height": 6, "board": [], "piece": "O"}' | play explain --weights run --json`, `"steepest":2`)
	s.ok("play compare run dt20 --height 6 --games 9 && evolve export --weights run -o w.js && evolve --from w.js --generations 1 --population 4 --height 4 --out next && cat next/best.json", "over_six")
	if lines := atoi(strings.Fields(lastLine(s.ok("play bake --library --weights run -o bot.py && " + python + " game.py")))[0]); lines < 110 {
		t.Errorf("the Python game cleared %d lines", lines)
	}
	s.fails(python+` -c 'import bot; bot.choose(["." * 10] * 20, "T")'`, "a row is full")
}
