package subprocess

// Reader describes a program of which one thread is blocked in a plain read of its stdin. If two Readers are equal,
// that thread alone has written anything between them, to any file. The zero value describes no program.
type Reader struct {
	thread      string // its folder in /proc
	otherWrites int64  // the writes so far of all the other threads, even of those that have ended
}
