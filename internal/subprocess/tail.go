package subprocess

import (
	"strings"

	"stackwright/internal/words"
)

// Tail keeps the end of a program's stderr. It is read once the program is closed.
type Tail []byte

func (t *Tail) Write(p []byte) (int, error) {
	const keep = 2000
	*t = append(*t, p[max(0, len(p)-keep):]...)
	*t = (*t)[max(0, len(*t)-keep):]
	return len(p), nil
}

// Describe quotes what was kept, in a form that is safe for a terminal.
func (t Tail) Describe() string {
	stderr := strings.TrimSpace(string(t))
	if stderr == "" {
		return "Its stderr is empty."
	}
	text := "Its stderr ends with:"
	for row := range strings.Lines(stderr) {
		row = strings.TrimRight(row, "\r\n")
		row = strings.ReplaceAll(row, "\t", "    ") // Plain would escape a tab
		text += "\n  " + words.Plain(row)
	}
	return text
}
