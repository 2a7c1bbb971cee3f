//go:build !unix

package judge

import "os/exec"

// family has no process groups here: only the bot itself is ended.
type family struct{}

func (*family) start(cmd *exec.Cmd) error { return cmd.Start() }
func (*family) kill(cmd *exec.Cmd)        { _ = cmd.Process.Kill() }
func (*family) release(*exec.Cmd)         {}

func awaitExit(*exec.Cmd, func()) {}
