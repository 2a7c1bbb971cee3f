package subprocess

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Idle reports whether the program can print nothing more until it is given input: one of its threads waits for its
// stdin, and all the others, in all its processes, wait for each other with no time limit. If so, unread is how many
// bytes of its stdout are yet to be read. A program that waits in any other way is never called idle.
func (c *Child) Idle() (unread int, idle bool) {
	stdin, err := c.stdin.file.Stat()
	if err != nil {
		return 0, false
	}
	// Threads are looked at one by one, and may wake each other meanwhile.
	// If a second look finds that none has run, then all were waiting at once.
	first := snapshot{stdin: stdin}
	second := snapshot{stdin: stdin}
	pid := strconv.Itoa(c.cmd.Process.Pid)
	if !first.addProcess(pid) || !first.readsStdin || !second.addProcess(pid) {
		return 0, false
	}
	if !slices.Equal(first.threads, second.threads) {
		return 0, false
	}
	return c.unread()
}

// unread returns how many bytes are in the pipe of the program's stdout.
func (c *Child) unread() (unread int, known bool) {
	stdout, err := c.stdout.file.SyscallConn()
	if err != nil {
		return 0, false
	}
	errControl := stdout.Control(func(fd uintptr) {
		unread, err = unix.IoctlGetInt(int(fd), unix.TIOCINQ)
	})
	return unread, err == nil && errControl == nil
}

// snapshot is what /proc shows of a program's waiting threads.
type snapshot struct {
	stdin      os.FileInfo
	readsStdin bool
	threads    []string // each one's folder, and how often it has been scheduled
}

// addProcess adds the threads of a process and of its descendants, and reports whether all are waiting.
func (s *snapshot) addProcess(pid string) bool {
	threads, err := os.ReadDir("/proc/" + pid + "/task")
	if err != nil {
		return false
	}
	for _, thread := range threads {
		dir := "/proc/" + pid + "/task/" + thread.Name()
		if !s.isWaiting(dir) {
			return false
		}
		status, errStatus := os.ReadFile(dir + "/status")
		children, errChildren := os.ReadFile(dir + "/children")
		_, switches, found := strings.Cut(string(status), "voluntary_ctxt_switches:")
		if errStatus != nil || errChildren != nil || !found {
			return false
		}
		s.threads = append(s.threads, dir+switches)
		for child := range strings.FieldsSeq(string(children)) {
			if !s.addProcess(child) {
				return false
			}
		}
	}
	return true
}

// systemCall is what a thread is blocked in.
type systemCall struct {
	number int
	args   [4]uint64
}

// blockedIn returns the system call of the thread whose folder in /proc is dir. It reports false if that is running.
func blockedIn(dir string) (call systemCall, blocked bool) {
	// The file has the number of the system call and its arguments, or else "running".
	text, _ := os.ReadFile(dir + "/syscall")
	_, err := fmt.Sscan(string(text), &call.number, &call.args[0], &call.args[1], &call.args[2], &call.args[3])
	return call, err == nil
}

func (c systemCall) isRead() bool { return c.number == unix.SYS_READ || c.number == unix.SYS_READV }

// isWaiting reports whether a thread is blocked on pipes, on a child, or on a lock, with no time limit.
func (s *snapshot) isWaiting(dir string) bool {
	call, blocked := blockedIn(dir)
	switch {
	case !blocked:
		return false
	case call.isRead():
		return s.addPipe(fmt.Sprint(dir, "/fd/", call.args[0]))
	case call.number == unix.SYS_WAIT4 || call.number == unix.SYS_WAITID:
		return true
	case call.number == unix.SYS_FUTEX:
		timeout := call.args[3]
		return timeout == 0
	case call.number == unix.SYS_EPOLL_PWAIT: // an event loop, such as Node's
		timeout := int32(call.args[3])
		return timeout < 0 && s.addEventLoop(dir, call.args[0])
	}
	return false
}

// addPipe adds a file that a thread waits for, and reports whether it is a pipe that no stranger can write to.
func (s *snapshot) addPipe(path string) bool {
	file, err := os.Stat(path)
	if err != nil {
		return false
	}
	s.readsStdin = s.readsStdin || os.SameFile(file, s.stdin)
	// A pipe with a name may be written by anyone. Those without share one device.
	return deviceOf(file) == deviceOf(s.stdin)
}

// watchedFile matches a file's line in the description of an epoll instance: its number, and the events that count.
var watchedFile = regexp.MustCompile(`(?m)^tfd:\s*(\d+) events:\s*([0-9a-f]+)`)

// addEventLoop adds the files that an epoll instance watches. It reports whether the loop
// only waits to read from pipes, and from the event counters by which threads wake each other.
func (s *snapshot) addEventLoop(dir string, epoll uint64) bool {
	description, err := os.ReadFile(fmt.Sprint(dir, "/fdinfo/", epoll))
	if err != nil {
		return false
	}
	for _, match := range watchedFile.FindAllStringSubmatch(string(description), -1) {
		events, _ := strconv.ParseUint(match[2], 16, 32) // the pattern lets only such digits pass
		if events&unix.EPOLLOUT != 0 {                   // it has more to print, once there is room
			return false
		}
		path := dir + "/fd/" + match[1]
		kind, _ := os.Readlink(path)
		if kind != "anon_inode:[eventfd]" && !s.addPipe(path) {
			return false
		}
	}
	return true
}

func deviceOf(file os.FileInfo) uint64 { return file.Sys().(*syscall.Stat_t).Dev }
