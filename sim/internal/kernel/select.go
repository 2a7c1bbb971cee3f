package kernel

import "math"

// playBest rates the listed moves, and plays each game's best: first its quiet one, and then over that
// any listed one that beats it. The rater has worked from the boards as they were, so that replaces the quiet move.
func (k *Kernel) playBest(e *engine, games []Game) {
	k.rateList(e, games, raterMode{})
	k.land(e, games)
	k.commit(games, k.improvements(games))
}

// playAlone plays the best move of the only game, without the sieve. One long game is common, and needs no sorting.
func (k *Kernel) playAlone(games []Game) {
	piece := games[0].Piece
	k.listAll(piece, []uint32{entryOf(0, piece)})
	k.Weighed += int64(k.listed)
	entries, ratings := k.rateList(k.engines[engineOf(&games[0])], games, raterMode{})
	best := newCandidate(ratings[0], entries[0])
	for i, entry := range entries {
		best = max(best, newCandidate(ratings[i], entry))
	}
	place := moveOrder[best.entry()&moveMask]
	k.commit(games, []uint64{uint64(place)})
	k.listed = 0
}

// improvements returns the place of each game's best listed move, if that beats its quiet one.
// Which those are is hard to predict, so no branch asks: the conditions below compile to conditional moves.
func (k *Kernel) improvements(games []Game) []uint64 {
	quietRatings := k.ratings[:len(games)] // with the same length, one bounds check serves for both
	var best Candidate
	var bestPlace uint64
	// The current game's place is written to this slot after every move. It stays only if count then moves past it.
	var slot, count uint64
	previous := ^uint32(0) // no game
	for i, rating := range k.out[outRating*outStride:][:k.listed] {
		entry := k.entries[uint(i)%listRoom]
		game := entry >> entryMoveBits
		// Ties go to the lowest placement, which has the greatest complement.
		quiet := Candidate(quietRatings[game])<<32 | Candidate(^games[game].move)
		move := Candidate(rating)<<32 | Candidate(^uint8(entry&placementMask))
		if game != previous {
			best = quiet
			slot = count
		}
		next := slot + 1
		if move > best {
			bestPlace = uint64(i)
			count = next
		}
		k.winners[slot%listRoom] = bestPlace
		best = max(best, move)
		previous = game
	}
	return k.winners[:count]
}

// A key packs a listed move into a number, so that the greater key is the better move. From the top, it holds:
//
//	which game of the list it is | its rating | its place in the list
//
// These are the shifts of the upper two parts.
const (
	keyRating = listBits
	keyGame   = keyRating + 32
)

// leaders returns the key of each game's listed move that is rated highest. Ties go to the latest.
//
// Where one game's entries end is hard to predict, so no branch asks. A later game's keys all beat an
// earlier one's, so one running maximum serves for all. It is written to the game's place after every move.
func (k *Kernel) leaders() []uint64 {
	var gameCount, best uint64
	previous := ^uint32(0) // an entry of no game
	winners := &k.winners
	for i, rating := range k.out[outRating*outStride:][:k.listed] {
		entry := k.entries[uint(i)%listRoom]
		// This is 0 only if the game is the same. Anything else carries 1 into bit 32 when 2^32 - 1 is added.
		difference := uint64((entry ^ previous) >> entryMoveBits)
		gameCount += (difference + math.MaxUint32) >> 32
		unsigned := uint64(rating + 1<<31) // adding 2^31 maps signed ratings to unsigned numbers in the same order
		key := gameCount<<keyGame + unsigned<<keyRating + uint64(i)
		best = max(best, key)
		winners[gameCount%listRoom] = best
		previous = entry
	}
	return winners[1 : gameCount+1]
}
