package kernel

// Select appends up to keep of the legal candidates, best first. It may reorder the candidates.
func Select(kept, candidates []Candidate, keep int) []Candidate {
	switch {
	case keep <= 4:
		best := bestFour(candidates)
		return append(kept, withoutIllegal(best[:keep])...)
	case keep <= 8:
		best := bestEight(candidates)
		return append(kept, withoutIllegal(best[:keep])...)
	default:
		return append(kept, sortBest(candidates, keep)...)
	}
}

// bestEight inserts each candidate into a sorted list of eight variables, from a, the best, to h.
// That takes more steps than a search would, but all in registers, and with no branch to mispredict.
func bestEight(candidates []Candidate) [8]Candidate {
	a := noCandidate
	b := noCandidate
	c := noCandidate
	d := noCandidate
	e := noCandidate
	f := noCandidate
	g := noCandidate
	h := noCandidate
	for _, x := range candidates {
		// Each place takes x or the one above it, whichever is less, if that beats what it holds.
		// The worst goes first, so that each sees the one above as it was.
		h = max(h, min(g, x))
		g = max(g, min(f, x))
		f = max(f, min(e, x))
		e = max(e, min(d, x))
		d = max(d, min(c, x))
		c = max(c, min(b, x))
		b = max(b, min(a, x))
		a = max(a, x)
	}
	return [8]Candidate{a, b, c, d, e, f, g, h}
}

// bestFour is bestEight in half the steps.
func bestFour(candidates []Candidate) [4]Candidate {
	a := noCandidate
	b := noCandidate
	c := noCandidate
	d := noCandidate
	for _, x := range candidates {
		d = max(d, min(c, x))
		c = max(c, min(b, x))
		b = max(b, min(a, x))
		a = max(a, x)
	}
	return [4]Candidate{a, b, c, d}
}

// bestOne returns the best candidate, which is illegal if they all are.
func bestOne(candidates []Candidate) Candidate {
	best := noCandidate
	for _, x := range candidates {
		best = max(best, x)
	}
	return best
}

// sortBest moves the best n candidates to the front, in order, and returns the legal ones among those.
// It is a quicksort that leaves unsorted every part beyond them.
func sortBest(candidates []Candidate, n int) []Candidate {
	n = min(n, len(candidates))
	sortFront(candidates, n)
	return withoutIllegal(candidates[:n])
}

// withoutIllegal returns sorted candidates without the illegal ones, which sort last.
func withoutIllegal(sorted []Candidate) []Candidate {
	for len(sorted) > 0 && sorted[len(sorted)-1].Rating() == Illegal {
		sorted = sorted[:len(sorted)-1]
	}
	return sorted
}

func sortFront(candidates []Candidate, n int) {
	const few = 8
	for len(candidates) > few {
		better := partition(candidates, pivotFor(candidates, n))
		if better+1 < n && candidates[better].Rating() != Illegal { // all that follow an illegal one are illegal
			sortFront(candidates[better+1:], n-better-1)
		}
		candidates = candidates[:better]
	}
	sorted := bestEight(candidates)
	copy(candidates, sorted[:])
}

// pivotFor returns the index of a candidate to divide them by. It is best if it ranks a little behind the n that are
// wanted, and otherwise in the middle. So it is the second best of a sample, which grows as n shrinks.
func pivotFor(candidates []Candidate, n int) int {
	const fewest, most = 3, 16
	samples := min(max(len(candidates)/n, fewest), most)
	stride := len(candidates) / samples
	best, second := 0, stride
	if candidates[second] > candidates[best] {
		best, second = second, best
	}
	for i := 2 * stride; i < samples*stride; i += stride {
		switch {
		case candidates[i] > candidates[best]:
			best, second = i, best
		case candidates[i] > candidates[second]:
			second = i
		}
	}
	return second
}

// partition moves those that are better than the candidate at that index to the front, and it just behind them.
// It returns how many are better.
func partition(candidates []Candidate, index int) (better int) {
	last := len(candidates) - 1
	pivot := candidates[index]
	candidates[index] = candidates[last]
	// Every candidate is swapped with the first that is not better, but the front grows only if it belongs there.
	// That compiles to a conditional move, where a branch would often be mispredicted.
	for i, c := range candidates[:last] {
		candidates[i] = candidates[better]
		candidates[better] = c
		step := 0
		if c > pivot {
			step = 1
		}
		better += step
	}
	candidates[last] = candidates[better]
	candidates[better] = pivot
	return better
}
