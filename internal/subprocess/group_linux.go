package subprocess

import (
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Each program leads a process group, so that one signal ends it and all that it forked. A process can leave that
// group, as with setsid. So this process is also a subreaper: it becomes the parent of every orphan among its
// descendants, and can end those too.
//
// Nothing tells which program such an orphan came from. It is therefore spared until all the programs
// that had been started when it was first seen have ended.
var programs = struct {
	sync.Mutex
	started int         // how many, so far
	running map[int]int // by process id: the value of started just after its own start
	orphans map[int]int // by process id: the value of started when it was first seen
	// orphanTime has, for each running program, the CPU time of the orphans that were reaped in its process group.
	orphanTime map[int]time.Duration
}{running: map[int]int{}, orphans: map[int]int{}, orphanTime: map[int]time.Duration{}}

func start(cmd *exec.Cmd) error {
	adoptOrphans()
	// The lock keeps the new program from being taken for an orphan.
	programs.Lock()
	defer programs.Unlock()
	// Pdeathsig ends the program if this process is killed, and so can end nothing itself.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		return err
	}
	programs.started++
	programs.running[cmd.Process.Pid] = programs.started
	programs.orphanTime[cmd.Process.Pid] = 0
	return nil
}

// release forgets a program that has been waited for, and ends the orphans that no running program can own.
// It returns the CPU time of the orphans in the program's group.
func release(cmd *exec.Cmd) time.Duration {
	programs.Lock()
	defer programs.Unlock()
	group := cmd.Process.Pid
	delete(programs.running, group)
	sweepOrphans()
	defer delete(programs.orphanTime, group)
	return programs.orphanTime[group]
}

// adoptOrphans makes this process a subreaper, and from then on reaps the orphans that exit.
var adoptOrphans = sync.OnceFunc(func() {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // without it, process groups are still ended
	exits := make(chan os.Signal, 1)
	signal.Notify(exits, syscall.SIGCHLD)
	go func() {
		for range exits {
			programs.Lock()
			sweepOrphans()
			programs.Unlock()
			time.Sleep(20 * time.Millisecond) // so that one sweep serves many exits
		}
	}()
})

// sweepOrphans reaps the orphans that have exited, and kills those that are no longer spared.
func sweepOrphans() {
	oldest := programs.started + 1
	for _, number := range programs.running {
		oldest = min(oldest, number)
	}
	for {
		killedAny := false
		for _, pid := range listOrphans() {
			if reapOrphan(pid, oldest) {
				killedAny = true
			}
		}
		// The children of a killed orphan are now ours, and need another look.
		if !killedAny {
			return
		}
	}
}

// reapOrphan reaps an orphan if it has exited. It kills it first if it is in the group of a program that has ended,
// or was seen before the start of the oldest running program, which has that number.
func reapOrphan(pid, oldest int) (killed bool) {
	if programs.orphans[pid] == 0 {
		programs.orphans[pid] = programs.started
	}
	group, _ := unix.Getpgid(pid) // a process has one until it is reaped
	_, isOfProgram := programs.orphanTime[group]
	programEnded := isOfProgram && programs.running[group] == 0
	if programEnded || programs.orphans[pid] < oldest {
		killed = unix.Kill(pid, unix.SIGKILL) == nil
	}
	options := unix.WNOHANG
	if killed {
		options = 0 // wait for the signal to work
	}
	var usage unix.Rusage
	reaped, _ := unix.Wait4(pid, nil, options, &usage)
	if reaped == pid {
		delete(programs.orphans, pid)
	}
	if reaped == pid && isOfProgram {
		programs.orphanTime[group] += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return killed
}

// listOrphans returns this process's children, but for the programs,
// and for those in its own process group, which another package started.
func listOrphans() (pids []int) {
	entries, _ := os.ReadDir("/proc") // without it, process groups are still ended
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || programs.running[pid] != 0 || !isChild(pid) {
			continue
		}
		if group, err := unix.Getpgid(pid); err == nil && group != unix.Getpgrp() {
			pids = append(pids, pid)
		}
	}
	return pids
}

// isChild asks whether this process could wait for that one, which is far quicker than reading its parent from /proc.
func isChild(pid int) bool {
	var info unix.Siginfo
	return unix.Waitid(unix.P_PID, pid, &info, unix.WEXITED|unix.WNOWAIT|unix.WNOHANG, nil) == nil
}
