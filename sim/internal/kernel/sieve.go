package kernel

import (
	"math/bits"
	"slices"

	"stackwright/board"
)

// prepare loads a group of games into the sieve's lanes, and computes the features of their boards.
func (k *Kernel) prepare(e *engine, games []Game, group []uint32) {
	lanes := group
	if len(group) < e.lanes {
		// Spare lanes repeat the first game. The free end of the list lends the memory.
		lanes = k.entries[k.listed:][:e.lanes]
		copied := copy(lanes, group)
		for i := copied; i < len(lanes); i++ {
			lanes[i] = group[0]
		}
	}
	k.gather(e, games, &lanes[0])
	e.prepare(&e.frame[0], k.blocks)
	if len(k.formulas) > 0 {
		class := engineOf(&games[group[0]>>entryMoveBits])
		k.sieveFormulas[class].begin(k, games, group)
	}
}

// siftTurn tries one turn of the piece in every column.
func (k *Kernel) siftTurn(e *engine, t turn) {
	if len(k.formulas) > 0 {
		k.sifting.sift(t, k.blocks)
	} else {
		t.sift(&e.frame[0], k.blocks)
	}
}

// siftBest notes each game's best quiet move, and lists those that clear.
func (k *Kernel) siftBest(e *engine, p board.Piece, group []uint32) {
	for _, t := range e.turns[p] {
		k.siftTurn(e, t)
	}
	if reranks && len(k.formulas) > 0 {
		k.listBestAndClears(e, group)
		return
	}
	first := len(k.quiet)
	k.quiet = slices.Grow(k.quiet, len(group))[:first+len(group)]
	// With the group's length, these need no bounds checks in the loop.
	quiet := k.quiet[first:][:len(group)]
	ratings := e.sifted(siftedRating)[:len(group)]
	landings := e.sifted(siftedLanding)[:len(group)]
	for i, game := range group {
		quiet[i] = quietMove{game: game, rating: int32(ratings[i]), landing: landings[i]}
	}
	k.listClears(e, group, 0)
}

// listBestAndClears ends siftBest for players with formulas. Those may change which quiet move is best, and of
// that one only the placement is known, and not where it lands. So it goes to the rater too.
func (k *Kernel) listBestAndClears(e *engine, group []uint32) {
	bestPlacements := k.sifting.best[e.lanes:][:len(group)]
	for i, placement := range bestPlacements {
		k.entries[k.listed] = group[i] | placement
		k.listed++
		k.listClears(e, group[:i+1], i) // of this game alone, since a game's entries must be adjacent
	}
	k.noQuietMove(group)
}

// siftAll makes a candidate of each move, and lists those that clear. The rater will correct their ratings.
func (k *Kernel) siftAll(e *engine, p board.Piece, group []uint32) {
	placements := pieceMoves[p]
	first := 0 // the index of the turn's first placement
	for _, t := range e.turns[p] {
		k.siftTurn(e, t)
		for i, game := range group {
			start := k.candidates.starts[game>>entryMoveBits] + first
			list := k.candidates.all[start:][:t.columns]
			sums := e.sums(i)
			for x := range list {
				list[x] = newCandidate(sums[x*e.words], (game|placements[first])+uint32(x))
			}
		}
		first += t.columns
	}
	k.listClears(e, group, 0)
}

// siftRatings notes the rating of each game's best quiet move, and lists those that clear.
func (k *Kernel) siftRatings(e *engine, p board.Piece, group []uint32) {
	for _, t := range e.turns[p] {
		k.siftTurn(e, t)
	}
	for i, rating := range e.sifted(siftedRating)[:len(group)] {
		k.ratings[group[i]>>entryMoveBits] = int32(rating)
	}
	k.listClears(e, group, 0)
}

// mostLanes is the number of lanes in the widest engine of any kind.
const mostLanes = 32

// clearing is a game with moves that clear a row.
type clearing struct {
	moves uint64 // a bit for the code of each such placement
	game  uint32 // an entry without a placement
}

// listClears lists the moves that clear a row, for a group's games from that lane on.
// Which games have any, and how many, is hard to predict, so no branch asks.
func (k *Kernel) listClears(e *engine, group []uint32, from int) {
	low := e.sifted(siftedClearsLow)[:len(group)]
	high := e.sifted(siftedClearsHigh)[:len(group)]

	// Every game is written down, but the next one overwrites it unless it has a clear.
	games := &k.clearing
	kept := uint64(0)
	for i := from; i < len(group); i++ {
		clears := uint64(high[i])<<32 | uint64(low[i])
		games[kept%mostLanes] = clearing{moves: clears, game: group[i]}
		kept += -clears >> 63 // no placement has the code 63, so all but 0 are negative once negated
	}

	// One loop takes a move at a time, and steps to the next game by arithmetic.
	listed := k.listed
	clears := games[0].moves
	at := uint64(0)
	for at < kept {
		placement := bits.TrailingZeros64(clears | 1<<63) // bit 63 spares the compiler's test for zero
		k.entries[uint(listed)%listRoom] = games[at%mostLanes].game | uint32(placement)
		listed++

		rest := clears & (clears - 1) // without the lowest bit
		done := (rest - 1) >> 63      // 1 if none is left, and else 0
		// Negated, that is a mask of all ones or none, which lets the next game's moves in.
		clears = rest | games[(at+1)%mostLanes].moves&-done
		at += done
	}
	k.listed = listed
}
