package kernel

import "stackwright/board"

// A search keeps only a few of a game's moves. If those are at most mostTop, a routine picks them as the sieve goes,
// in all its lanes at once. The moves that clear a row are inserted afterwards, once the rater has rated them.

// RateBest is Rate, but it may leave out all except the best keep moves of each game.
func (k *Kernel) RateBest(games []Game, keep int) *Candidates {
	// Merging goes on down the moves until it has enough, and a way to move may strike out the best drops.
	if keep > mostTop || !k.Sifts() || k.merges || k.reach.list != nil {
		return k.Rate(games)
	}
	k.candidates.layOutSorted(len(games), keep)
	k.expand(games, stages{sift: k.siftTop, list: k.listAllToInsert, settle: k.insertListed})
	return &k.candidates
}

// siftTop makes candidates of each game's best quiet moves, and lists those that clear.
func (k *Kernel) siftTop(e *engine, p board.Piece, group []uint32) {
	keep := k.candidates.sorted
	keepTop := e.topEight
	if keep <= 4 {
		keepTop = e.topFour
	}
	top := e.frame[e.topAt:][:len(e.emptyTop)]
	copy(top, e.emptyTop)
	for i := range e.turns[p] {
		k.siftTurns(e, e.turns[p][i:i+1], ratingBit)
		keepTop(&e.frame[0], 0)
	}

	var largest uint32
	for _, rating := range top[topLargest*e.lanes:][:len(group)] {
		largest |= rating
	}
	if largest >= topLimit { // which takes weights that are all large, on a board that is nearly lost
		k.listAllToInsert(p, group)
		return
	}
	noteKeys(k.candidates.all, keep, group, top, e.lanes)
	k.listClears(e, group)
}

// noteKeys makes keep candidates for each game of a group, from rows of keys that are so many lanes long.
func noteKeys(all []Candidate, keep int, group, keys []uint32, lanes int) {
	for lane, game := range group {
		candidates := all[int(game>>entryMoveBits)*keep:][:keep]
		// A key has the complement of the placement, as a candidate has. So this has none of those bits.
		move := newCandidate(0, game|placementMask)
		at := lane
		for i := range candidates {
			key := Candidate(int32(keys[at]))
			candidates[i] = key>>placementBits<<32 | move | key&placementMask<<rowBits
			at += lanes
		}
		for i := keep - 1; i >= 0 && candidates[i].Rating() == -topLimit; i-- { // the illegal ones come last
			candidates[i] = noCandidate
		}
	}
}

// emptyTop returns the rows of an engine's best moves before any has been kept.
func emptyTop(lanes int) []uint32 {
	const leastKey = 1 << 31
	top := make([]uint32, topRows*lanes)
	for i := range mostTop * lanes {
		top[i] = leastKey
	}
	return top
}

// listAllToInsert is listAll for insertListed, which needs each game's list of candidates to begin empty.
func (k *Kernel) listAllToInsert(p board.Piece, group []uint32) {
	k.listAll(p, group)
	for _, entry := range group {
		game := int(entry >> entryMoveBits)
		best := k.candidates.Of(game, game+1)
		for i := range best {
			best[i] = noCandidate
		}
	}
}

// insertListed rates the listed moves, and inserts each into its game's sorted candidates, which pushes the worst out.
func (k *Kernel) insertListed(e *engine, games []Game) {
	entries, ratings := k.rateList(e, games, raterMode{})
	keep := k.candidates.sorted
	for i, entry := range entries {
		move := newCandidate(ratings[i], entry)
		best := k.candidates.all[int(entry>>entryMoveBits)*keep:][:keep]
		for rank, other := range best { // each place keeps the better, and passes the other on
			best[rank] = max(move, other)
			move = min(move, other)
		}
	}
}
