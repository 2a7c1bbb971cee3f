package kernel

import "math"

// A key packs a listed move into a number, so that the greater key is the better move. From the top, it holds:
//
//	which game of the list it is | its rating | what breaks ties | its place in the list
//
// These are the shifts of the upper three parts. The middle two together are the move's rank.
const (
	keyTie    = listBits
	keyRating = keyTie + placementBits
	keyGame   = keyRating + 32

	rankMask = 1<<keyGame - 1<<keyTie
)

// rank returns the middle parts of a key. Adding 2^31 maps signed ratings to unsigned numbers in the same order.
func rank(rating, tie uint32) uint64 { return uint64(rating+1<<31)<<keyRating + uint64(tie)<<keyTie }

// playBest rates the listed moves, and plays each game's best: first its quiet one, and then over that
// any listed one that beats it. The rater has worked from the boards as they were, so that replaces the quiet move.
func (k *Kernel) playBest(e *engine, games []Game) {
	k.rateList(e, games, raterMode{})
	k.land(games)
	leaders := k.leaders(placementMask)
	kept := 0
	for _, key := range leaders {
		game := k.entries[key%listRoom] >> entryMoveBits
		// Ties go to the lowest placement, which has the greatest complement.
		quiet := rank(uint32(k.ratings[game]), uint32(^games[game].move&placementMask))
		// Every key is written down, but it is kept only if its rank is greater, which makes the difference negative.
		leaders[kept] = key
		kept += int((quiet - key&rankMask) >> 63)
	}
	k.commit(games, leaders[:kept])
}

// leaders returns the key of each game's listed move that is rated highest. Ties go to the lowest in the
// masked bits of its entry, and then to the latest.
//
// Where one game's entries end is hard to predict, so no branch asks. A later game's keys all beat an
// earlier one's, so one running maximum serves for all. It is written to the game's place after every move.
func (k *Kernel) leaders(tieMask uint32) []uint64 {
	var gameCount, best uint64
	previous := ^uint32(0) // an entry of no game
	winners := &k.winners
	for i, rating := range k.out[outRating*outStride:][:k.listed] {
		entry := k.entries[i%listRoom]
		// This is 0 only if the game is the same. Anything else carries 1 into bit 32 when 2^32 - 1 is added.
		difference := uint64((entry ^ previous) >> entryMoveBits)
		gameCount += (difference + math.MaxUint32) >> 32
		key := gameCount<<keyGame + rank(rating, ^entry&tieMask) + uint64(i)
		best = max(best, key)
		winners[gameCount%listRoom] = best
		previous = entry
	}
	return winners[1 : gameCount+1]
}
