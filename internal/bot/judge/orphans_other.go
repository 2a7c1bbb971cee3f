//go:build unix && !linux

package judge

import "os/exec"

// Only Linux lets a process adopt orphans: here, one that leaves its bot's group escapes.

func adoptOrphans()               {}
func endOrphans(map[int]bool)     {}
func awaitExit(*exec.Cmd, func()) {}
