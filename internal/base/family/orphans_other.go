//go:build unix && !linux

package family

import (
	"os/exec"
	"syscall"
)

// Only Linux lets a process adopt orphans: here, one that leaves its program's group escapes.

func adoptOrphans()                  {}
func endOrphans(map[int]bool)        {}
func awaitExit(*exec.Cmd, func())    {}
func dieWithUs(*syscall.SysProcAttr) {}

// Unread is known only on Linux.
func (*Child) Unread() int { return 0 }
