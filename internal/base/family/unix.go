//go:build unix

package family

import (
	"os/exec"
	"sync"
	"syscall"
)

// Family tracks the running programs. Each leads a process group, so that one
// signal ends it and all that it forked.
type Family struct {
	mu      sync.Mutex
	running map[int]bool
}

func (f *Family) start(cmd *exec.Cmd) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.running == nil {
		f.running = map[int]bool{}
		adoptOrphans()
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithUs(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return err
	}
	f.running[cmd.Process.Pid] = true
	return nil
}

func kill(cmd *exec.Cmd) {
	// Either may be gone already.
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	_ = cmd.Process.Kill()
}

// release forgets a program that has been waited for, and ends what it left behind.
func (f *Family) release(cmd *exec.Cmd) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.running, cmd.Process.Pid)
	endOrphans(f.running)
}
