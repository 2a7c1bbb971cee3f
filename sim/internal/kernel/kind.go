package kernel

import (
	"fmt"
	"slices"
)

// Kind names an implementation. They all play the same moves.
type Kind string

// The kinds.
const (
	Go     Kind = "go"
	AVX2   Kind = "avx2"
	AVX512 Kind = "avx512"
)

// Choose returns the named kind, or for "" the default one for this CPU.
// AVX-512 is never the default: it has not been run on real hardware.
func Choose(name string) (Kind, error) {
	kind, available := Kind(name), Available()
	switch {
	case name == "" && slices.Contains(available, AVX2):
		return AVX2, nil
	case name == "":
		return Go, nil
	case slices.Contains(available, kind):
		return kind, nil
	case kind == AVX2 || kind == AVX512:
		return "", fmt.Errorf("this CPU or build cannot run the %s kernel; it can run %v", kind, available)
	}
	return "", fmt.Errorf("unknown kernel %.40q: use go, avx2 or avx512", name)
}
