package search

import (
	"slices"

	"stackwright/sim/internal/kernel"
)

// Rank searches one game, and returns all its allowed first moves, best first, and how many pieces it looked at.
//
// The best is the move that Play would make, if the others are allowed. A move ranks above another if one of its
// sequences was kept to a greater depth, or to the same depth with a better rating. Those that were never kept follow.
// If there are futures, their votes come before all that. The result holds until the next call.
func (b *Beam) Rank(
	game kernel.Game, allowed func(kernel.Candidate) bool, futures []Future,
) (moves []kernel.Candidate, pieces int) {
	games := []kernel.Game{game}
	b.begin(games)
	candidates := b.Kernel.Rate(b.open.games).Of(0, len(b.open.games))
	for i, c := range candidates {
		if c.Rating() != kernel.Illegal && !allowed(c) {
			candidates[i].StrikeOut()
		}
	}
	b.ranked = kernel.Select(b.ranked[:0], candidates, len(candidates))

	for depth := 0; ; depth++ {
		b.keepBest(depth)
		b.promoteKept()
		if beginAlike(b.keptPaths) {
			return b.ranked, depth + 1
		}
		if depth == b.Preview {
			guessed := b.vote(futures)
			return b.ranked, depth + 1 + guessed
		}
		b.extend(games, depth)
		b.rate(depth + 1)
	}
}

// promoteKept brings the first moves of the kept sequences to the front of the ranking, in the order of those.
func (b *Beam) promoteKept() {
	promoted := 0
	for _, p := range b.keptPaths {
		move := b.firstMoves[p.first]
		if slices.Contains(b.ranked[:promoted], move) {
			continue
		}
		from := slices.Index(b.ranked, move)
		copy(b.ranked[promoted+1:], b.ranked[promoted:from])
		b.ranked[promoted] = move
		promoted++
	}
}
