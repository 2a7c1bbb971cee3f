package config

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"stackwright/board"
	"stackwright/internal/testenv"
	"stackwright/sim"
)

// fromFlags returns the Config of some flags, each written as name=value.
func fromFlags(t *testing.T, flags string) Config {
	t.Helper()
	var c Config
	for _, flag := range strings.Fields(flags) {
		name, value, _ := strings.Cut(flag, "=")
		if err := c.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func TestCounts(t *testing.T) {
	for text, want := range map[string]int64{
		"80M": 80e6, "1.5G": 15e8, "1e9": 1e9, "4,200": 4200, "1_000": 1000, "010": 10, "2k": 2000,
		"0": 0, "1.5": 0, "4,2": 0, "NaN": 0, "1e30": 0, "": 0,
	} {
		var c Config
		err := c.Set("budget", text)
		if (err == nil) != (want > 0) || c.Limits.Budget != want {
			t.Errorf("%q gives %d, %v", text, c.Limits.Budget, err)
		}
	}
}

func TestFlagsWinOverTheFile(t *testing.T) {
	dir := t.TempDir()
	c := fromFlags(t, "height=12 hold=false")
	c.File = filepath.Join(dir, "c.toml")
	const text = "height = 99\nhold = true\nobjective = 'score'\npoints = [1, 2, 3, 4]\nmax_pieces = 1e3\n" +
		"time = '2d'\nfrom = 'c.toml'\nformulas = 'missing'\n[start.weights]\nholes = -1\n"
	if err := os.WriteFile(c.File, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	c = testenv.Must(c.WithFile())(t)
	rules := testenv.Must(c.GameRules(nil))(t)
	want := board.Rules{
		Objective: board.Score, Height: 12, Randomizer: board.Bag, MaxPieces: 1000, Points: [4]int64{1, 2, 3, 4},
	}
	if rules != want || c.Limits.Time != 48*time.Hour || c.Start.Weights["holes"] != -1 {
		t.Errorf("%v, %+v", rules, c)
	}
	if *c.From != c.File || *c.FormulasFile != "missing" {
		t.Errorf("paths are not looked for beside the file: %s, %s", *c.From, *c.FormulasFile)
	}
}

func TestGivenRulesWinOverAWeightFiles(t *testing.T) {
	file := board.Rules{
		Objective: board.Survival, Height: 9, Randomizer: board.NES, MaxPieces: 50, Preview: 1, Hold: true,
	}
	for flags, want := range map[string]string{
		"":                     "survival, 10x9, nes, 50 pieces, preview 1, hold",
		"preview=0 hold=false": "survival, 10x9, nes, 50 pieces",
		"objective=score":      "score, 10x9, nes, 1000 pieces, points 100,300,500,800, preview 1, hold",
		"objective=judge":      "judge, 10x20, bag",
		"own-rules=false":      "judge, 10x20, bag",
	} {
		if got, err := fromFlags(t, flags).GameRules(&file); err != nil || got.String() != want {
			t.Errorf("%q gives %v, %v", flags, got, err)
		}
	}
}

func TestTheFramesBelongToTheMovesOfTheConsole(t *testing.T) {
	file := board.Rules{
		Objective: board.Survival, Height: 9, Randomizer: board.Bag, Movement: board.NESMoves, RowFrames: 3, KeyFrames: 6,
	}
	for flags, want := range map[string]string{
		"":                       "survival, 10x9, bag, moves nes, row-frames 3, key-frames 6",
		"row-frames=1":           "survival, 10x9, bag, moves nes, row-frames 1, key-frames 6",
		"moves=srs":              "survival, 10x9, bag, moves srs",
		"moves=drop":             "survival, 10x9, bag",
		"objective=judge":        "judge, 10x20, bag",
		"moves=srs key-frames=5": "key-frames is only for moves nes, and the moves are srs",
		"own-rules=false objective=survival moves=nes": "survival, 10x20, bag, moves nes, row-frames 2, key-frames 5",
	} {
		rules, err := fromFlags(t, flags).GameRules(&file)
		got := rules.String()
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q gives %s", flags, got)
		}
	}
}

func TestFlagsAndTOMLGiveTheSameConfigBack(t *testing.T) {
	want := fromFlags(t, "formulas=f out=o from=lee own-rules=false name=n "+
		"objective=score height=9 randomizer=uniform "+
		"max-pieces=7 points=1,2,3,4 preview=2 hold=true top-out=spawn garbage=0.3 "+
		"moves=nes row-frames=3 key-frames=6 "+
		"beam=all measure=before params=a,b algo=ce "+
		"features=dt,-holes switch-height=4 seed=18446744073709551615 population=9 fix=a=1 fix=b=-2 range=c=:3 "+
		"range=d=1:9:int,e=::int,f=0.001:1:log minimize=true on-failure=worst games=5 "+
		"selection=rank crossover=one-point crossover-rate=0 mutation-rate=0.5 "+
		"sigma=0.5 tournament=2 parents=3 elite=0 generations=4 time=1h budget=5G target=0 patience=6 test-budget=70 "+
		"workers=0 game-timeout=2s")
	// A file names no other file.
	all := slices.DeleteFunc(want.Keys().Names(), func(name string) bool { return name == "config" })
	if given := want.Keys().Given().Names(); len(given) != len(all) {
		t.Errorf("this test gives only %v of %v", given, all)
	}
	text := testenv.Must(want.Encode())(t)
	if got, err := Decode(string(text), Tune); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s gives %+v, %v", text, got, err)
	}
	var line string
	for flag := range strings.SplitSeq(" "+want.Keys().Flags(), " --") {
		if flag == "hold" || flag == "minimize" {
			flag += "=true"
		}
		line += strings.Replace(flag, " ", "=", 1) + " "
	}
	if got := fromFlags(t, line); !reflect.DeepEqual(got, want) {
		t.Errorf("%s gives %+v", line, got)
	}
}

func TestACopyOfAConfigIsItsOwn(t *testing.T) {
	original := fromFlags(t, "fix=a=1 seed=3")
	changed := original
	if err := errors.Join(changed.Set("fix", "b=2"), changed.Set("seed", "4")); err != nil {
		t.Fatal(err)
	}
	got := original.Keys().Flags() + "; " + changed.Keys().Flags()
	if got != "--seed 3 --fix a=1; --seed 4 --fix a=1,b=2" {
		t.Error(got)
	}
}

func TestOnlyAChangeConflicts(t *testing.T) {
	stored := fromFlags(t, "height=9 preview=0 beam=8 fix=a=1,b=2 features=dt")
	for flags, want := range map[string][]string{
		"height=9 preview=0 beam=8 fix=b=2 features=dt budget=5M workers=1": nil,

		"height=8 preview=1 fix=c=3": {"height", "preview", "fix"},
		"fix=a=2 params=a from=lee":  {"params", "fix", "from"},
	} {
		if got := fromFlags(t, flags).Conflicts(stored); !slices.Equal(got, want) {
			t.Errorf("%s conflicts in %v", flags, got)
		}
	}
}

func TestBadConfigs(t *testing.T) {
	for text, want := range map[string]string{
		"max_peices = 5":                   `"max_pieces"`,
		"height = 99":                      "height",
		"\ntime = 8h":                      "line 2",
		"start = 5":                        "[start]",
		"config = 'other.toml'":            "unknown key",
		"nats_insecure = true":             "cannot set nats_insecure",
		"max-pieces = 5\nmax_pieces = 6":   "same key",
		"a = " + strings.Repeat("[", 9999): "nested",
	} {
		if _, err := Decode(text, Tune); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v", text, err)
		}
	}
	if _, err := Decode("algo = 'ga'", Critic); err == nil {
		t.Error("a critic has no optimiser")
	}
}

func TestTheLimitOnWorkersIsTheSimulators(t *testing.T) {
	if mostWorkers != sim.MaxWorkers {
		t.Error(mostWorkers, sim.MaxWorkers)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("height = 8\nbudget = '80M'\npoints = [1, 2, 3, 4]\n[start.weights]\nholes = -1\n")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Decode(text, Tune)
		badHeight := c.Rules.Height != 0 && board.CheckHeight(c.Rules.Height) != nil
		if err == nil && (c.Limits.Budget < 0 || c.Limits.Time < 0 || badHeight) {
			t.Errorf("%q gives %+v", text, c)
		}
	})
}

func TestGarbageIsARateThatAFlagCanTakeAway(t *testing.T) {
	file := board.Rules{Objective: board.Attack, Height: 20, Randomizer: board.Bag, Garbage: 0.3}
	for flags, want := range map[string]string{
		"":                   "attack, 10x20, bag, 1000 pieces, garbage 0.3",
		"garbage=2.5":        "attack, 10x20, bag, 1000 pieces, garbage 2.5",
		"garbage=-0":         "attack, 10x20, bag, 1000 pieces",
		"objective=survival": "survival, 10x20, bag, garbage 0.3",
		"objective=judge":    "judge, 10x20, bag",
	} {
		if got := testenv.Must(fromFlags(t, flags).GameRules(&file))(t).String(); got != want {
			t.Errorf("%q gives %s", flags, got)
		}
	}
	for _, text := range []string{"-0.1", "2.51", "NaN", "inf", "0,3", "30%", ""} {
		if err := new(Config).Set("garbage", text); err == nil || !strings.Contains(err.Error(), "0 to 2.5 rows") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
