package family

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of whatever a program leaves behind,
// even in another group or session. Without it, groups are still ended.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// endOrphans kills and reaps the adopted children. It spares the groups of the
// running programs, and our own group, where children that are not programs live.
func endOrphans(running map[int]bool) {
	for found := true; found; {
		found = false
		for _, pid := range children() {
			if group, err := unix.Getpgid(pid); err != nil || running[pid] || running[group] || group == unix.Getpgrp() {
				continue
			}
			if unix.Kill(pid, unix.SIGKILL) == nil {
				_, err := unix.Wait4(pid, nil, 0, nil)
				found = found || err == nil // its own children are ours now
			}
		}
	}
}

// children asks of every process whether this one could wait for it, which is
// far quicker than reading its parent from /proc.
func children() (pids []int) {
	entries, _ := os.ReadDir("/proc") // without it, groups are still ended
	for _, entry := range entries {
		var info unix.Siginfo
		if pid, err := strconv.Atoi(entry.Name()); err == nil && unix.Waitid(unix.P_PID, pid, &info, unix.WEXITED|unix.WNOWAIT|unix.WNOHANG, nil) == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// awaitExit calls then when the program has exited, before it is reaped.
func awaitExit(cmd *exec.Cmd, then func()) {
	var info unix.Siginfo
	if unix.Waitid(unix.P_PID, cmd.Process.Pid, &info, unix.WEXITED|unix.WNOWAIT, nil) == nil {
		then()
	}
}

// dieWithUs has a program killed if this process is, and so can end nothing itself.
func dieWithUs(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// Unread returns how many bytes of its stdin the program has yet to read, or 0 if that is not known.
func (c *Child) Unread() (bytes int) {
	if in, err := c.In.SyscallConn(); err == nil {
		_ = in.Control(func(fd uintptr) { bytes, _ = unix.IoctlGetInt(int(fd), unix.TIOCINQ) })
	}
	return bytes
}
