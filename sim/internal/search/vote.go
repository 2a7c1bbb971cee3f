package search

import (
	"cmp"
	"slices"

	"stackwright/board"
	"stackwright/sim/internal/kernel"
)

// Once a beam is wide, more width gains little: what holds the search back is that it sees only six pieces.
// So it can go on through some futures, which are guesses at the pieces after the preview. Each future votes for the
// first move of its best sequence. One guess may be wrong, but a move that suits most of them is likely to be good.

// Future is a guess at the pieces that follow the preview.
type Future []board.Piece

const (
	// A future goes on from the better half of the beam, and with a beam that is narrower by this factor.
	futureNarrowing = 6
	// A move that leads by decisiveLead votes has won, and the other futures are not searched.
	decisiveLead = 5
)

// vote has the futures choose among the first moves of the kept sequences, and puts the ranking in the order of
// their votes. It returns the most pieces of a future that it looked at.
func (b *Beam) vote(futures []Future) (pieces int) {
	leaves := min(len(b.keptPaths), (b.Width+1)/2)
	if len(futures) == 0 || beginAlike(b.keptPaths[:leaves]) {
		return 0
	}
	b.leaves = append(b.leaves[:0], b.kept.Games[:leaves]...)
	b.leafPaths = append(b.leafPaths[:0], b.keptPaths[:leaves]...)
	width := b.Width
	b.Width = max(width/futureNarrowing, 1)
	defer func() { b.Width = width }()

	votes := map[kernel.Candidate]int{}
	mostVotesFirst := func(x, y kernel.Candidate) int { return cmp.Compare(votes[y], votes[x]) }
	for i, future := range futures {
		paths, depth := b.searchFuture(future)
		pieces = max(pieces, depth)
		if len(paths) == 0 {
			continue
		}
		votes[b.firstMoves[paths[0].first]]++
		slices.SortStableFunc(b.ranked, mostVotesFirst)
		lead := votes[b.ranked[0]] - votes[b.ranked[1]]
		if futuresLeft := len(futures) - 1 - i; lead >= decisiveLead || lead > futuresLeft {
			break
		}
	}
	return pieces
}

// searchFuture lengthens the leaves by the pieces of a future, until the first move is certain. It returns the
// sequences that had room for them, best first, and how many pieces that took.
func (b *Beam) searchFuture(future Future) (paths []path, pieces int) {
	games, paths := b.leaves, b.leafPaths
	for _, piece := range future {
		b.open.clear()
		for i, p := range paths {
			b.open.add(&games[i], piece, p, b.Hold)
		}
		b.open.endGame()

		pieces++
		b.rate(b.Preview + pieces)
		b.keepBest(b.Preview + pieces)
		games, paths = b.kept.Games, b.keptPaths
		if beginAlike(paths) { // which is also so if there are none
			break
		}
	}
	return paths, pieces
}
