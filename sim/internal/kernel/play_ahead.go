package kernel

import (
	"math"
	"slices"
)

// PlayAhead is a whole search for one piece of preview, without hold, where CanRateAhead. Of each game's best few
// moves, it makes the one that RateAhead rates highest. It needs no copy of any game.
func (k *Kernel) PlayAhead(games []Game, keep int) {
	moves, ends := k.shortlist(games, keep)
	ratings := k.RateAhead(games, moves, 0)

	// A move may take its game into another engine's class, so all are sorted before any is played.
	chosen := &k.ahead.chosen
	for class := range chosen {
		chosen[class] = chosen[class][:0]
	}
	start := 0
	for i, end := range ends {
		if start == end {
			games[i].Lose()
			continue
		}
		best := moves[start+FirstOfBest(ratings[start:end])]
		class := engineOf(&games[i])
		chosen[class] = append(chosen[class], best.entry())
		start = end
	}

	k.ratings = resize(k.ratings, len(games)) // commit writes there
	for class, e := range k.engines {
		for entries := range slices.Chunk(chosen[class], longEnough) {
			k.playDrops(e, games, entries)
		}
	}
}

// playDrops plays legal straight drops, each on the game that its entry names.
func (k *Kernel) playDrops(e *engine, games []Game, entries []uint32) {
	k.listed = copy(k.entries[:], entries)
	k.rateList(e, games, raterMode{light: true})
	places := k.winners[:k.listed]
	for i := range places {
		places[i] = uint64(i)
	}
	k.commit(games, places)
	k.listed = 0
}

// FirstOfBest returns the index of the first of the highest ratings.
//
//go:noinline // Where it sees that the result is used as an index, the compiler makes a branch of the maximum.
func FirstOfBest(ratings []int32) int {
	// A key is a rating above the complement of its index.
	best := int64(math.MinInt64)
	for i, rating := range ratings {
		best = max(best, int64(rating)<<32|int64(^uint32(i)))
	}
	return int(^uint32(best))
}
