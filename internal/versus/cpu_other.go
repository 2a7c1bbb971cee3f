//go:build !linux && !darwin

package versus

import "time"

// cpuTimeOf does some work, and returns the time that it took. A thread has no fine clock of its own here,
// so that is more than its CPU time if the machine is busy.
func cpuTimeOf(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}
