package kernel

import (
	"math/bits"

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

	missed []uint64    // for each game, a bit for the code of each placement whose drop is out of reach
	tucks  []Candidate // of all the games, a game after another
	best   []Candidate // see playReachable
}

// Under says where the pieces can come to rest, until the next Load. Without it they drop straight down.
// A critic plays only straight drops.
func (k *Kernel) Under(list board.Lister) {
	k.reach.list = list
	k.reach.board.Height = k.height
}

// rateReachable is Rate under a way to move. A game's candidates are all its drops, and then its tucks.
func (k *Kernel) rateReachable(games []Game) *Candidates {
	k.listReachable(games)
	k.rateDrops(games)
	k.strikeOutMissed(games)
	k.ratePlaced(games, k.reach.tucks)
	k.addTucks(games)
	return &k.candidates
}

// listReachable finds each game's moves, and makes room for them among the candidates.
func (k *Kernel) listReachable(games []Game) {
	r := &k.reach
	r.missed = resize(r.missed, len(games))
	r.tucks = r.tucks[:0]
	k.candidates.begin()
	for i := range games {
		g := &games[i]
		r.board.Cols = g.Cols
		r.list(&r.board, g.Piece, &r.found)
		r.missed[i] = allDrops[g.Piece] &^ r.found.Drops
		for _, at := range r.found.Tucks {
			entry := entryOf(i, g.Piece) | placementCode(at.Placement)
			r.tucks = append(r.tucks, placedCandidate(entry, at.Row))
		}
		k.candidates.addGame(len(pieceMoves[g.Piece]) + len(r.found.Tucks))
	}
	k.candidates.makeRoom()
}

// strikeOutMissed makes the drops that are out of reach illegal.
func (k *Kernel) strikeOutMissed(games []Game) {
	for i, missed := range k.reach.missed {
		drops := k.candidates.Of(i, i+1)
		order := moveOrder[uint32(games[i].Piece)<<placementBits:]
		for ; missed != 0; missed &= missed - 1 { // which clears the lowest bit
			drops[order[bits.TrailingZeros64(missed)]] = noCandidate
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

// bestReachable is BestRatings under a way to move.
func (k *Kernel) bestReachable(games []Game) []int32 {
	rated := k.rateReachable(games)
	k.ratings = resize(k.ratings, len(games))
	for i := range games {
		k.ratings[i] = bestOne(rated.Of(i, i+1)).Rating()
	}
	return k.ratings
}

// playReachable is Play under a way to move.
func (k *Kernel) playReachable(games []Game) []int32 {
	rated := k.rateReachable(games)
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
