//go:build unix

// Package e2e tests the installed commands as a user runs them.
// A test whose outcome does not hang on the clock runs in parallel with others.
package e2e

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"stackwright/internal/testenv"
)

func TestMain(m *testing.M) {
	// Many tests mostly wait, so one to a core would leave the cores idle. m.Run reads -parallel later, so that wins.
	_ = flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0)))

	bin, err := os.MkdirTemp("", "stackwright-bin")
	if err != nil {
		panic(err)
	}
	// Go's own cache stays where it is.
	goCache, _ := exec.Command("go", "env", "GOCACHE").Output()
	_ = os.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
	install := exec.Command("go", "install", "./cmd/...")
	install.Dir, install.Env = testenv.Root(), append(os.Environ(), "GOBIN="+bin)
	out, err := install.CombinedOutput()
	if err == nil {
		err = os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	if err != nil {
		panic(fmt.Sprint(err, string(out)))
	}
	_ = os.Setenv("XDG_CACHE_HOME", filepath.Join(bin, "cache")) // reports keep scores there
	m.Run()
	_ = os.RemoveAll(bin)
}

// shell runs commands in a folder of its own.
type shell struct {
	*testing.T
	dir string
}

func newShell(t *testing.T) shell {
	if err := dependOnSources(); err != nil {
		t.Fatal(err)
	}
	return shell{t, t.TempDir()}
}

// dependOnSources looks at every source file. The commands are built in another
// process, which the test cache cannot see, but it does note the files that a
// test looks at. It notes nothing before m.Run, so TestMain cannot do this.
var dependOnSources = sync.OnceValue(func() error {
	return filepath.WalkDir(testenv.Root(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", "results", "dist"}, entry.Name()) {
			return fs.SkipDir
		}
		if err == nil {
			_, err = os.Lstat(path)
		}
		return err
	})
})

// copyTestdata copies the files that earlier releases wrote.
func (s shell) copyTestdata() {
	if err := os.CopyFS(s.dir, os.DirFS(filepath.Join(testenv.Root(), "e2e", "testdata"))); err != nil {
		s.Fatal(err)
	}
}

func atoi(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		panic(err)
	}
	return n
}

// log is output that may be read while it is written.
type log struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

type process struct {
	*exec.Cmd
	out *log
}

// start starts a shell command line, which is killed at the end of the test.
func (s shell) start(line string) process {
	s.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	p := process{exec.CommandContext(ctx, "sh", "-c", line), &log{}}
	p.Dir, p.Stdout, p.Stderr, p.WaitDelay = s.dir, p.out, p.out, time.Second
	if err := p.Start(); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() {
		cancel()
		if p.ProcessState == nil {
			_ = p.Wait()
		}
	})
	return p
}

// finish waits for a process, and checks its exit status and its output.
func (s shell) finish(p process, status int, wants ...string) string {
	s.Helper()
	_ = p.Wait()
	out := p.out.String()
	if p.ProcessState.ExitCode() != status || strings.Contains(out, "panic:") {
		s.Fatalf("%s: %v, want status %d:\n%s", p.Args[2], p.ProcessState, status, out)
	}
	for _, want := range wants {
		if !strings.Contains(out, want) {
			s.Fatalf("%s: no %q in:\n%s", p.Args[2], want, out)
		}
	}
	return out
}

func (s shell) ok(line string, wants ...string) string {
	s.Helper()
	return s.finish(s.start(line), 0, wants...)
}

func (s shell) fails(line string, wants ...string) string {
	s.Helper()
	return s.finish(s.start(line), 1, wants...)
}

func (s shell) read(name string) string {
	s.Helper()
	return string(testenv.Must(os.ReadFile(filepath.Join(s.dir, name)))(s))
}

func (s shell) write(name, text string) {
	s.Helper()
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o644); err != nil {
		s.Fatal(err)
	}
}

// comesTrue reports whether a condition holds within a minute.
func comesTrue(condition func() bool) bool {
	began := time.Now()
	for !condition() {
		if time.Since(began) > time.Minute {
			return false
		}
		time.Sleep(5 * time.Millisecond)
	}
	return true
}

func (s shell) await(what string, done func() bool) {
	s.Helper()
	if !comesTrue(done) {
		s.Fatal("gave up waiting for " + what)
	}
}

func (s shell) awaitFile(name string) {
	s.Helper()
	s.await(name, func() bool {
		_, err := os.Stat(filepath.Join(s.dir, name))
		return err == nil
	})
}

func (s shell) awaitOutput(p process, want string) {
	s.Helper()
	if !comesTrue(func() bool { return strings.Contains(p.out.String(), want) }) {
		s.Fatalf("%s: gave up waiting for %q in:\n%s", p.Args[2], want, p.out)
	}
}

// sameRun checks that two runs have the same champion and history, byte for byte.
func (s shell) sameRun(a, b string) {
	s.Helper()
	for _, name := range []string{"/best.json", "/history.csv"} {
		if s.read(a+name) != s.read(b+name) {
			s.Fatalf("%s differs between %s and %s:\n%.600s\n%.600s", name, a, b, s.read(a+name), s.read(b+name))
		}
	}
}
