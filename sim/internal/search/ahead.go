package search

import (
	"slices"

	"stackwright/sim/internal/kernel"
)

// This file is a quicker end to a search: the moves that are kept for the last piece but one are never made into
// games. The kernel rates each of them together with the best move of the last piece.

// lastStep is the memory for that.
type lastStep struct {
	open   []kernel.Candidate // the kept moves of the games whose first move is still open
	ends   []int              // where each game's end
	chosen []kernel.Candidate // first moves that have yet to be played,
	games  []int              // and their games
}

// finishAhead keeps the best of the moves that were just rated, looks at the last piece, and makes each game's move.
func (b *Beam) finishAhead(games []kernel.Game, depth int) {
	a := &b.ahead
	a.chosen = a.chosen[:0]
	a.games = a.games[:0]
	b.keepOpen(games, depth)
	if depth > 0 { // the kernel wants its own ratings, without what was carried
		for i, move := range a.open {
			kernel.Raise(a.open[i:i+1], -b.open.paths[move.Game()].carried)
		}
	}

	ratings := b.Kernel.RateAhead(b.open.games, a.open, depth)
	start := 0
	for i, end := range a.ends {
		if start < end {
			b.choose(games, i, depth, b.bestAhead(a.open[start:end], ratings[start:end], depth))
		}
		start = end
	}

	played := b.Kernel.Apply(b.open.games, a.chosen, kernel.Nothing)
	for j, i := range a.games {
		games[i] = played.Games[j]
	}
}

// keepOpen keeps each game's best moves, unless they settle its first move.
func (b *Beam) keepOpen(games []kernel.Game, depth int) {
	a := &b.ahead
	kept, ends := b.Kernel.Select(b.open.ends, b.Width)
	open := 0 // those that stay move up in the same list, which they seldom need to
	a.ends = a.ends[:0]
	start := 0
	openStart := 0
	for i, end := range ends {
		moves := kept[start:end]
		switch {
		case openStart == b.open.ends[i]: // it has stopped already
		case len(moves) == 0:
			b.stop(&games[i], depth, openStart)
		case len(moves) == 1 || depth > 0 && b.followOneMove(moves):
			b.choose(games, i, depth, moves[0])
		default:
			if open < start {
				copy(kept[open:], moves)
			}
			open += len(moves)
		}
		a.ends = append(a.ends, open)
		start = end
		openStart = b.open.ends[i]
	}
	a.open = kept[:open]
}

// followOneMove reports whether the moves all go on from sequences with the same first move.
func (b *Beam) followOneMove(moves []kernel.Candidate) bool {
	first := b.open.paths[moves[0].Game()].first
	return !slices.ContainsFunc(moves, func(m kernel.Candidate) bool { return b.open.paths[m.Game()].first != first })
}

// bestAhead returns the first of the best moves, given their ratings with the last piece.
// If that piece fits after none of them, it is the one that leads.
func (b *Beam) bestAhead(moves []kernel.Candidate, ratings []int32, depth int) kernel.Candidate {
	if depth > 0 { // before that, nothing is carried
		for i, move := range moves {
			if ratings[i] != kernel.Illegal {
				ratings[i] += b.open.paths[move.Game()].carried
			}
		}
	}
	return moves[kernel.FirstOfBest(ratings)]
}

// choose has a game make the first move of the sequence that ends in that one.
func (b *Beam) choose(games []kernel.Game, game, depth int, last kernel.Candidate) {
	if depth > 0 {
		games[game] = b.firsts[b.open.paths[last.Game()].first]
		return
	}
	b.ahead.chosen = append(b.ahead.chosen, last)
	b.ahead.games = append(b.ahead.games, game)
}
