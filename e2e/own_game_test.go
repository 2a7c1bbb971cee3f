//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"stackwright/internal/testenv"
	"stackwright/internal/words"
)

// quadraticGame notes its process id, and runs the Python of its argument before each answer.
const quadraticGame = `import json, os, random, subprocess, sys, time
open("pids", "a").write(f"{os.getpid()}\n")
for n, line in enumerate(sys.stdin):
    r = json.loads(line)
    w = r["weights"]
    score = -(w["a"] - 1) ** 2 - (w["b"] + 2) ** 2 + random.Random(line).gauss(0, 0.1)
    exec(sys.argv[1] if sys.argv[1:] else "")
    print(score)
`

// newGameShell returns a shell with game.py, and the end of a command that plays it.
func newGameShell(t *testing.T) (s shell, game string) {
	s = newShell(t)
	s.write("game.py", quadraticGame)
	return s, " -- " + testenv.Tool(t, "/usr/bin/python3", "python3") + " -S game.py"
}

func (s shell) noGameIsLeft() {
	for pid := range strings.FieldsSeq(s.read("pids")) {
		s.await("the end of game "+pid, func() bool {
			state, _ := os.ReadFile("/proc/" + pid + "/stat") // one that nothing has reaped yet is dead too
			return syscall.Kill(atoi(pid), 0) != nil || strings.Contains(string(state), ") Z ")
		})
	}
}

const ownRun = "evolve --params a,b --budget 1500 "

func TestOwnGame(t *testing.T) {
	s, game := newGameShell(t)
	s.ok(ownRun+"--workers 1 --out one"+game, "games", "mean score")
	s.ok(ownRun + "--workers 3 --out three" + game)
	s.sameRun("one", "three")
	if processes := strings.Count(s.read("pids"), "\n"); processes > 4 {
		t.Errorf("%d processes for 4 workers", processes)
	}

	killed := s.start("exec " + ownRun + "--out killed" + game + " 'time.sleep(0.004 if n < 300 else 60)'")
	s.awaitFile("killed/best.json")
	s.ok("evolve status killed", "killed: running", "games/s", "time left", "last gain")
	killed.kill()
	s.noGameIsLeft()
	s.ok("evolve status killed --json", `"running":false`, `"state":"stopped"`)
	s.fails("evolve resume killed", "give it after --")
	s.ok("evolve resume killed" + game)
	s.sameRun("one", "killed")
	s.ok("! grep -r game.py one && evolve --config one/settings.toml --out again" + game)
	s.sameRun("one", "again")

	s.ok("evolve export --weights one --format python", `"a": `, `"b": -`)
	s.ok("evolve export --weights one -o w.csv && evolve --params b,a --from w.csv --generations 1 --out csv" + game)
	s.ok("evolve --from one --fix a=0.1 --range b=-1:0 --generations 3 --out warm" + game)
	s.ok(`cat warm/best.json && grep -E '"b": -(1|0\.[0-9]+)$' warm/best.json`, `"a": 0.1,`)
	s.fails("play eval --weights one", "your own game", "-- COMMAND", "evolve import")
	s.ok("evolve import one/best.json --rename a=lines --rename b=holes", `"holes": -`)
}

func TestOwnGameOverNATS(t *testing.T) {
	t.Parallel() // it mostly waits
	s, game := newGameShell(t)
	n := startServer(s, "", "-js -sd .")
	worker := func(mistake string) process {
		return s.start("exec evolve worker --workers 2" + n.flag() + game + mistake)
	}
	s.ok(ownRun + "--out want" + game)
	n.worker()
	other := worker(" 'score += 1'")
	coordinator := s.start(ownRun + "--workers 0 --out got" + n.flag() + game)
	s.awaitOutput(coordinator, "has no game of yours")
	s.awaitOutput(coordinator, "plays another game")
	other.kill()
	broken := worker(" 'import absent'")
	s.awaitOutput(coordinator, "No module named 'absent'")
	broken.kill()
	good := worker("")
	s.finish(coordinator, 0)
	s.sameRun("want", "got")
	good.kill()

	worker(" 1/0")
	s.fails(ownRun+"--workers 0 --out crash"+n.flag()+game+" 1/0", "The last good checkpoint", "ZeroDivisionError")
}

func TestAGameThatExitsAfterEachAnswer(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const run = "evolve --params a --population 4 --generations 2 --out "
	s.ok(run + `each -- sh -c 'read line; echo ${#line}'`)
	s.ok(run + `all -- sh -c 'while read line; do printf "\r\n %s\r\n" ${#line}; done'`)
	s.sameRun("each", "all")
}

func TestAGameThatFails(t *testing.T) {
	s, game := newGameShell(t)
	s.ok(ownRun + "--out whole" + game)
	const orphan = `open("pids", "a").write(f"{subprocess.Popen(['sleep', '60']).pid}\n"); `
	for i, c := range [][2]string{
		{orphan + "1 / 0", "ZeroDivisionError"},
		{orphan + "time.sleep(60)", "time limit of 2s"},
		{"os.kill(os.getpid(), 9)", "killed"},
		{`print("lines:", 3)`, "Stray debug lines"},
		{`sys.stdout.write("3\n4\n")`, "more lines than it was sent"},
		{`sys.stdout.write("x" * 10**7)`, "floods"},
		{`sys.stdout.write("\n" * 10**7)`, "floods"},
		{`score = float("nan")`, "NaN"},
		{`score = "1e999"`, "finite"},
	} {
		mistake := words.Command([]string{`if n == 200: print("my last words", file=sys.stderr); ` + c[0]})
		command := fmt.Sprint(ownRun, "--workers 1 --game-timeout 2s --out run", i, game, " ", mistake)
		s.fails(command, c[1], "my last words", `{"weights": {"a": `, `"seed": `, "resume")
	}
	s.noGameIsLeft()
	s.ok("evolve resume run0" + game)
	s.sameRun("whole", "run0")
	s.fails(ownRun+"--out mute -- true", "gave no answer")
	s.fails(ownRun+`--out late -- sh -c 'read line; echo 1; sleep 0.1; echo 2'`, "Stray debug lines")
}

func TestOwnGameRefusals(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("evil.toml", "params = ['a']\ncommand = ['touch', 'ran']\n")
	for flags, want := range map[string]string{
		"--params a":                             "after --",
		"--params a cat":                         "after --",
		"-- cat":                                 "--params a,b,c",
		"--params a,a -- cat":                    "twice",
		"--params =a -- cat":                     "begin with a letter",
		"--params a --height 10 -- cat":          "--height is for our simulator",
		"--params a --fix a=1 -- cat":            "nothing is left",
		"--params a,b --from bcts -- cat":        "not among the parameters",
		"--params a --budget 10 -- cat":          "the least that would do",
		"--params a -- ./missing":                "cannot start the game",
		"--config evil.toml":                     `unknown key "command"`,
		"--range holes=1:-1":                     "low end",
		"--fix holes=1,5":                        "decimal mark",
		"--fix holes=nan":                        "not a number",
		"--fix holes=1 --range pits=0:2":         "both",
		"--features classic --fix hole_depth=-1": "not being tuned",
		"--sigma 0":                              "sigma",
		"--elite 5":                              "share",
		"--algo cmaes --tournament 3":            "not of cmaes",
	} {
		s.fails("evolve --out run "+flags, want)
	}
	s.ok("test ! -e run -a ! -e ran")
}

func TestTheExampleGameIsTunedAsWellAsLeeDid(t *testing.T) {
	t.Parallel()
	s, _ := newGameShell(t)
	script := filepath.Join(testenv.Root(), "examples", "own_game.py")
	game := testenv.Tool(t, "/usr/bin/python3", "python3") + " " + words.Argument(script)
	limits := testenv.Size("--population 4 --generations 1", "--budget 5000")
	s.ok("evolve --params height,lines,holes,bumpiness --out run " + limits + " -- " + game)
	if testenv.Size(true, false) {
		return
	}
	s.write("compare.py", `import json, statistics, subprocess, sys
def scores(w):
    asked = "".join(json.dumps({"weights": w, "seed": seed}) + "\n" for seed in range(1600))
    return list(map(float, subprocess.run(sys.argv[1:], input=asked, text=True, capture_output=True).stdout.split()))
ours = scores(json.load(open("run/best.json"))["weights"])
lees = scores({"height": -0.510066, "lines": 0.760666, "holes": -0.35663, "bumpiness": -0.184483})
leads = [a - b for a, b in zip(ours, lees)]
lead, error = statistics.mean(leads), statistics.stdev(leads) / 40
print(f"{statistics.mean(ours)} against {statistics.mean(lees)}: {lead:+.1f} ± {error:.1f}")
sys.exit(lead < -2 * error)
`)
	t.Log(s.ok("python3 compare.py " + game))
}
