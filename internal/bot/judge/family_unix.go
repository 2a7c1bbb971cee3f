//go:build unix

package judge

import (
	"os/exec"
	"sync"
	"syscall"
)

// family tracks the running bots. Each leads a process group, so that one
// signal ends it and all that it forked.
type family struct {
	mu      sync.Mutex
	running map[int]bool
}

func (f *family) start(cmd *exec.Cmd) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.running == nil {
		f.running = map[int]bool{}
		adoptOrphans()
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	f.running[cmd.Process.Pid] = true
	return nil
}

func (f *family) kill(cmd *exec.Cmd) {
	// Either may be gone already.
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	_ = cmd.Process.Kill()
}

// release forgets a bot that has been waited for, and ends what it left behind.
func (f *family) release(cmd *exec.Cmd) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.running, cmd.Process.Pid)
	endOrphans(f.running)
}
