// Package family runs a user's programs, and leaves none of their processes behind:
// on Linux none at all, on other Unix systems none of their groups, and on Windows only the programs end.
package family

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"time"
)

// drainTime is how long a dead program's pipes may stay open, held by a process that it left.
const drainTime = 200 * time.Millisecond

// Child is a running program.
type Child struct {
	// In and Out are our ends of its stdin and stdout.
	In, Out *os.File
	// Exited is closed once it has ended. Exit is then nil if its status was 0.
	Exited chan struct{}
	Exit   error

	cmd    *exec.Cmd
	family *Family
}

// Start starts a command, with more variables in its environment. atExit is called the moment that it ends, perhaps twice.
func (f *Family) Start(command, variables []string, stderr io.Writer, atExit func()) (*Child, error) {
	// Our own pipes, since exec's would close as the program exits, with its last answer unread.
	stdin, in, errIn := os.Pipe()
	out, stdout, errOut := os.Pipe()
	c := &Child{In: in, Out: out, Exited: make(chan struct{}), cmd: exec.Command(command[0], command[1:]...), family: f}
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr, c.cmd.WaitDelay, c.cmd.Env = stdin, stdout, stderr, drainTime, append(os.Environ(), variables...)
	err := errors.Join(errIn, errOut)
	if err == nil {
		err = f.start(c.cmd)
	}
	_, _ = stdin.Close(), stdout.Close() // the program has its own copies
	if err != nil {
		_, _ = in.Close(), out.Close()
		return nil, err
	}
	go func() {
		ended := func() { atExit(); c.Kill() }
		awaitExit(c.cmd, ended)
		if c.Exit = c.cmd.Wait(); errors.Is(c.Exit, exec.ErrWaitDelay) {
			c.Exit = nil
		}
		ended()
		_ = out.SetReadDeadline(time.Now().Add(drainTime)) // not every system has deadlines
		close(c.Exited)
	}()
	return c, nil
}

// Kill ends the program and its group, unless that was done long ago, and their ids may be another's.
func (c *Child) Kill() {
	select {
	case <-c.Exited:
	default:
		kill(c.cmd)
	}
}

// Close ends the program and all that it left behind, and waits for that.
func (c *Child) Close() {
	c.Kill()
	<-c.Exited
	_, _ = c.In.Close(), c.Out.Close()
	c.family.release(c.cmd)
}
