//go:build unix

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"stackwright/features"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

// These tests bake a library, tune it inside a game, and bake the result.

// libraryGame plays the library that its first argument names. It answers a request with a score that depends on
// every move. Given "moves" too, it answers with all the moves that the library ranked.
const libraryGame = `
const {rank, RULES} = require("./" + process.argv[2]);
require("node:readline").createInterface({input: process.stdin}).on("line", line => {
  let {weights, seed} = JSON.parse(line);
  const random = n => (seed = (seed * 16807 + 1) % 2147483647) % n;
  const letter = () => "IJLOSTZ"[random(7)];
  const showsMoves = process.argv[3] === "moves";
  const moves = [];
  for (let turn = 0; turn < (showsMoves ? 40 : 2); turn++) {
    const stack = random(RULES.height - 3);
    const rows = Array.from({length: RULES.height}, (_, y) => {
      const gap = random(10);
      return Array.from({length: 10}, (_, x) => y >= RULES.height - stack && x !== gap);
    });
    moves.push(rank(rows, letter(), RULES.preview ? letter() + letter() : "", "", "", {weights}));
  }
  console.log(showsMoves ? JSON.stringify({RULES, moves}) : moves.reduce((sum, list) => sum + list[0].x, 0));
});
`

// richPolicy has two vectors, formulas, a beam and a timing. One formula's name begins as a high weight's does.
func richPolicy(t *testing.T) string {
	p := testenv.Must(weights.Shipped("dt20"))(t)
	p.Rules.Preview = 2
	p.Beam = 2
	p.Timing = weights.Before
	p.Formulas = features.Formulas{"wall": "heights[0]", "high_side": "heights[9]"}
	p.Weights["wall"] = 3
	p.Weights["high_side"] = -2
	p.SwitchHeight = 8
	p.High = weights.Vector{"holes": -4, "landing_height": -2, "wall": -1, "high_side": 0.5}
	return string(testenv.Must(p.Encode())(t))
}

// tuneLibrary bakes a start, tunes it in libraryGame as the run "out", and checks the bake of the result.
func (s shell) tuneLibrary(t *testing.T, start, flags, out string) *weights.Policy {
	s.ok("play bake --library -o first.js --weights " + start)
	s.ok("evolve --from "+start+" "+flags+" --generations 3 --population 6 --workers 1 --out "+out+
		" -- node game.js first.js", "bake --library --weights "+out)
	s.ok("play bake --library -o second.js --weights "+out, "for your own game")

	best := testenv.Must(weights.Decode([]byte(s.read(out + "/best.json"))))(t)
	s.write("tuned", `{"seed": 5, "weights": `+string(testenv.Must(json.Marshal(best.Weights))(t))+"}\n")
	s.write("baked", `{"seed": 5}`+"\n")
	inTuning := s.ok("node game.js first.js moves < tuned")
	if s.ok("node game.js second.js moves < baked") != inTuning {
		t.Errorf("the bake of %s does not play as it did in tuning", out)
	}
	if s.ok("node game.js first.js moves < baked") == inTuning {
		t.Errorf("%s plays as its start does, so the check shows nothing", out)
	}
	if best.Rules != nil || best.Base.Score != nil || best.Applied().Score != nil {
		t.Errorf("%s claims a score under our rules", out)
	}
	return best
}

func newLibraryGame(t *testing.T) shell {
	testenv.Tool(t, "node")
	s := newShell(t)
	s.write("game.js", libraryGame)
	s.write("rich.json", richPolicy(t))
	return s
}

func TestALibraryThatWasTunedInAGameBakesAgain(t *testing.T) {
	t.Parallel()
	s := newLibraryGame(t)
	s.tuneLibrary(t, "rich.json", "--fix high_wall=2", "all")
	s.ok("evolve --config all/settings.toml --out again -- node game.js first.js")
	if s.read("again/best.json") != s.read("all/best.json") {
		t.Error("the settings file gives another result")
	}
	s.ok("play compare all rich.json --games 4 --workers 1 -- node game.js first.js")
	s.ok("evolve export --weights all --format python", `"high_wall": 2.0`)

	// Our simulator plays the whole policy, which an import writes as an ordinary file.
	s.ok("evolve import all/best.json -o plain.json")
	const eval = "play eval --games 2 --max-pieces 50 --objective score --json --weights "
	var scores [2]struct{ Mean float64 }
	for i, name := range []string{"all", "plain.json"} {
		s.ok(eval + name + " > score")
		if err := json.Unmarshal([]byte(s.read("score")), &scores[i]); err != nil {
			t.Fatal(err)
		}
	}
	plain := testenv.Must(weights.Decode([]byte(s.read("plain.json"))))(t)
	if scores[0] != scores[1] || plain.High["wall"] != 2 || plain.Beam != 2 || plain.Score != nil {
		t.Errorf("the run and its import score %v, and the import is %+v", scores, plain)
	}

	some := s.tuneLibrary(t, "all", "--params holes,high_side,high_high_side --fix holes=-1", "some")
	if names := strings.Join(some.Weights.Names(), ","); names != "holes,high_high_side,high_side" {
		t.Errorf("the parameters are %s", names)
	}
	s.ok("play compare some all --params holes,high_side --games 4 --workers 1 -- node game.js first.js")
}

func TestOtherStartsOfALibraryBakeAgain(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := newLibraryGame(t)
	s.tuneLibrary(t, "critic10", "--fix holes=1", "judged")
	s.ok("evolve export --weights rich.json -o rich.toml")
	s.tuneLibrary(t, "rich.toml", "--params holes,wall --fix wall=9", "exported")
}
