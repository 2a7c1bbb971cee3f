//go:build linux || darwin

package versus

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// cpuTimeOf does some work, and returns the CPU time that it took. It reads the clock of its own thread,
// so that other games, which run at the same time, do not count.
func cpuTimeOf(work func()) time.Duration {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var before, after unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &before) // every thread has this clock
	work()
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &after)
	return time.Duration(after.Nano() - before.Nano())
}
