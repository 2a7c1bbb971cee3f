package atomicfile

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
)

// Folder is an open folder. Its writes reach the folder that was opened, even
// after it is moved and another takes its name. Only one process may write
// through it at a time.
type Folder struct{ *os.Root }

// OpenFolder opens a folder.
func OpenFolder(path string) (Folder, error) {
	root, err := os.OpenRoot(path)
	return Folder{Root: root}, err
}

// Write is like the function Write, for a file of the folder.
func (f Folder) Write(name string, data []byte) error { return f.WriteKeeping(name, data, "") }

// WriteKeeping is Write, but the file that it replaces takes the name previous,
// unless that is "".
func (f Folder) WriteKeeping(name string, data []byte, previous string) error {
	return f.WriteFrom(name, bytes.NewReader(data), previous)
}

// WriteFrom is WriteKeeping for data that need not fit in memory.
func (f Folder) WriteFrom(name string, data io.Reader, previous string) error {
	temp := name + TempSuffix
	_ = f.Remove(temp) // a crash may have left one
	err := replace(f.Root, name, temp, previous, data)
	return writeError(filepath.Join(f.Name(), name), err)
}

// Sync makes the folder's renames durable, where the system allows it.
func (f Folder) Sync() {
	dir, err := f.Open(".")
	if err != nil {
		return
	}
	_ = dir.Sync() // Windows and some file systems refuse; the files' data is synced all the same
	_ = dir.Close()
}

// Path returns where the folder is now: at the path that it was opened by, or
// under a new name beside that. It returns "" if the folder is elsewhere.
func (f Folder) Path() string {
	own, err := f.Stat(".")
	if err != nil {
		return ""
	}
	paths := []string{f.Name()}
	parent := filepath.Dir(filepath.Clean(f.Name()))
	neighbours, _ := os.ReadDir(parent) // with none, only the first path is tried
	for _, entry := range neighbours {
		paths = append(paths, filepath.Join(parent, entry.Name()))
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && os.SameFile(own, info) {
			return path
		}
	}
	return ""
}
