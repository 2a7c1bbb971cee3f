//go:build unix

package e2e

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"stackwright/internal/testenv"
)

func (s shell) signal(p process, signal os.Signal) {
	s.Helper()
	if err := p.Process.Signal(signal); err != nil {
		s.Fatal(err)
	}
}

func TestRepeatedHangUpsAndTerminationsStillSave(t *testing.T) {
	s := newShell(t)
	for i, signal := range []os.Signal{syscall.SIGHUP, syscall.SIGTERM} {
		p := s.start(fmt.Sprint("exec ", tinyRun, " --time 1h --workers 1 --out run", i))
		s.awaitFile(fmt.Sprint("run", i, "/best.json"))
		go func() {
			for p.Process.Signal(signal) == nil {
				time.Sleep(100 * time.Microsecond)
			}
		}()
		s.finish(p, 130, "Interrupted, and saved")
	}
}

func TestClosingTheTerminalSaves(t *testing.T) {
	s, game := newGameShell(t)
	// After the terminal is closed, writing to it fails. The second hang-up is the one that a shell passes on.
	s.write("terminal.py", `import os, pty, signal, sys, time
pid, terminal = pty.fork()
if pid == 0:
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    os.execvp(sys.argv[1], sys.argv[1:])
while not os.path.exists("waiting"):
    time.sleep(0.01)
os.close(terminal)
for _ in range(20):
    os.kill(pid, signal.SIGHUP)
    time.sleep(0.0002)
print("status", os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
`)
	const run = "evolve --params a,b --workers 1 --population 4 --generations 50 --out run"
	const stall = ` 'if n == 200: open("waiting", "w"); time.sleep(60)'`
	s.ok("python3 terminal.py "+run+game+stall, "status 130")
	// Only a save at the end has all the generations, which came too fast for one each.
	s.fails(strings.Replace(run, "--out run", "--out failed", 1)+game+" 'if n == 200: 1/0'", "ZeroDivisionError")
	s.sameRun("run", "failed")
}

func TestNoChildSeesTheToken(t *testing.T) {
	s := newShell(t)
	for _, command := range []string{"play grade", "evolve --params a --out run"} {
		out := s.fails("STACKWRIGHT_NATS_TOKEN=sw-secret OTHER=kept "+command+
			` -- sh -c 'echo "[$STACKWRIGHT_NATS_TOKEN$OTHER]" >&2; exit 3'`, "[kept]")
		if strings.Contains(out, "sw-secret") {
			t.Error(out)
		}
	}
}

func TestAProgramInTheCurrentFolder(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.ok("echo '#!/bin/sh' > mygame && chmod +x mygame")
	for _, command := range []string{"play grade", "evolve --params a --out run"} {
		s.fails(command+" -- mygame", "write ./mygame")
		s.fails("PATH=.:$PATH "+command+" -- mygame", "write ./mygame")
		s.fails(command+" -- absent", "not found")
	}
}

func TestTimeSpentSuspendedIsNotTheProgramsFault(t *testing.T) {
	t.Parallel() // it mostly waits
	s := newShell(t)
	// The program is held up for just as long as we are, as on a laptop that sleeps.
	s.write("slow.sh", "touch started; while [ ! -e awake ]; do sleep 0.01; done; exec \"$@\"")
	for _, command := range []string{
		"evolve --params a --generations 1 --game-timeout 1s --out run -- sh slow.sh sh -c 'while read l; do echo 1; done'",
		"play grade --games 1 -- sh slow.sh play",
	} {
		s.ok("rm -f started awake")
		p := s.start("exec " + command)
		s.awaitFile("started")
		s.signal(p, syscall.SIGSTOP)
		time.Sleep(1300 * time.Millisecond)
		s.signal(p, syscall.SIGCONT)
		s.write("awake", "")
		s.finish(p, 0)
	}
}

// withHelper starts a helper that leaves both its session and its parent.
// It fails if the helper is gone after its first argument's seconds. The first copy to run waits for none.
const withHelper = `helper=$(setsid sleep 60 >/dev/null 2>&1 & echo $!)
echo $helper >> pids
mkdir first 2>/dev/null || sleep $1
kill -0 $helper || exit 9
`

func needsOrphans(t *testing.T) {
	testenv.Tool(t, "setsid")
	if runtime.GOOS != "linux" {
		t.Skip("only Linux adopts orphans")
	}
}

func TestAHelperOutlivesOtherPrograms(t *testing.T) {
	needsOrphans(t)
	t.Parallel() // it mostly waits
	s := newShell(t)
	s.write("game.sh", withHelper+"read line; echo 1")
	s.write("bot.sh", withHelper+"exec play")
	s.ok("evolve --params a --population 4 --generations 1 --workers 2 --out run -- sh game.sh 0.03")
	s.ok("GOMAXPROCS=2 play grade --games 12 --time-limit 1m -- sh bot.sh 0.1", "Accepted")
	s.noGameIsLeft()
}

func TestOrphansAreReapedWhileTheGameRuns(t *testing.T) {
	needsOrphans(t)
	s := newShell(t)
	// A zombie still takes a signal, so the game waits until each of its orphans has been reaped.
	s.write("game.sh", `for orphan in $(sleep 0.05 & echo $!; setsid sleep 0.05 & echo $!); do
  while kill -0 $orphan; do sleep 0.01; done
done
while read line; do echo 1; done`)
	s.ok("evolve --params a --generations 1 --game-timeout 10s --out run -- sh game.sh")
}

func TestWorkEndsWithItsReader(t *testing.T) {
	s := newShell(t)
	const endless = " --objective survival --height 20 --randomizer bag --max-pieces 1000G "
	s.ok("play watch --weights dt20"+endless+"| head -1", "100000 pieces", "broken pipe")
	for _, command := range []string{
		"play eval --weights dt20 --games 9" + endless,
		"play compare dt20 bcts --games 9" + endless,
		"play ablate --weights dt20 --games 9" + endless,
		"play grade --games 1000M --time-limit 1m -- play",
		"play bench --time 1h",
	} {
		s.ok("("+command+"; echo status $? >&2) | true", "broken pipe", "status 1\n")
	}
	s.ok("(play watch --max-pieces 5 --gif game.gif; " + tinyRun + " --generations 2 --out run) | true")
	s.ok("test -s game.gif && evolve status run", "finished")
}
