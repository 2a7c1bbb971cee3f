package kernel

import (
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"stackwright/internal/testenv"
)

// unproven returns a copy of the widest target that has to pass the self-test, with variants of its own to tamper with.
func unproven() target {
	t := targets[len(targets)-1]
	t.kind = "new"
	t.proven = false
	t.low = new(*t.low)
	t.tall = new(*t.tall)
	t.low.sift = slices.Clone(t.low.sift)
	t.tall.sift = slices.Clone(t.tall.sift)
	return t
}

// slowed returns a target that sleeps every few hundred games.
func slowed(t target) target {
	low := *t.low
	prepare := low.prepare
	groups := 0
	low.prepare = func(frame *uint32, blocks uint64) {
		groups++
		if groups%(256/low.words) == 0 {
			time.Sleep(20 * time.Millisecond)
		}
		prepare(frame, blocks)
	}
	t.low = &low
	return t
}

func TestAWrongKernelIsNotChosen(t *testing.T) {
	word := func(p *uint32, i int) *uint32 { return (*uint32)(unsafe.Add(unsafe.Pointer(p), 4*i)) }
	spoilSieve := func(v *variant, turn int) {
		sift := v.sift[turn]
		v.sift[turn] = func(frame *uint32, blocks uint64) {
			sift(frame, blocks)
			*word(frame, v.siftedAt) += 1 << 28
		}
	}
	for name, spoil := range map[string]func(*target){
		"a low sieve":  func(t *target) { spoilSieve(t.low, 18) },
		"a tall sieve": func(t *target) { spoilSieve(t.tall, 0) },
		"the rater":    func(t *target) { t.tall.rate = t.tall.describe },
		"the values":   func(t *target) { t.low.rateWithValues = t.low.rate },
		"a formula":    func(t *target) { t.low.interpreter = func(_, _ *uint32, _ uint64) {} },
		"the critic":   func(t *target) { t.assess = func(_, _, _, _ *uint32, _ uint64) {} },
		"placed pieces": func(t *target) {
			rate := t.low.rate
			t.low.rate = func(frame, out *uint32, blocks uint64) { rate(frame, out, blocks&^(1<<placedBit)) }
		},
		"a panic": func(t *target) { t.low.prepare = nil },
	} {
		wrong := unproven()
		spoil(&wrong)
		kind, err := selfTest([]target{targets[0], wrong})
		if kind != "go" || err == nil || !strings.Contains(err.Error(), "new kernel played other moves") {
			t.Errorf("with a fault in %s: %s, %v", name, kind, err)
		}
	}
}

// Each loser sleeps for far longer than a race takes.
func TestASoundKernelIsChosenIfItWinsTheRace(t *testing.T) {
	proven := slowed(targets[0])
	if kind, err := selfTest([]target{proven, unproven()}); kind != "new" || err != nil {
		t.Error(kind, err)
	}
	if kind, err := selfTest([]target{targets[0], slowed(unproven())}); kind != "go" || err != nil {
		t.Error(kind, err)
	}
}

func BenchmarkSelfTest(b *testing.B) {
	for b.Loop() {
		testenv.Must(selfTest([]target{targets[0], unproven()}))(b)
	}
}
