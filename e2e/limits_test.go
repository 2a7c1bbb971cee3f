//go:build unix

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"stackwright/internal/testenv"
)

// expressionGame scores the Python expression that is its argument.
const expressionGame = `import json, sys, time
from random import Random
for line in sys.stdin:
    r = json.loads(line)
    print(eval(sys.argv[1], dict(globals(), seed=r["seed"], **r["weights"])), flush=True)
`

// newExpressionShell returns a shell, and a function that gives the end of a command whose game has that score.
func newExpressionShell(t *testing.T) (shell, func(expression string) string) {
	s := newShell(t)
	python := testenv.Tool(t, "/usr/bin/python3", "python3")
	s.write("expression.py", expressionGame)
	return s, func(expression string) string {
		return fmt.Sprintf(" -- %s -S expression.py '%s'", python, expression)
	}
}

var (
	spentPattern   = regexp.MustCompile(`(?s)generations?, ([\d,]+) (?:pieces|games)\..*final test \(([\d,]+) more`)
	advisedPattern = regexp.MustCompile(`--budget (\d+)`)
)

// spent returns the work of the tuning and its final test, from what a run printed.
func spent(out string) (total int) {
	for _, figure := range spentPattern.FindStringSubmatch(out)[1:] {
		total += atoi(strings.ReplaceAll(figure, ",", ""))
	}
	return total
}

func TestABudgetHoldsInAll(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s, game := newExpressionShell(t)
	for _, c := range []struct {
		flags, command string
		budget         int
	}{
		{"--objective survival --from survivor10 --population 4", "", 1_500_000},
		{"--objective survival --features dt --height 9 --randomizer uniform", "", 2_000_000},
		{"--objective survival --preview 1 --population 6 --features dt", "", 600_000},
		{"--objective score --max-pieces 200", "", 300_000},
		{"--population 8", "", 1_000_000},
		{"critic --from dt10 --height 4", "", 1_500_000},
		{"--params a,b", game("Random(seed).random() - a*a - b*b"), 300},
	} {
		out := s.ok(fmt.Sprint("evolve ", c.flags, " --budget ", c.budget, c.command))
		if total := spent(out); total > c.budget || total < c.budget/3 || strings.Contains(out, "no figure") {
			t.Errorf("a budget of %d: %s", c.budget, out)
		}
	}
}

func TestARefusedBudgetGivesOneThatWouldDo(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const small = "evolve --objective survival --features dt --height 8 --randomizer uniform " +
		"--population 12 --out run --budget "
	least := atoi(advisedPattern.FindStringSubmatch(s.fails(small+"100", "least that would do"))[1])
	s.fails(fmt.Sprint(small, least-1), "too small")
	s.ok(fmt.Sprint("test ! -e run && ", small, least), " 1 generation,")
	for _, budget := range []int{1_500_000, 2_000_000} {
		if out := s.ok(fmt.Sprint("evolve resume run --budget ", budget)); spent(out) > budget {
			t.Error(out)
		}
	}
	s.ok(strings.Replace(small, "--out run", "--out direct", 1) + "2M")
	s.sameRun("run", "direct")
}

// A first generation that is long is stopped, so its cost is only a forecast.
func TestAForecastBudgetIsEnough(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := newShell(t)
	for _, flags := range []string{
		"--objective score",
		"--objective score --from dt20 --features dt --max-pieces 300",
		"--objective survival --max-pieces 2000",
		"--objective survival",
		"--objective survival --preview 1 --beam 2 --features classic --population " + testenv.Size("4", "12"),
		"critic --from dt10 --height 4",
	} {
		run := "evolve " + flags + " --generations 1 --budget "
		advised := advisedPattern.FindStringSubmatch(s.fails(run+"1000", "would do"))[1]
		s.ok(run+advised, " 1 generation,")
	}
	const large = "evolve --from dt20 --features dt --population 12 --generations 1 --test-budget 10k --budget "
	advised := advisedPattern.FindStringSubmatch(s.fails(large+"1M", "would do, and less may"))[1]
	s.ok(large+advised, " 1 generation,")
}

// The game scores 1 until the clock has passed the limit, and then 0.
func TestTheFinalTestLiesWithinTheTime(t *testing.T) {
	s, game := newExpressionShell(t)
	s.ok("date +%s.%N > began; evolve --params a --population 4 --workers 1 --time 3s --out run" +
		game(`time.sleep(0.03) or int(time.time() < float(open("began").read()) + 3.5)`))
	if score := s.json("cat run/best.json #")["score"].(map[string]any); score["mean"] != 1.0 {
		t.Error(score)
	}
}

func TestATargetIsReachedOnlyBeyondNoise(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s, game := newExpressionShell(t)
	meanOf100 := game("Random(seed).expovariate(0.01)")
	for seed := range 5 {
		s.ok(fmt.Sprint("evolve --params a --target 125 --budget 2000 --seed ", seed, meanOf100),
			"the budget has no room")
	}
	s.ok("evolve --params a --target 50 --budget 20000"+meanOf100, "reached the target")
	s.ok("evolve --objective survival --height 6 --features dt --target 50", "reached the target")
}

func TestPatienceCountsOnlyValidations(t *testing.T) {
	t.Parallel()
	s, game := newExpressionShell(t)
	s.ok("evolve --params a,b,c,d --population 8 --patience 3 --generations 60 --out run" +
		game("-(a-1)**2-(b-1)**2-(c-1)**2-(d-1)**2"))
	if mean := s.json("cat run/best.json #")["score"].(map[string]any)["mean"].(float64); mean < -0.1 {
		t.Error(mean)
	}
	s.ok("evolve --params a --population 8 --patience 3 --budget 20000"+game("Random(seed).random()"), "patience")
}

func TestAParameterThatNothingBoundsIsNamed(t *testing.T) {
	t.Parallel()
	s, game := newExpressionShell(t)
	const run = "evolve --params a --algo ce --population 8 --generations 1200"
	if out := s.fails(run+game("a"), "nothing bounds a", "--range a="); strings.Contains(out, "resume") {
		t.Error("resuming would only meet the same again:", out)
	}
}

func TestARunGoesOnOnlyInItsOwnGame(t *testing.T) {
	t.Parallel()
	s, game := newExpressionShell(t)
	const run = "evolve --params a --population 4 --generations 3 --out "
	s.ok(run + "run" + game("-a*a"))
	before := s.ok("cksum run/*")
	s.fails("evolve resume run --generations 9"+game("-a*a+1"), "not the game", "evolve --from run -- ")
	s.fails("evolve resume run --generations 9 -- false", "as it was", "resume run --generations 9")
	if s.ok("cksum run/*") != before {
		t.Error("a refused extension changed the run")
	}

	const sweep = "evolve sweep --params a --population 4 --generations 2 --out sweep --seeds "
	s.ok(sweep + "1" + game("-a*a"))
	s.fails(sweep+"2"+game("-a*a+1"), "not the game")

	// The scores of a game that ignores its seed cannot identify it.
	s.ok(run + "chancy" + game("Random().random()"))
	s.ok("evolve resume chancy --generations 5" + game("Random().random()"))
}

func TestAFinalScoreStaysUntilThereIsANewOne(t *testing.T) {
	t.Parallel()
	s, game := newExpressionShell(t)
	const run = "evolve --params a --population 4 --workers 1 --out "
	s.ok(run + "want --generations 40" + game("-a*a") + " && " + run + "got --generations 2" + game("-a*a"))
	tested := s.read("got/best.json")
	failsLate := game(`-a*a + 0/(vars(sys).setdefault("n", []).append(0) or len(sys.n) < 200)`)
	s.fails("evolve resume got --generations 40 --workers 1"+failsLate, "ZeroDivisionError")
	status := s.json("evolve status got")
	keptItsTest := status["test"] != nil && status["test_generation"] == 2.0
	if s.read("got/best.json") != tested || !keptItsTest || status["generation"] == 2.0 {
		t.Error(status, s.read("got/best.json"))
	}
	s.ok("evolve resume got" + game("-a*a"))
	s.sameRun("want", "got")
}
