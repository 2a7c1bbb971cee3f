//go:build !unix

package family

import "os/exec"

// Family has no process groups here: only the program itself is ended.
type Family struct{}

func (*Family) start(cmd *exec.Cmd) error { return cmd.Start() }
func kill(cmd *exec.Cmd)                  { _ = cmd.Process.Kill() }
func (*Family) release(*exec.Cmd)         {}

func awaitExit(*exec.Cmd, func()) {}

// Unread is known only on Linux.
func (*Child) Unread() int { return 0 }
