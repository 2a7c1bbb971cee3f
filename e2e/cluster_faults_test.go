//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"stackwright/internal/testenv"
	"stackwright/internal/train"
)

// faultyGame adds its first argument to the score wherever the second, a Python expression, holds.
// While the file "pause" exists, it stops after 3,000 games. A worker restarts a game whose job
// it has abandoned, so a copy that starts after the pause counts on from there.
const faultyGame = `import json, os, random, sys, time
error, when = (sys.argv[1:] or ["0", "False"])
first = 3000 if os.path.exists("paused") else 0
for played, line in enumerate(sys.stdin, first):
    request = json.loads(line)
    seed, a, b = request["seed"], request["weights"]["a"], request["weights"]["b"]
    while sys.argv[1:] and played == 3000 and os.path.exists("pause"):
        open("paused", "w").close()
        time.sleep(0.01)
    score = -(a - 1) ** 2 - (b - 1) ** 2 - random.Random(line).random()
    print(score + (float(error) if eval(when) else 0), flush=True)
`

const (
	rightGame = " -- python3 game.py"
	// gameRun ends by its budget, so it also shows that replays and dropped generations cost none.
	gameRun = "evolve --params a,b --budget 5000"
	// lateFault begins long after a worker's first games, and is too small to stand out in a batch.
	lateFault = "0.01 'played >= 3000 and seed % 10 == 0'"
)

// startFaultyCluster returns a server whose only worker has that fault.
func startFaultyCluster(t *testing.T, fault string) (shell, *server) {
	t.Parallel() // it mostly waits
	testenv.Tool(t, "python3")
	s := newShell(t)
	s.write("game.py", faultyGame)
	n := startServer(s, "", "-js -sd .")
	n.gameWorker(fault)
	return s, n
}

func (n *server) gameWorker(fault string) {
	n.s.awaitOutput(n.s.start("exec evolve worker --workers 1"+n.flag()+rightGame+" "+fault), "is ready")
}

// replaceOnceCaught starts a sound worker once the coordinator has caught the faulty one.
func (n *server) replaceOnceCaught(coordinator process) {
	n.s.await("the catch", func() bool {
		out := coordinator.out.String()
		return strings.Contains(out, "ignored from now on") || strings.Contains(out, "Report:")
	})
	n.gameWorker("")
}

func TestAWorkerWithAnotherGameLeavesNoTrace(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	inFinalTest := fmt.Sprintf("0.01 'seed >> 29 == %d and seed %% 10 == 0'", train.FinalTest)
	for name, c := range map[string]struct{ fault, want string }{
		"from the start":    {"1000 'seed % 10 == 0'", "plays another game"},
		"late":              {lateFault, "goes back to generation"},
		"in one game":       {"1000 'played == 3000'", "goes back to generation"},
		"in the final test": {inFinalTest, "goes back to generation"},
	} {
		t.Run(name, func(t *testing.T) {
			s, n := startFaultyCluster(t, c.fault)
			s.ok(gameRun + " --out want" + rightGame)
			coordinator := s.start("exec " + gameRun + " --workers 0 --out got" + n.flag() + rightGame)
			n.replaceOnceCaught(coordinator)
			s.finish(coordinator, 0, c.want)
			s.sameRun("want", "got")
		})
	}
}

// killBeforeTheFault leaves a run that has trusted the worker, whose fault is about to begin.
func killBeforeTheFault(s shell, n *server) (resume string) {
	s.write("pause", "")
	coordinator := s.start("exec " + gameRun + " --workers 0 --out got" + n.flag() + rightGame)
	s.awaitFile("paused")
	s.await("generation 40 to be saved", func() bool { return s.ok("grep -s '^40,' got/checkpoint || true") != "" })
	coordinator.kill()
	s.ok("rm pause")
	return "exec evolve resume got --workers 0" + n.flag() + rightGame
}

func TestAWorkerThatIsCaughtAfterAResumeLeavesNoTrace(t *testing.T) {
	testenv.Slow(t)
	s, n := startFaultyCluster(t, lateFault)
	s.ok(gameRun + " --out want" + rightGame)
	coordinator := s.start(killBeforeTheFault(s, n))
	s.awaitOutput(coordinator, "goes back to generation")
	coordinator.kill()
	// Both checkpoints are from before the worker was trusted, which it is soon after its first 100 games.
	// Those take about 10 generations.
	for _, name := range []string{"checkpoint", "checkpoint.previous", "history.csv"} {
		if rows := strings.Count(s.read("got/"+name), "\n"); rows > 20 {
			t.Errorf("%s still has %d lines", name, rows)
		}
	}
	s.ok("evolve resume got"+n.flag()+rightGame, "gave this run a wrong result before")
	s.sameRun("want", "got")
}

func TestARunThatCannotBeSetBackFails(t *testing.T) {
	testenv.Slow(t)
	s, n := startFaultyCluster(t, lateFault)
	resume := killBeforeTheFault(s, n)
	s.ok("rm got/checkpoint.at-*")
	s.fails(resume, "cannot be undone")
	s.fails("evolve resume got"+rightGame, "cannot be undone")
}

func TestASweepSetsBackEveryRunThatUsedAFaultyWorker(t *testing.T) {
	testenv.Slow(t)
	s, n := startFaultyCluster(t, lateFault)
	const sweep = "evolve sweep --params a,b --vary algo=ga,ce --seeds 2 --budget 1200"
	s.ok(sweep + " --out want" + rightGame)
	command := sweep + " --workers 0 --out got" + n.flag() + rightGame
	coordinator := s.start(command + " || " + command)
	n.replaceOnceCaught(coordinator)
	s.finish(coordinator, 0, "got/algo-ga_seed-1 goes back to generation")
	for _, run := range []string{"ga_seed-1", "ce_seed-1", "ga_seed-2", "ce_seed-2"} {
		s.sameRun("want/algo-"+run, "got/algo-"+run)
	}
	s.ok("cmp want/summary.csv got/summary.csv")
}

func TestNoWorkerIsBlamedForANoisyGame(t *testing.T) {
	const noise = "1 'random.random() < 0.5'"
	s, n := startFaultyCluster(t, noise)
	out := s.ok("evolve --params a,b --generations 5 --workers 0"+n.flag()+rightGame+" "+noise, "cannot be checked")
	if strings.Contains(out, "ignored") {
		t.Error(out)
	}
}

func TestAWorkerWithAFaultySimulatorLeavesNoTrace(t *testing.T) {
	t.Parallel() // it mostly waits
	s := newShell(t)
	const run = "evolve --objective score --max-pieces 30 --population 40 --generations 30"
	s.ok(run + " --out want")
	// After 500 results, the proxy changes the last digit of every tenth one's sum.
	var results atomic.Int64
	sum := regexp.MustCompile(`"sum":\d+,`)
	n := startServer(s, "", "-js -sd .")
	faulty := n.behind(func(block []byte) []byte {
		return sum.ReplaceAllFunc(block, func(field []byte) []byte {
			field = bytes.Clone(field)
			if count := results.Add(1); count > 500 && count%10 == 0 {
				field[len(field)-2] ^= 1
			}
			return field
		})
	}, unchanged).worker()
	coordinator := s.start("exec " + run + " --workers 0 --out got" + n.flag())
	s.finish(faulty, 1, "turned this worker away")
	n.worker()
	s.finish(coordinator, 0, "disagrees with a local re-check", "goes back to generation")
	s.sameRun("want", "got")
}
