//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"stackwright/internal/testenv"
)

func TestExplainReadsAStreamOfPositions(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const members = `"height": 6, "board": ["####..####"], "piece": "O"`
	const explain = "play explain --json --weights bcts < in"
	s.write("in", strings.Repeat("{"+members+"}\n", 3))
	want := s.ok(explain)
	indented := "{\r\n  " + strings.ReplaceAll(members, ", ", ",\r\n  ") + "\r\n}\r\n"
	remarks := `{` + members + `, "id": 1, "text": "", "tag": 2, "weights": {}, "best": {}, "x": 3, "rule": "srs"}`
	s.write("in", "\ufeff"+indented+remarks+indented)
	if got := s.ok(explain); got != want {
		t.Errorf("%s, want %s", got, want)
	}

	for value, cause := range map[string]string{
		`{` + members + `, "preview": "TI"}`:    `unknown key "preview": did you mean "next"?`,
		`{` + members + `, "nextPieces": "TI"}`: `did you mean "next"?`,
		`{` + members + `, "nxet": "TI"}`:       `did you mean "next"?`,
		`{` + members + `, "hold_piece": "T"}`:  `did you mean "held"?`,
		`{` + members + `, "top_out": "spawn"}`: `unknown key "top_out": a position has no rules`,
		`{` + members + `, "next": ["T", "I"]}`: `next is ["T", "I"]: want the letters`,
		`{"height": "6"}`:                       `height is "6": want a whole number`,
		`{"board": [[0, 1]]}`:                   "board is [[0, 1]]: want a list of rows as text",
		`[1]`:                                   "[1] is no position",
		`{"height": 6`:                          "the input ends before",
		`{'height': 6}`:                         "this is not JSON",
		`{"id": "` + strings.Repeat("a", 2<<20): "the value is larger than the limit of 1 MB",
	} {
		s.write("in", indented+"\n"+value)
		s.fails(explain, "line 7: ", cause)
	}
}

func TestACommaIsNoDecimalMark(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	for _, flag := range []string{"--sigma 0,125", "--sigma 1,500", "--target -4,250", "--elite 0,100", "--budget 0,125"} {
		s.fails(tinyRun+" --out run "+flag, "with a point as the decimal mark")
	}
	s.write("c.toml", "sigma = '0,125'")
	s.fails(tinyRun+" --out run --config c.toml", "with a point as the decimal mark")
	s.fails("play eval --games 1.000", "ambiguous")
	s.ok("play eval --weights lee --games 1,000"+tinyGame, "1,000 games")
}

func TestAMinusLeavesAFeatureOut(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("mine.txt", "tall = max(heights)\ntaller = 2 * tall\n")
	s.write("c.toml", "features = ['-holes', 'dt']")
	const run = "evolve --objective survival --height 5 --population 4 --generations 1" + smallTest + " "
	for i, c := range []struct {
		flags, without string
		count          int
	}{
		{"--features dt,-holes", "holes", 8},
		{"--config c.toml", "holes", 8},
		{"--features dt,-dellacherie", "holes", 3},
		{"--features dt,-holes --from dt10", "holes", 8},
		{"--features -spawn_cells --top-out spawn", "spawn_cells", 15},
		{"--features dt,-tall,-holes --formulas mine.txt", "tall", 9},
	} {
		dir := fmt.Sprint("run", i)
		s.ok(run + c.flags + " --out " + dir)
		tuned := s.printedFile("cat " + dir + "/best.json")["weights"].(map[string]any)
		if _, there := tuned[c.without]; there || len(tuned) != c.count {
			t.Errorf("%s tunes %v", c.flags, tuned)
		}
	}
	s.ok("evolve --config run5/settings.toml --out again")
	s.sameRun("run5", "again")
	s.fails(run+"--features dt,-hoels", `did you mean "holes"`)
	s.fails(run+"--features dt,-dt", "no feature")
	s.fails(run+"--features 'dt,!holes'", "write -holes")

	s.write("genes.txt", "[-1, 2, -3, 4]")
	if out := s.ok("evolve export --weights genes.txt --features classic,-holes"); strings.Contains(out, "holes") {
		t.Error(out)
	}
}

func TestAFileOfTooManyKeysIsRefused(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := newShell(t)
	keys := make([]string, 50_000)
	for i := range keys {
		keys[i] = fmt.Sprintf("k%d = 1", i)
	}
	for _, text := range []string{strings.Join(keys, "\n"), "fix = {" + strings.Join(keys, ", ") + "}"} {
		s.write("c.toml", text)
		s.fails("evolve --config c.toml", "limit of 5000 keys")
		s.fails("evolve import c.toml", "limit of 5000 keys")
	}
}

func TestTooManyPowersPlayButAreNotBaked(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	formulas, weights := map[string]string{}, map[string]float64{"holes": -4}
	for i := range 800 {
		name := fmt.Sprint("f", i/20)
		formulas[name] += fmt.Sprintf("+pow(aggregate_height, 0.%03d)", i+1)
		weights[name] = -1
	}
	file := map[string]any{"format": 3, "weights": weights, "formulas": formulas}
	s.write("w.json", string(testenv.Must(json.Marshal(file))(t)))
	s.ok("play eval --weights w.json --games 2" + tinyGame)
	s.fails("play bake --library --weights w.json -o bot.py", "800 tables", "limit is 256 tables")
	s.fails("play bake --weights w.json --limit 1 -o bot.go", "limit is 256 tables")
}

func TestAnErrorOfZeroHasNoScale(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("game.sh", "while read line; do echo 2e15; done")
	out := s.ok("evolve --params a --population 4 --generations 1 --out run -- sh game.sh", "2e15 ± 0")
	if strings.Contains(out, "0e15") {
		t.Error(out)
	}
}

// In Windows-1252, \x96 is an en dash and \xe9 an accented e.
func TestTextThatIsNotUTF8(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const run = "evolve --objective survival --height 5 --population 4 --generations 1 --out run "
	for _, c := range []struct{ command, text string }{
		{"evolve export --weights in", "holes;-4\nlines;1\n"},
		{"evolve features --formulas in", "low = -4 * holes\n"},
		{run + "--config in", "[fix]\nholes = -4\n"},
		{run + "--config in", "fix = ['holes=-4']\n"},
	} {
		s.write("in", "# r\xe9gl\xe9\n"+c.text)
		s.ok(c.command + " && rm -rf run")
		s.write("in", strings.Replace(c.text, "-", "\x96", 1))
		s.fails(c.command, "save the file as UTF-8")
		s.write("plain", c.text)
		for _, encoding := range []string{"UTF-16LE", "UTF-32"} {
			s.fails("iconv -t "+encoding+" plain > in && "+c.command, "save it as UTF-8")
		}
	}
	s.fails(`echo '{"height": 6}' | iconv -t UTF-16BE | play explain --json`, "save it as UTF-8")
}
