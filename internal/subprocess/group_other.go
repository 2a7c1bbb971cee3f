//go:build !unix

package subprocess

import (
	"os/exec"
	"time"
)

// There are no process groups here, so only the program itself is ended.

func start(cmd *exec.Cmd) error       { return cmd.Start() }
func killGroup(cmd *exec.Cmd)         { _ = cmd.Process.Kill() }
func release(*exec.Cmd) time.Duration { return 0 }
