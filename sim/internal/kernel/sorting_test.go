package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSelectGivesTheFrontOfAFullSort(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 8))
	for range 1000 {
		candidates := make([]Candidate, r.IntN(1<<r.IntN(12)))
		ratings := 1 << r.IntN(12) // with one, they are sorted already
		illegalShare := []float64{0, 0.1, 0.9}[r.IntN(3)]
		var want []Candidate
		for i := range candidates {
			candidates[i] = newCandidate(uint32(r.IntN(ratings)-ratings/2), uint32(i))
			if r.Float64() < illegalShare {
				candidates[i].StrikeOut()
			} else {
				want = append(want, candidates[i])
			}
		}
		slices.Sort(want)
		slices.Reverse(want)
		keep := 1 + r.IntN(1<<r.IntN(10))
		want = want[:min(keep, len(want))]
		if got := Select(nil, candidates, keep); !slices.Equal(got, want) {
			t.Fatalf("the best %d of %d are %v, want %v", keep, len(candidates), got, want)
		}
	}
}
