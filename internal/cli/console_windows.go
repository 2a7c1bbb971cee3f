package cli

import "golang.org/x/sys/windows"

// A Windows console prints escape sequences as text until it is told otherwise.
func init() {
	for _, handle := range []windows.Handle{windows.Stdout, windows.Stderr} {
		var mode uint32
		if windows.GetConsoleMode(handle, &mode) == nil { // it fails for a file or a pipe
			_ = windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
		}
	}
}
