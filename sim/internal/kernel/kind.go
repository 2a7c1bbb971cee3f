package kernel

import (
	"cmp"
	"fmt"
	"slices"
)

// Kind names an implementation. They all play the same moves.
type Kind string

// target is a kind's routines. Each generated file registers its own.
type target struct {
	kind      Kind
	supported bool // by this CPU
	proven    bool // on real hardware
	low, tall *variant
	assess    listRoutine // see gen/critic.go
}

// targets holds those that this CPU can run, by rising width.
var targets []target

func register(t target) {
	if t.supported {
		targets = append(targets, t)
		slices.SortFunc(targets, func(a, b target) int { return cmp.Compare(a.low.words, b.low.words) })
	}
}

func (k Kind) target() target {
	return targets[slices.IndexFunc(targets, func(t target) bool { return t.kind == k })]
}

// Available lists the kinds that this CPU can run.
func Available() (kinds []Kind) {
	for _, t := range targets {
		kinds = append(kinds, t.kind)
	}
	return kinds
}

// Choose returns the named kind, or for "" the widest that is proven.
func Choose(name string) (Kind, error) {
	if name == "" {
		return widestProven(targets).kind, nil
	} else if slices.Contains(Available(), Kind(name)) {
		return Kind(name), nil
	}
	return "", fmt.Errorf("this CPU and build have no kernel %.40q: they can run %v", name, Available())
}

// widestProven is at least pure Go, which is the first.
func widestProven(offered []target) (widest target) {
	for _, t := range offered {
		if t.proven {
			widest = t
		}
	}
	return widest
}
