//go:build !linux

package subprocess

// Idle is known only on Linux.
func (*Child) Idle() (unread int, idle bool) { return 0, false }

// Reader is known only on Linux.
func (*Child) Reader() (r Reader, unread int, found bool) { return Reader{}, 0, false }
