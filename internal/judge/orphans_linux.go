package judge

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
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

func children() (pids []int) {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is well formed
	self := []byte(strconv.Itoa(os.Getpid()))
	for _, path := range stats {
		stat, err := os.ReadFile(path)
		// After the name in brackets come the state and the parent.
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); err == nil && len(fields) > 1 && bytes.Equal(fields[1], self) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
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
