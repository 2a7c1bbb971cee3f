package kernel

import "math/bits"

// This file is the way to rate moves without the sieve, when the features have no delta form or depend on events.
// The moves that can be reached go straight on the list, a game after another, and the rater plays them all.

// Sifts reports whether moves go through the sieve, which is at its fastest only with many games at once.
func (k *Kernel) Sifts() bool { return k.siftable() && !k.seesFacts }

// rateListed is Rate without the sieve. A game's candidates are the drops that it can reach, and then its tucks.
func (k *Kernel) rateListed(games []Game) *Candidates {
	k.listReachable(games)
	k.candidates.begin()
	for i, drops := range k.reach.drops {
		k.candidates.addGame(bits.OnesCount64(drops) + len(k.reach.tucksOf(i)))
	}
	k.candidates.makeRoom()
	k.Weighed += int64(k.candidates.count())

	for class, e := range k.engines {
		k.listedGames = k.listedGames[:0]
		for i := range games {
			if engineOf(&games[i]) != uint32(class) {
				continue
			}
			k.listMovesOf(games, i)
			k.listedGames = append(k.listedGames, i)
			if k.listed >= longList {
				k.settleListed(e, games)
			}
		}
		if k.listed > 0 {
			k.settleListed(e, games)
		}
	}
	return &k.candidates
}

// longList is the length at which this list goes to the rater. It is longer than longEnough, so that fewer lanes idle.
// The moves of one more game must still fit, and a piece cannot rest in more than 34 placements of 24 rows.
const longList = 400

// listMovesOf lists the moves of one game, with their rows.
func (k *Kernel) listMovesOf(games []Game, game int) {
	entries := &k.entries
	rows := k.outRow(outPlacedRow)
	entry := entryOf(game, games[game].Piece)
	listed := k.listed
	for drops := k.reach.drops[game]; drops != 0; drops &= drops - 1 { // which clears the lowest bit
		rows[listed] = dropped
		entries[listed] = entry | uint32(bits.TrailingZeros64(drops))
		listed++
	}
	for _, tuck := range k.reach.tucksOf(game) {
		rows[listed] = tuck.row()
		entries[listed] = tuck.entry()
		listed++
	}
	k.listed = listed
}

// settleListed rates the listed moves, makes them their games' candidates, and empties the list.
func (k *Kernel) settleListed(e *engine, games []Game) {
	k.rateList(e, games, raterMode{placed: true})
	first := 0
	for _, game := range k.listedGames {
		candidates := k.candidates.Of(game, game+1)
		if k.seesFacts {
			k.addEventRatings(games, game, first, len(candidates))
		}
		// With the same length, these need no bounds checks in the loop.
		entries := k.entries[first:][:len(candidates)]
		rows := k.outRow(outPlacedRow)[first:][:len(candidates)]
		ratings := k.outRow(outRating)[first:][:len(candidates)]
		for i := range candidates {
			candidates[i] = placedCandidate(entries[i], int(rows[i])).rated(ratings[i])
		}
		first += len(candidates)
	}
	k.listedGames = k.listedGames[:0]
	k.listed = 0
}

// addEventRatings adds the event features to the ratings of a game's moves, of which the list has count from first on.
func (k *Kernel) addEventRatings(games []Game, game, first, count int) {
	g := &games[game]
	quiet := k.rateEvent(g.vector, k.quietEvent(g)).total
	ratings := k.outRow(outRating)[first:][:count]
	facts := k.outRow(outFacts)[first:][:count]
	drops := count - len(k.reach.tucksOf(game))
	for i := 0; i < count; i++ {
		if i < drops {
			i += addWhileQuiet(ratings[i:drops], facts[i:], quiet)
		}
		if i < count && int32(ratings[i]) != Illegal {
			ratings[i] += uint32(k.rateEvent(g.vector, k.listedEvent(games, first+i)).total)
		}
	}
}

// addWhileQuiet adds to the ratings of drops, up to the first that clears a row or is illegal, and returns how many
// it has added to. No drop is a spin. With no call in it, this loop keeps all its variables in registers.
func addWhileQuiet(ratings, facts []uint32, quiet int32) int {
	facts = facts[:len(ratings)]
	for i, rating := range ratings {
		if facts[i]%(1<<factsStack) != 0 || int32(rating) == Illegal {
			return i
		}
		ratings[i] = rating + uint32(quiet)
	}
	return len(ratings)
}
