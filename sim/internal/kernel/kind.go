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
	assess    assessRoutine // see gen/network.go
}

// targets holds those that this CPU can run, by rising width.
var targets []target

// register offers a target, if this CPU can run it.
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
	}
	if !slices.Contains(Available(), Kind(name)) {
		return "", fmt.Errorf("this CPU and build have no kernel %.40q: they can run %v", name, Available())
	}
	return Kind(name), nil
}

// widestProven returns the last target that is proven. There is always one, since the first is pure Go.
func widestProven(offered []target) (widest target) {
	for _, t := range offered {
		if t.proven {
			widest = t
		}
	}
	return widest
}
