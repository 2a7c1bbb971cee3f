package subprocess

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"testing"
	"time"
)

// startHeld starts a script whose three pipes are also held by this process,
// as they would be by a grandchild that the system cannot end.
func startHeld(t *testing.T, script string) *Child {
	child := startScript(t, "read go; "+script)
	for fd, mode := range []int{os.O_RDONLY, os.O_WRONLY, os.O_WRONLY} {
		held, err := os.OpenFile(fmt.Sprintf("/proc/%d/fd/%d", child.cmd.Process.Pid, fd), mode, 0)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = held.Close() })
	}
	fmt.Fprintln(child)
	return child
}

func startScript(t *testing.T, script string) *Child {
	child, err := Start([]string{"sh", "-c", script}, nil, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	// Fd puts a pipe in blocking mode, where neither a deadline nor Close ends a wait, as on Windows.
	for _, p := range []*pipe{child.stdin, child.stdout, child.stderr} {
		p.file.Fd()
	}
	return child
}

func TestOutputEndsSoonAfterTheProgram(t *testing.T) {
	child := startHeld(t, "echo last words")
	defer child.Close()
	<-child.Exited
	time.Sleep(2 * drainTime) // a slow reader loses nothing
	if out, err := io.ReadAll(child); string(out) != "last words\n" || err != nil {
		t.Errorf("%q, %v", out, err)
	}
}

func TestATimeLimitEndsEveryWait(t *testing.T) {
	for name, wait := range map[string]func(*Child) (int, error){
		"read":  func(c *Child) (int, error) { return c.Read(make([]byte, 1)) },
		"write": func(c *Child) (int, error) { return c.Write(make([]byte, 1<<22)) },
	} {
		child := startHeld(t, "sleep 60")
		timer := AfterAwake(50*time.Millisecond, child.Kill)
		_, err := wait(child)
		if _, expired := timer.Stop(); err == nil || !expired {
			t.Errorf("%s: %v, expired: %v", name, err, expired)
		}
		child.Close()
	}
}

func TestIdle(t *testing.T) {
	for script, want := range map[string]bool{
		"echo; read line":                  true,
		"cat | (echo; read line)":          true,
		"echo; sleep 60; read line":        false,
		"cat | (echo; sleep 60)":           false,
		"sleep 60 & echo; read line":       false,
		"echo; while true; do true; done;": false,
	} {
		child := startScript(t, script)
		_, _ = bufio.NewReader(child).ReadByte()
		patience := 100 * time.Millisecond
		if want {
			patience = time.Minute
		}
		idle := false
		for began := time.Now(); !idle && time.Since(began) < patience; time.Sleep(time.Millisecond) {
			_, idle = child.Idle()
		}
		if idle != want {
			t.Errorf("%s: idle is %v", script, idle)
		}
		child.Close()
	}
}

func TestCPUTimeCountsAChildThatWasNeverWaitedFor(t *testing.T) {
	other := startScript(t, "read line") // while this runs, orphans outside the group are spared
	defer other.Close()
	// The child works until its own clock has 10 ticks of 10 ms, which are the 14th and 15th fields.
	const work = `while read -r stat </proc/self/stat; set -- $stat; [ $((${14} + ${15})) -lt 10 ]; do :; done`
	child := startScript(t, "("+work+"; echo; sleep 60) & sleep 60")
	_, _ = bufio.NewReader(child).ReadByte()
	child.Close()
	if child.CPUTime < 90*time.Millisecond {
		t.Errorf("the CPU time is %v", child.CPUTime)
	}
}
