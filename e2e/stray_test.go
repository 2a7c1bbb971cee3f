//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"stackwright/internal/testenv"
)

// strayGame scores with few values, so that a shifted score often looks right. Its arguments are its style, and
// optionally the game, counted over all its processes, at which it prints a stray number
// "before" or "after" its answer.
const strayGame = `import json, os, queue, random, sys, threading, time
style, stray_at, where = (sys.argv[1:] + ["0", ""])[:3]
log = os.open("games", os.O_WRONLY | os.O_APPEND | os.O_CREAT)
open("pids", "a").write(f"{os.getpid()}\n")
lines = sys.stdin
if "ahead" in style:
    waiting = queue.Queue()
    threading.Thread(target=lambda: [*map(waiting.put, sys.stdin), waiting.put(None)], daemon=True).start()
    lines = iter(waiting.get, None)
if "timer" in style:  # like most runtimes, so that the system never shows it to be idle
    threading.Thread(target=time.sleep, args=[60], daemon=True).start()
if "slow" in style:
    time.sleep(0.2)
for line in lines:
    request = json.loads(line)
    score = round(request["weights"]["a"]) + request["seed"] % 2
    if "varies" in style:
        score += random.random()
    os.write(log, b".")
    if os.lseek(log, 0, os.SEEK_CUR) == int(stray_at):
        print(77 if where == "before" else score)
        time.sleep(0.1)
        assert "crash" not in style
        score = score if where == "before" else 77
    print(score)
    if "once" in style:
        break
os._exit(0)
`

// Its first generation plays batches of 4, 4 and 6 games.
const strayRun = "evolve --params a --population 4 --generations 5 "

func newStrayShell(t *testing.T) (s shell, game string) {
	s, game = newGameShell(t)
	s.write("game.py", strayGame)
	return s, game + " "
}

func TestAStrayNumberLeavesNoTrace(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		style   string
		workers int
		stray   string
	}{
		{"plain", 1, "1 before"},
		{"plain", 1, "14 before"},
		{"plain", 3, "25 after"},
		{"ahead", 1, "14 before"},
		{"ahead", 2, "27 before"},
		{"timer", 1, "4 before"},
		{"timer", 1, "23 before"},
		{"ahead,timer", 2, "30 after"},
		{"once", 1, "1 before"},
		{"once", 2, "20 before"},
		{"once,ahead,timer", 1, "1 before"},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			t.Parallel() // it often waits
			s, game := newStrayShell(t)
			s.ok(strayRun + "--out clean" + game + "plain && rm games")
			p := s.start(fmt.Sprint(strayRun, "--out run --workers ", c.workers, game, c.style, " ", c.stray))
			// Games that are in doubt are played again, so a stray that comes only once may not stop the run.
			if p.Wait() != nil {
				s.finish(p, 1, "more lines than it was sent")
				s.ok("evolve resume run" + game + "plain")
			}
			s.sameRun("clean", "run")
		})
	}
}

func TestAStrayNumberDoesNotHideACrash(t *testing.T) {
	t.Parallel()
	for _, style := range []string{"crash 14", "crash,once 14", "crash,timer 4"} {
		s, game := newStrayShell(t)
		s.fails(strayRun+"--out run --workers 1"+game+style+" before", "AssertionError")
		s.ok("test ! -e run/best.json")
	}
}

func TestAGameMayEndBadlyOnceItsStdinIsClosed(t *testing.T) {
	testenv.Slow(t)
	t.Parallel() // it mostly waits
	s := newShell(t)
	// It is never idle and does not repeat, so every batch ends its process.
	const game = ` -- sh -c 'sleep 60 & while read line; do n=$((n+1)); echo $n; done; `
	const run = "evolve --params a --population 4 --generations 1 --workers 1 --out "
	s.ok(run + "crash" + game + "echo goodbye; exit 1'")
	s.ok(run + "hang --game-timeout 3s" + game + "wait'")
}

func TestAStrayNumberIsFoundInAGameThatVaries(t *testing.T) {
	t.Parallel()
	s, game := newStrayShell(t)
	s.ok(strayRun + "--out clean" + game + "timer,varies && rm games")
	// With the games that are played again, this one is still in the first generation.
	s.fails(strayRun+"--out run --workers 1"+game+"timer,varies 19 before", "more lines than it was sent")
	s.ok("test ! -e run/best.json")
}

func TestAStrayNumberOnAWorkerLeavesNoTrace(t *testing.T) {
	t.Parallel() // it mostly waits
	s, game := newStrayShell(t)
	n := startServer(s, "", "-js -sd .")
	s.ok(strayRun + "--out clean" + game + "plain && mkdir worker && cp game.py worker")
	worker := s.start("cd worker && exec evolve worker --workers 1" + n.flag() + game + "ahead 5 before")
	coordinator := s.start(strayRun + "--workers 0 --out run" + n.flag() + game + "plain")
	s.awaitOutput(worker, "more lines than it was sent")
	s.start("exec evolve worker --workers 1" + n.flag() + game + "plain")
	s.finish(coordinator, 0)
	s.sameRun("clean", "run")
}

func TestConfirmingScoresCostsFewGames(t *testing.T) {
	s, game := newStrayShell(t)
	const run = "evolve --params a --population 4 --generations 30 --workers 2 --out "
	const mostBatches = 3*30 + 1 // with the final test
	const unseen = 2 * 3         // a busy machine may keep a plain game from being seen idle a few times
	for style, mostExtra := range map[string]int{"plain": unseen, "timer,slow": 2 * 2 * mostBatches} {
		if style == "plain" && runtime.GOOS != "linux" {
			continue
		}
		s.ok("rm -f games pids && " + run + style + game + style)
		var best struct {
			Origin string
			Score  struct{ Games int }
		}
		if err := json.Unmarshal([]byte(s.read(style+"/best.json")), &best); err != nil {
			t.Fatal(err)
		}
		const testPlayers = 2 // the champion and the start
		counted := testPlayers*best.Score.Games + atoi(regexp.MustCompile(`(\d+) games`).FindStringSubmatch(best.Origin)[1])
		extra, processes := len(s.read("games"))-counted, strings.Count(s.read("pids"), "\n")
		if extra > mostExtra || processes > 2 {
			t.Errorf("%s: %d extra games, and %d processes", style, extra, processes)
		}
	}
}

// nodeGame makes enough garbage for Node to want to collect it later.
// At the game of its argument it prints a stray number, and answers only when a timer has run out.
const nodeGame = `const fs = require("fs");
let games = 0;
fs.appendFileSync("pids", process.pid + "\n");
require("readline").createInterface({input: process.stdin}).on("line", line => {
  const garbage = Array.from({length: 30000}, (_, i) => [i]);
  const score = garbage.length + JSON.parse(line).weights.a;
  fs.appendFileSync("games", ".");
  if (++games != process.argv[2]) return console.log(score);
  console.log(77);
  setTimeout(() => console.log(score), 400);
});
`

func TestANodeGameIsConfirmedForNothing(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows that a process is idle")
	}
	s := newShell(t)
	s.write("game.js", nodeGame)
	s.write("w.json", `{"a": 1}`)
	eval := "play eval --weights w.json --workers 1 --games 30 -- " + testenv.Tool(t, "node") + " game.js"
	s.ok(eval)
	// A busy machine may keep it from being seen idle once or twice.
	if games := len(s.read("games")); games > 32 {
		t.Errorf("%d games were played for 30", games)
	}
	s.fails(eval+" 1", "more lines than it was sent")
}
