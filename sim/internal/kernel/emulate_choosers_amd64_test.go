//go:build !noasm

package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// emulateChoosers has the machine interpret a variant's choosers.
func (m *machine) emulateChoosers(v *variant) {
	v.topFour = m.sieve("Top4")
	v.topEight = m.sieve("Top8")
	v.play = m.routine("Play")
}

func TestEmulatedChoosersAgreeWithRatingEveryMove(t *testing.T) {
	if !slices.Contains(Available(), "avx2") {
		t.Skip("the gather routines run natively, and need AVX2")
	}
	low, _ := emulated(t, "avx512", "Low", avx512Low)
	tall, _ := emulated(t, "avx512", "Tall", avx512Tall)
	k := newKernel(target{low: low, tall: tall})
	checkChoosers(t, k, rand.New(rand.NewPCG(11, 12)), "dellacherie", 24, 130)
}
