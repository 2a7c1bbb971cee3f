//go:build unix

package e2e

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"stackwright/internal/dev/testenv"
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
		gap := s.json("play compare " + c.line)["differences"].([]any)[0].(map[string]any)
		if gap["leader"] != c.leader || gap["figure"] != c.figure || gap["more_than_noise"] != c.decided || gap["undecided"] != c.undecided {
			t.Errorf("%s: %v", c.line, gap)
		}
	}
	s.ok(lastLine(s.ok("play compare bcts dt20 --height 9 --games 20 --max-pieces 20", "undecided")), "(estimate, by splitting)")
}

func TestOwnRules(t *testing.T) {
	s := newShell(t)
	s.ok("play eval --weights contest --games 2 --max-pieces 9", "lines a game", "the rules in contest are score", "--own-rules")
	if out := s.ok("play eval --weights contest --games 2 --own-rules --max-pieces 9", "points a game", "9 pieces"); strings.Contains(out, "note") {
		t.Error(out)
	}
	s.ok("play eval --weights contest --games 2 --own-rules --objective judge", "pieces to the first row")
	s.ok("play watch --weights judge --own-rules", "won")
	s.write("bare.json", `{"holes": -1}`)
	s.ok("play compare bare.json judge --own-rules", "judge beats bare.json")
	s.fails("play eval --weights bare.json --own-rules", "records its rules")
	s.fails("play compare judge contest --own-rules", "cannot choose", "--objective judge")
}

func TestLongMeasurementsShowProgressAndStopWithWhatIsKnown(t *testing.T) {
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

func TestABudgetHolds(t *testing.T) {
	s := newShell(t)
	const run = "evolve --objective survival --features dt --height 12 --population 12 --out run --budget "
	least := regexp.MustCompile(`--budget (\d+)`).FindStringSubmatch(s.fails(run+"1000", "least that would do"))[1]
	s.ok("test ! -e run")
	s.ok(run+least, "1 generations")
	s.ok("cat run/best.json", " "+least+" pieces")
	for _, budget := range []int{3_000_000, 4_000_000, 6_000_000} {
		s.ok("evolve resume run --budget " + strconv.Itoa(budget))
		if spent := atoi(strings.Split(lastLine(s.read("run/history.csv")), ",")[1]); spent > max(budget, atoi(least)) {
			t.Errorf("a budget of %d spent %d", budget, spent)
		}
	}
}

func TestARunSuggestsOnlyWhatMakesSense(t *testing.T) {
	s := newShell(t)
	s.write("reckless.json", `{"holes": 1, "lines": -9}`)
	for line, want := range map[string][]string{
		"--from reckless.json --features holes,lines --height 5": {"NOT safe", "Do not submit"},
		"--from judge --max-pieces 4":                            {"0 lost", "no row yet at the cap", "cannot always win within the cap"},
		"--from judge --randomizer uniform":                      {"prove --weights"},
	} {
		if out := s.ok("evolve --generations 1 --population 4 "+line, want...); strings.Contains(out, "bake") || strings.Contains(out, "proved to win") {
			t.Error(out)
		}
	}
	s.ok(lastLine(s.fails("evolve --time 1ms --generations 1", "--generations 1 --time 10s")), "limit on generations")
}

func TestHistoryNamesEachColumnOnce(t *testing.T) {
	s := newShell(t)
	s.ok("evolve --features holes,diversity --switch-height 3 --population 4 --generations 1 --out run")
	head := testenv.Must(csv.NewReader(strings.NewReader(s.read("run/history.csv"))).Read())(t)
	if want := []string{"diversity", "holes", "diversity_weight", "high_holes", "high_diversity"}; !slices.Equal(head[10:], want) {
		t.Error(head)
	}
}

func TestVersionAndCompletion(t *testing.T) {
	s := newShell(t)
	for _, command := range []string{"evolve", "play"} {
		s.ok(command+" --version", command+" version", "go1.")
		s.ok(command+" --help && "+command+" completion bash", "completion  ", "complete ")
	}
	s.ok("play __complete eval --weights surv", "survivor10")
	s.ok("evolve __complete --objective ''", "survival")
	s.ok("evolve __complete --features dt,bump", "dt,bumpiness")
}
