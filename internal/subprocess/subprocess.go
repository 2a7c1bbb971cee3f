// Package subprocess runs a user's programs, and ends what they leave behind: on Linux every process,
// on other Unix systems their process groups, and on Windows only the programs themselves.
package subprocess

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// secretVariable holds the token of the NATS server, which no program inherits.
const secretVariable = "STACKWRIGHT_NATS_TOKEN"

// drainTime is how long to wait for more output from a program that has exited.
// Its pipes may never close, if a process that it left behind holds them.
const drainTime = 200 * time.Millisecond

// Child is a running program. Read and Write use its stdout and its stdin.
type Child struct {
	// Exited is closed once the program has ended. Exit is then nil if its status was 0.
	Exited chan struct{}
	Exit   error
	// CPUTime is set by Close. It is that of the program's threads and of the children that it waited for,
	// and on Linux also that of all else in its process group.
	CPUTime time.Duration

	cmd                   *exec.Cmd
	stdin, stdout, stderr *pipe
	stderrCopied          chan struct{}
}

// Find returns an error unless name is a program that can be started.
func Find(name string) error {
	_, err := exec.LookPath(name)
	if err == nil || filepath.Base(name) != name {
		return err
	}
	info, errHere := os.Stat(name)
	isFileHere := errHere == nil && !info.IsDir()
	if errors.Is(err, exec.ErrDot) || isFileHere {
		return fmt.Errorf("%q is in the current folder, which is not searched for programs: write .%c%s",
			name, filepath.Separator, name)
	}
	return err
}

// Unbuffered are the variables that have a program print at once.
// Python would otherwise hold back an answer until its buffer is full.
var Unbuffered = []string{"PYTHONUNBUFFERED=1"}

// Start starts a command, with more variables in its environment.
// What it prints to its stderr is copied to the writer, until Close returns.
func Start(command, variables []string, stderr io.Writer) (*Child, error) {
	if err := Find(command[0]); err != nil {
		return nil, err
	}
	// The pipes are our own, since those of exec close as the program exits, with its last answer unread.
	itsStdin, ourStdin, errStdin := os.Pipe()
	ourStdout, itsStdout, errStdout := os.Pipe()
	ourStderr, itsStderr, errStderr := os.Pipe()
	defer closeFiles(itsStdin, itsStdout, itsStderr) // the program has its own copies

	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin = itsStdin
	cmd.Stdout = itsStdout
	cmd.Stderr = itsStderr
	cmd.Env = append(slices.DeleteFunc(os.Environ(), isSecret), variables...)
	err := errors.Join(errStdin, errStdout, errStderr)
	if err == nil {
		err = start(cmd)
	}
	if err != nil {
		closeFiles(ourStdin, ourStdout, ourStderr)
		return nil, err
	}

	c := &Child{Exited: make(chan struct{}), cmd: cmd, stderrCopied: make(chan struct{})}
	c.stdin = newPipe(ourStdin, c.Exited)
	c.stdout = newPipe(ourStdout, c.Exited)
	c.stderr = newPipe(ourStderr, c.Exited)
	go func() {
		_, _ = io.Copy(stderr, c.stderr) // an error only ends the copy
		close(c.stderrCopied)
	}()
	go func() {
		c.Exit = cmd.Wait()
		killGroup(cmd)
		close(c.Exited)
	}()
	return c, nil
}

func isSecret(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return strings.EqualFold(name, secretVariable) // Windows ignores the case of a name
}

func closeFiles(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // a pipe has nothing to flush
	}
}

// Read reads the program's stdout, which ends soon after the program does, whoever else holds it.
func (c *Child) Read(p []byte) (int, error) { return c.stdout.Read(p) }

// Write writes to the program's stdin.
func (c *Child) Write(p []byte) (int, error) { return c.stdin.Write(p) }

// CloseInput closes the program's stdin.
func (c *Child) CloseInput() { c.stdin.close() }

// HasExited reports whether the program has ended.
func (c *Child) HasExited() bool {
	select {
	case <-c.Exited:
		return true
	default:
		return false
	}
}

// Kill ends the program and its process group, and any Read or Write that is waiting.
func (c *Child) Kill() {
	if !c.HasExited() { // or else its id may be another's by now
		killGroup(c.cmd)
	}
	c.stdin.close()
	c.stdout.close()
}

// Close kills the program, waits for it, and ends what it left behind. It must be called just once.
func (c *Child) Close() {
	c.Kill()
	<-c.Exited
	c.CPUTime = release(c.cmd)
	if state := c.cmd.ProcessState; state != nil {
		c.CPUTime += state.UserTime() + state.SystemTime()
	}
	drained := AfterAwake(drainTime, c.stderr.close)
	<-c.stderrCopied
	drained.Stop()
	c.stderr.close()
}
