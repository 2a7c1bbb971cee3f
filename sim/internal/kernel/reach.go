package kernel

import (
	"math/bits"
	"slices"

	"stackwright/board"
)

// Under a way to move other than the straight drop, package board says where a piece can come to rest. Nearly all of
// those places are also where a straight drop ends. So every drop is rated as usual, by the sieve, and those that are
// out of reach are then struck out. The other places are tucks: the rater is given their rows, and plays them in full.

// reach is what a kernel keeps for a way to move.
type reach struct {
	list board.Lister // nil for the straight drop

	// These are the arguments of list, which would otherwise be allocated for every call.
	board board.Board
	found board.Reachable

	// These are of the games that were last rated.
	drops      []uint64     // for each game, a bit for the code of each placement whose drop it can reach
	tucks      []Candidate  // of all the games, a game after another
	spins      []board.Spin // of each tuck
	tuckStarts []int        // where each game's tucks start, and then the end

	best []Candidate // see playByCandidates
}

// Under says where the pieces can come to rest, until the next Load. Without it they drop straight down.
// A critic plays only straight drops.
func (k *Kernel) Under(list board.Lister) {
	k.reach.list = list
	k.reach.board.Height = k.height
}

func (r *reach) tucksOf(game int) []Candidate {
	return r.tucks[r.tuckStarts[game]:r.tuckStarts[game+1]]
}

// spinOf returns the spin of one of the moves that were last rated.
func (r *reach) spinOf(move Candidate) board.Spin {
	if move.row() == dropped { // every spin is listed as a tuck
		return board.NoSpin
	}
	game := move.Game()
	i := slices.IndexFunc(r.tucksOf(game), func(tuck Candidate) bool { return tuck.rated(0) == move.rated(0) })
	return r.spins[r.tuckStarts[game]+i]
}

// rateReachable is Rate by the sieve, under a way to move. A game's candidates are all its drops, and then its tucks.
func (k *Kernel) rateReachable(games []Game) *Candidates {
	k.listReachable(games)
	k.candidates.begin()
	for i := range games {
		k.candidates.addGame(len(pieceMoves[games[i].Piece]) + len(k.reach.tucksOf(i)))
	}
	k.candidates.makeRoom()

	k.rateDrops(games)
	k.strikeOutMissed(games)
	k.ratePlaced(games, k.reach.tucks)
	k.addTucks(games)
	k.Weighed += int64(len(k.reach.tucks))
	return &k.candidates
}

// listReachable finds each game's moves.
func (k *Kernel) listReachable(games []Game) {
	r := &k.reach
	r.found.WithSpins = k.tracksStreaks()
	r.drops = resize(r.drops, len(games))
	r.tucks = r.tucks[:0]
	r.spins = r.spins[:0]
	r.tuckStarts = resize(r.tuckStarts, len(games)+1)
	for i := range games {
		g := &games[i]
		r.tuckStarts[i] = len(r.tucks)
		if r.list == nil {
			r.drops[i] = allDrops[g.Piece]
			continue
		}
		r.board.Cols = g.Cols
		r.list(&r.board, g.Piece, &r.found)
		r.drops[i] = r.found.Drops
		for _, at := range r.found.Tucks {
			entry := entryOf(i, g.Piece) | placementCode(at.Placement)
			r.tucks = append(r.tucks, placedCandidate(entry, at.Row))
			r.spins = append(r.spins, at.Spin)
		}
	}
	r.tuckStarts[len(games)] = len(r.tucks)
}

// strikeOutMissed makes the drops that are out of reach illegal.
func (k *Kernel) strikeOutMissed(games []Game) {
	for i, reached := range k.reach.drops {
		piece := games[i].Piece
		drops := k.candidates.Of(i, i+1)
		order := moveOrder[uint32(piece)<<placementBits:]
		for missed := allDrops[piece] &^ reached; missed != 0; missed &= missed - 1 { // which clears the lowest bit
			drops[order[bits.TrailingZeros64(missed)]].StrikeOut()
		}
	}
}

// addTucks puts the rated tucks among the candidates, after their games' drops.
func (k *Kernel) addTucks(games []Game) {
	game := -1
	place := 0
	for _, tuck := range k.reach.tucks {
		if tuck.Game() != game {
			game = tuck.Game()
			place = k.candidates.starts[game] + len(pieceMoves[games[game].Piece])
		}
		k.candidates.all[place] = tuck
		place++
	}
}

// bestByCandidates is BestRatings by way of Rate, which serves under any rules.
func (k *Kernel) bestByCandidates(games []Game) []int32 {
	rated := k.Rate(games)
	k.ratings = resize(k.ratings, len(games))
	for i := range games {
		k.ratings[i] = bestOne(rated.Of(i, i+1)).Rating()
	}
	return k.ratings
}

// playByCandidates is Play by way of Rate and Apply, which serve under any rules.
func (k *Kernel) playByCandidates(games []Game) []int32 {
	rated := k.Rate(games)
	best := k.reach.best[:0]
	for i := range games {
		move := bestOne(rated.Of(i, i+1))
		if move.Rating() == Illegal {
			games[i].Lose()
		} else {
			best = append(best, move)
		}
	}
	k.reach.best = best
	played := k.Apply(games, best, Nothing)

	k.ratings = resize(k.ratings, len(games))
	for i := range games {
		k.ratings[i] = Illegal
	}
	for i, move := range best {
		games[move.Game()] = played.Games[i]
		k.ratings[move.Game()] = move.Rating()
	}
	return k.ratings
}
