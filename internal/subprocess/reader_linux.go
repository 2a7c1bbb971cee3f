package subprocess

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Reader returns the program's Reader, and how many bytes of its stdout are yet to be read.
// It reports false unless the program is one process, and one thread of that is blocked in reading its stdin.
func (c *Child) Reader() (r Reader, unread int, found bool) {
	stdin, err := c.stdin.file.Stat()
	if err != nil {
		return Reader{}, 0, false
	}
	process := "/proc/" + strconv.Itoa(c.cmd.Process.Pid)
	threads, _ := filepath.Glob(process + "/task/*") // the pattern is well formed
	for _, dir := range threads {
		children, err := os.ReadFile(dir + "/children")
		if err != nil || len(children) > 0 {
			return Reader{}, 0, false
		}
		if isReading(dir, stdin) {
			r.thread = dir
		}
	}
	if r.thread == "" {
		return Reader{}, 0, false
	}
	own, errOwn := countWrites(r.thread)
	all, errAll := countWrites(process)
	r.otherWrites = all - own
	unread, known := c.unread()
	if errOwn != nil || errAll != nil || !known {
		return Reader{}, 0, false
	}
	return r, unread, true
}

// isReading reports whether a thread is blocked in a plain read of the file.
func isReading(dir string, file os.FileInfo) bool {
	call, blocked := blockedIn(dir)
	if !blocked || !call.isRead() {
		return false
	}
	read, err := os.Stat(fmt.Sprint(dir, "/fd/", call.args[0]))
	return err == nil && os.SameFile(read, file)
}

// countWrites returns how many system calls a thread, or a whole process, has made to write.
func countWrites(dir string) (writes int64, err error) {
	text, err := os.ReadFile(dir + "/io")
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(text), "syscw:")
	_, err = fmt.Sscan(rest, &writes)
	return writes, err
}
