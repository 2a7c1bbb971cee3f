package judge

import (
	"os"
	"os/exec"
	"strconv"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of whatever a bot leaves behind,
// even in another group or session. Without it, groups are still ended.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// endOrphans kills and reaps the adopted children. It spares the groups of the
// running bots, and our own group, where children that are not bots live.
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

// awaitExit calls then when the bot has exited, before it is reaped.
func awaitExit(cmd *exec.Cmd, then func()) {
	var info unix.Siginfo
	if unix.Waitid(unix.P_PID, cmd.Process.Pid, &info, unix.WEXITED|unix.WNOWAIT, nil) == nil {
		then()
	}
}
