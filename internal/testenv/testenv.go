// Package testenv finds what tests need from outside the repository. When it is
// missing a test skips, unless $CI is set: then it fails.
package testenv

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing skips or fails the test for want of something.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal("CI needs " + what)
	}
	t.Skip("needs " + what)
}

// Root returns the repository's folder.
func Root() string { return root }

// root is found as the tests begin, since one may later change the working folder.
var root = findRoot()

// findRoot goes up from the package's folder, where go test runs, to the one that has go.mod.
func findRoot() string {
	dir, _ := os.Getwd() // without it, the first test that needs a file says so
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// Shared returns the path of a file in the folder "shared" beside the repository.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "../shared/"+name)
	}
	return path
}

// Tool returns the path of the first of the programs that is installed.
func Tool(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, names[0])
	return ""
}

// Slow skips a test that takes a long time, unless $CI or $STACKWRIGHT_LONG is set.
func Slow(t testing.TB) {
	t.Helper()
	if os.Getenv("CI") == "" && os.Getenv("STACKWRIGHT_LONG") == "" {
		t.Skip("is slow: set CI=true to run it")
	}
}

// Size returns quick, or full when $STACKWRIGHT_LONG asks for the long checks.
func Size[T any](quick, full T) T {
	if os.Getenv("STACKWRIGHT_LONG") != "" {
		return full
	}
	return quick
}

// Case is a line of the reference data.
type Case struct {
	Height              int
	Board, Shape, After []string
	Piece               string
	X                   int
	Features            map[string]float64
	// Of a search.
	Weights             map[string]float64
	Beam                any
	Measure, Next, Held string
	Best                struct {
		Hold  bool
		Shape []string
		X     int
	}
}

// Cases reads a file of reference data, which must have that many lines.
func Cases(t testing.TB, name string, want int) (cases []Case) {
	t.Helper()
	data, err := os.ReadFile(Shared(t, "reference/"+name))
	for line := range bytes.Lines(data) {
		cases = append(cases, Case{})
		if err == nil {
			err = json.Unmarshal(line, &cases[len(cases)-1])
		}
	}
	if err != nil || len(cases) != want {
		t.Fatalf("%s: %d cases, %v", name, len(cases), err)
	}
	return cases
}

// Must returns a value, and stops the test if there is an error with it.
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// Beyond reports whether a difference is larger than allowed, either way. Unlike a plain comparison, it holds for NaN.
func Beyond(difference, allowed float64) bool { return !(math.Abs(difference) <= allowed) }
