package kernel

import (
	"math/bits"

	"stackwright/board"
)

// At a search's last piece only ratings matter, and the boards that it lands on are never seen again. So those are
// not made into games. A routine plays a kept move in each lane, and the sieve goes on from there with the next piece.
// A board leaves its lane only if that piece can clear a row on it, since the rater must then be given it.

// lookahead is the memory of RateAhead.
type lookahead struct {
	queues  [queueCount]aheadQueue
	ratings []int32 // the result

	chosen [engineCount][]uint32 // the entries that PlayAhead is to play

	// These are the boards on which the next piece can clear a row, how each came about, and those moves.
	boards   [aheadRoom]Game
	origins  [aheadRoom]origin
	clearing [aheadRoom]clearing
	count    int
}

// aheadRoom is how many such boards can wait for the rater.
const aheadRoom = 128

// aheadQueue is the moves that one engine is to play, and to follow with one piece.
type aheadQueue struct {
	entries []uint32
	indexes []uint32 // among all the moves
}

// origin is the move that led to a board: its index, and the part of its rating that its move features give.
type origin struct {
	index      uint32
	moveRating int32
}

// CanRateAhead reports whether RateAhead serves for these players and rules.
func (k *Kernel) CanRateAhead() bool {
	sifts := k.sieveFormulas[lowEngine].usable && k.sieveFormulas[tallEngine].usable
	return sifts && k.reach.list == nil && !k.tracksStreaks() && !k.hasMoveFormula
}

// RateAhead rates each of some legal moves together with the best move that can follow it. That is a move of the
// piece at that place in its game's preview, or of the held one. A rating is that of the second move, plus what the
// move features of the first give, or Illegal if none can follow. The result holds until the next call.
//
// The moves must have the ratings that Rate gave them.
func (k *Kernel) RateAhead(games []Game, moves []Candidate, place int) []int32 {
	a := &k.ahead
	a.sort(games, moves, place, k.hold)
	for class, e := range k.engines {
		byChange := k.ratesByChange(e)
		for p := range board.Piece(board.Pieces) {
			queue := &a.queues[class*pieceRoom+int(p)]
			k.Weighed += int64(len(queue.entries) * len(pieceMoves[p]))
			for first := 0; first < len(queue.entries); first += e.lanes {
				end := min(first+e.lanes, len(queue.entries))
				group := aheadQueue{entries: queue.entries[first:end], indexes: queue.indexes[first:end]}
				k.prepareAfter(class, games, group.entries, byChange)
				k.siftTurns(e, e.turns[p], ratingBit)
				if byChange {
					a.raiseByChange(group.indexes, moves, e.sifted(siftedRating))
				} else {
					a.raiseToQuiet(group.indexes, k.outRow(outRating), e.sifted(siftedRating))
				}
				k.keepClearing(e, p, games, group)
				if a.count > aheadRoom-e.lanes {
					k.settleAhead(e)
				}
			}
		}
		k.settleAhead(e) // a list is for one engine
	}
	return a.ratings
}

// ratesByChange reports whether the sieve need only rate what the second move changes. The first move's rating has
// the board that it leaves, so that board need not be measured again. That serves for the core and the wells, where
// a move only adds to each total. A change may be negative, which only lanes of 16 bits are packed to allow for.
func (k *Kernel) ratesByChange(e *engine) bool {
	onlyTotals := k.shortcuts>>furtherBit&1 == 0 && len(k.formulas) == 0
	return onlyTotals && !k.before && e.bits == 16
}

// sort puts each move in the queue of each piece that can follow it.
func (a *lookahead) sort(games []Game, moves []Candidate, place int, hold bool) {
	a.ratings = resize(a.ratings, len(moves))
	for i := range a.ratings {
		a.ratings[i] = Illegal
	}
	for i := range a.queues {
		q := &a.queues[i]
		q.entries = resize(q.entries, len(moves))[:0]
		q.indexes = resize(q.indexes, len(moves))[:0]
	}
	for first := 0; first < len(moves); {
		g := &games[moves[first].Game()]
		tallest := g.Stack + pieceCells // that a move can make the stack
		next := g.Next[place]
		if hold && g.Held != next {
			a.queues[queueFor(tallest, g.Held)].addRun(moves, first)
		}
		first += a.queues[queueFor(tallest, next)].addRun(moves, first)
	}
}

// addRun adds the moves from that index on, for as long as they are of the same game. It returns how many those are.
func (q *aheadQueue) addRun(moves []Candidate, first int) int {
	run := moves[first:]
	before := len(q.entries)
	entries := q.entries[before:][:len(run)]
	indexes := q.indexes[before:][:len(run)]
	game := run[0].Game()
	n := 0
	for ; n < len(run) && run[n].Game() == game; n++ {
		entries[n] = run[n].entry()
		indexes[n] = uint32(first + n)
	}
	q.entries = q.entries[:before+n]
	q.indexes = q.indexes[:before+n]
	return n
}

// prepareAfter plays a move in each lane, and prepares the sieve for the boards that follow.
// Those boards, and the ratings of the move features, are also the first of the rater's results.
func (k *Kernel) prepareAfter(class int, games []Game, group []uint32, byChange bool) {
	e := k.engines[class]
	k.gather(e, games, &k.filled(e, group)[0])
	e.play(&e.frame[0], &k.out[0], k.moveBlocks)
	blocks := k.blocks | k.shortcuts
	if !byChange {
		blocks |= 1 << totalsBit
	}
	e.prepare(&e.frame[0], blocks)
	if len(k.formulas) > 0 {
		k.sieveFormulas[class].begin(k, games, group)
	}
}

// raiseToQuiet notes the rating of the best quiet move that follows each of a group's moves.
//
//go:noinline // so that its loop has the registers to itself
func (a *lookahead) raiseToQuiet(indexes, moveRatings, quietRatings []uint32) {
	// With the group's length, these need no bounds checks in the loop.
	moveRatings = moveRatings[:len(indexes)]
	quietRatings = quietRatings[:len(indexes)]
	ratings := a.ratings
	for lane, index := range indexes {
		raise(&ratings[index], int32(moveRatings[lane]), int32(quietRatings[lane]))
	}
}

// raiseByChange is raiseToQuiet, where the sieve has rated only what those moves change.
//
//go:noinline // likewise
func (a *lookahead) raiseByChange(indexes []uint32, moves []Candidate, changes []uint32) {
	changes = changes[:len(indexes)]
	ratings := a.ratings[:len(moves)] // with the same length, one bounds check serves for both
	for lane, index := range indexes {
		raise(&ratings[index], moves[index].Rating(), int32(changes[lane]))
	}
}

// raise raises the best rating of two moves, unless the second is illegal.
func raise(best *int32, first, second int32) {
	if second != Illegal {
		*best = max(*best, first+second)
	}
}

// keepClearing keeps the boards after a group's moves on which the piece can clear a row.
func (k *Kernel) keepClearing(e *engine, p board.Piece, games []Game, group aheadQueue) {
	a := &k.ahead
	for _, found := range k.findClears(e, laneNumbers[:len(group.entries)]) {
		lane := found.game
		i := uint(a.count) % aheadRoom
		a.count++
		results := k.resultsAt(uint(lane))
		a.clearing[i] = clearing{moves: found.moves, game: entryOf(int(i), p)}
		a.origins[i] = origin{index: group.indexes[lane], moveRating: int32(results[outRating*outStride])}
		parent := &games[group.entries[lane]>>entryMoveBits]
		// Beside the board, the rater reads only these.
		a.boards[i].Supply = parent.Supply
		a.boards[i].vector = parent.vector
		copyHalf(&a.boards[i], results, 0)
		copyHalf(&a.boards[i], results, halfBoard)
	}
}

// laneNumbers has each lane's own number.
var laneNumbers = func() (numbers [mostLanes]uint32) {
	for lane := range numbers {
		numbers[lane] = uint32(lane)
	}
	return numbers
}()

// settleAhead rates the moves that clear, on all the boards that wait.
func (k *Kernel) settleAhead(e *engine) {
	a := &k.ahead
	waiting := a.clearing[:a.count]
	for len(waiting) > 0 {
		for len(waiting) > 0 && k.listed+len(waiting) <= outStride-mostLanes {
			waiting = k.listFirstOfEach(waiting)
		}
		entries, ratings := k.rateList(e, a.boards[:a.count], raterMode{})
		for i, entry := range entries {
			first := a.origins[entry>>entryMoveBits%aheadRoom]
			raise(&a.ratings[first.index], first.moveRating, int32(ratings[i]))
		}
		k.listed = 0
	}
	a.count = 0
}

// listFirstOfEach lists one move of each game, and returns the games that have more. It is quicker than listClears,
// since no step waits for the one before, but a game's entries do not end up adjacent.
func (k *Kernel) listFirstOfEach(games []clearing) []clearing {
	entries := k.entries[k.listed:][:len(games)]
	k.listed += len(games)
	more := uint64(0)
	for i, g := range games {
		entries[i] = g.game | uint32(bits.TrailingZeros64(g.moves|1<<63))
		g.moves &= g.moves - 1
		games[more] = g
		more += -g.moves >> 63 // as in findClears
	}
	return games[:more]
}
