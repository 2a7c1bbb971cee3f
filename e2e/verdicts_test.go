//go:build unix

package e2e

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"stackwright/internal/testenv"
	"stackwright/weights"
)

func (s shell) json(line string) (v map[string]any) {
	s.Helper()
	if err := json.Unmarshal([]byte(s.ok(line+" --json 2>/dev/null")), &v); err != nil {
		s.Fatal(line, err)
	}
	return v
}

func lastLine(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return lines[len(lines)-1]
}

func TestCompareRanksAndTestsOnOneFigure(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("reckless.json", `{"holes": 1, "lines": -9}`)
	for _, c := range []struct {
		line, leader, figure string
		decided              bool
		undecided            any
	}{
		{"dt10 eltetris --objective judge --games 20000", "eltetris", "mean", true, nil},
		{"reckless.json bcts --objective judge --height 4 --randomizer uniform", "bcts", "lost", true, nil},
		{"bcts survivor20 --randomizer uniform --games 400 --max-pieces 500", "bcts", "mean", false, "cap"},
		{"lee bcts --height 8 --games 400 --max-pieces 200", "bcts", "lost", true, nil},
		{"bcts judge --objective judge --max-pieces 4", "judge", "mean", false, "cap"},
		{"lee bcts --objective score --max-pieces 100 --height 6 --games 2000", "bcts", "mean", true, nil},
	} {
		gap := s.json("play compare --own-rules=false " + c.line)["differences"].([]any)[0].(map[string]any)
		if gap["leader"] != c.leader || gap["figure"] != c.figure ||
			gap["more_than_noise"] != c.decided || gap["undecided"] != c.undecided {
			t.Errorf("%s: %v", c.line, gap)
		}
	}
	remedy := lastLine(s.ok("play compare bcts dt20 --height 9 --games 20 --max-pieces 20", "undecided"))
	s.ok(remedy, "(estimate, by splitting)")
}

func TestLongWorkShowsProgressAndStopsWithWhatIsKnown(t *testing.T) {
	s := newShell(t)
	s.write("slow.json", `{"holes": -1, "lines": -1, "aggregate_height": -1, "bumpiness": -1}`)
	for line, wants := range map[string][]string{
		"eval --weights bcts --height 9 --precision 0.001": {"estimating", "lines a game (estimate"},
		"compare bcts lee --height 8 --games 1e9":          {"of 2,000,000,000 games", "bcts beats lee"},
		"prove --weights slow.json --limit 50M":            {"positions", "No sequence loses within"},
	} {
		p := s.start("exec play " + line)
		s.awaitOutput(p, wants[0])
		_ = p.Process.Signal(os.Interrupt)
		s.finish(p, 130, wants...)
	}
	if v := s.json("play eval --weights survivor-bag --time 200ms"); v["partial"] != true {
		t.Error(v)
	}
	s.ok("play compare dt20 survivor-bag --time 200ms", "undecided")
}

func TestARunSuggestsOnlyWhatMakesSense(t *testing.T) {
	s := newShell(t)
	s.write("reckless.json", `{"holes": 1, "lines": -9}`)
	for line, want := range map[string][]string{
		"--from reckless.json --features holes,lines --height 5": {"NOT safe", "Do not submit"},
		"--from judge --max-pieces 4":                            {"0 lost", "no row yet at the cap", "cannot always win within the cap"},
		"--from judge --randomizer uniform":                      {"prove --weights"},
	} {
		out := s.ok("evolve --generations 1 --population 4 --test-budget 300k "+line, want...)
		if strings.Contains(out, "bake") || strings.Contains(out, "proved to win") {
			t.Error(out)
		}
	}
	s.ok(lastLine(s.fails(tinyTuning+" --time 1ms --generations 1", "--generations 1 --time 10s")),
		"limit on generations")
}

func TestHistoryNamesEachColumnOnce(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.ok("evolve --features holes,diversity --switch-height 3 --population 4 --generations 1 --out run" + smallTest)
	head := testenv.Must(csv.NewReader(strings.NewReader(s.read("run/history.csv"))).Read())(t)
	want := []string{"diversity", "holes", "diversity_weight", "high_holes", "high_diversity", "mean_fitness"}
	if !slices.Equal(head[10:], want) {
		t.Error(head)
	}
}

func TestVersionAndCompletion(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	for _, command := range []string{"evolve", "play"} {
		s.ok(command+" --version", command+" version", "go1.")
		s.ok(command+" --help && "+command+" completion bash", "completion  ", "complete ")
	}
	s.ok("play __complete eval --weights surv", "survivor10")
	s.ok("evolve __complete --objective ''", "survival")
	s.ok("evolve __complete --features dt,bump", "dt,bumpiness")
}

// Eight copies of one policy, each weight moved by 1%, are as good as each other.
func TestPickingTheLeaderMakesFewFalseClaims(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := newShell(t)
	random := rand.New(rand.NewPCG(1, 2))
	names := ""
	for i := range 8 {
		twin := testenv.Must(weights.Shipped("dt10"))(t)
		for _, name := range slices.Sorted(maps.Keys(twin.Weights)) {
			twin.Weights[name] *= 1 + 0.01*random.NormFloat64()
		}
		s.write(fmt.Sprint(i, ".json"), string(testenv.Must(json.Marshal(twin))(t)))
		names += fmt.Sprint(" ", i, ".json")
	}
	seeds := testenv.Size(40, 400)
	claims := 0
	for seed := range seeds {
		line := fmt.Sprint("play compare", names, " --height 6 --randomizer uniform --games 200 --seed ", seed)
		if strings.Contains(s.ok(line), "more than noise") {
			claims++
		}
	}
	t.Logf("%d claims in %d seeds", claims, seeds)
	if claims > seeds/20 {
		t.Fail()
	}
	s.ok("play compare"+names+" lee --height 6 --games 200", "beats lee by more than noise")
}

func TestGamesThatReachTheDefaultCapGiveAFloor(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := newShell(t)
	v := s.json("play eval --weights dellacherie --height 20 --randomizer bag --games 2 --workers 1")
	if v["floor"] != true || v["interval"] != nil || v["capped"] != 2.0 {
		t.Error(v)
	}
}

func TestIntervalsHoldOnlyPossibleValues(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	interval := func(v any) (low, high float64) {
		ends := v.([]any)
		return ends[0].(float64), ends[1].(float64)
	}
	for seed := range 5 {
		game := fmt.Sprint(" --height 6 --games 2 --seed ", seed)
		low, high := interval(s.json("play eval --weights dt10" + game)["interval"])
		if low < 0 || high <= low {
			t.Error("lines:", low, high)
		}
		const allTetrises = 100 * 4 / 10 * 200
		low, high = interval(s.json("play eval --weights contest --max-pieces 100" + game)["interval"])
		if low < 0 || high > allTetrises {
			t.Error("points:", low, high)
		}
	}
	const estimates = "play compare dt10 lee --height 9 --estimate --precision 0.2"
	s.ok(estimates, "the ratio of their lines is")
	v := s.json(estimates)
	gap := v["differences"].([]any)[0].(map[string]any)
	low, high := interval(gap["ratio_interval"])
	if ratio := gap["ratio"].(float64); !(1 < low && low < ratio && ratio < high) || gap["more_than_noise"] != true {
		t.Error(gap)
	}
}

func TestAnUndecidedAblationShowsNoChange(t *testing.T) {
	s := newShell(t)
	undecided := 0
	// The cap hides how long most of these games would take.
	ablation := s.json("play ablate --weights lee --randomizer bag --objective judge --max-pieces 4")
	for _, item := range ablation["features"].([]any) {
		if f := item.(map[string]any); f["verdict"] == "undecided" {
			undecided++
			if f["change"] != nil || f["change_interval"] != nil {
				t.Error(f)
			}
		}
	}
	out := s.ok("play ablate --weights dellacherie --randomizer bag --games 1000 --time 300ms", "undecided")
	if undecided == 0 || strings.Contains(out, "%, undecided") {
		t.Error(undecided, out)
	}
}

// By levels of height, this final test would be far too high.
func TestTheFinalTestAgreesWithEval(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := newShell(t)
	height := testenv.Size(" --height 13", " --height 20")
	s.ok("evolve --from dt20 --features dt --randomizer bag --population 4 --generations 1 --out run" + height)
	test := s.json("cat run/best.json #")["score"].(map[string]any)
	eval := s.json("play eval --weights run --precision 0.1")
	gap := test["mean"].(float64) - eval["mean"].(float64)
	allowed := 3 * math.Hypot(test["stderr"].(float64), eval["stderr"].(float64))
	if test["estimate"] != true || testenv.Beyond(gap, allowed) || allowed > eval["mean"].(float64)/2 {
		t.Error(test, eval)
	}
}
