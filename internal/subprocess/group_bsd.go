//go:build unix && !linux

package subprocess

import (
	"os/exec"
	"syscall"
	"time"
)

// start has the program lead a process group, so that one signal ends it and all that it forked.
func start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd.Start()
}

// release has nothing to do: orphans are not adopted here, so a process that leaves its group escapes.
func release(*exec.Cmd) time.Duration { return 0 }
