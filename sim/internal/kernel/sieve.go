package kernel

import (
	"math/bits"

	"stackwright/board"
)

// filled returns a group with an entry for every lane. Spare lanes repeat the first.
func (k *Kernel) filled(e *engine, group []uint32) []uint32 {
	if len(group) == e.lanes {
		return group
	}
	lanes := k.lanes[:e.lanes]
	for i := copy(lanes, group); i < len(lanes); i++ {
		lanes[i] = group[0]
	}
	return lanes
}

// prepare loads a group of games into an engine's lanes, and computes the features of their boards.
func (k *Kernel) prepare(class int, games []Game, group []uint32) {
	e := k.engines[class]
	e.gather(&e.frame[0], &k.filled(e, group)[0], &games[0].Cols[0], nil, &k.packed[0], k.groups)
	e.prepare(&e.frame[0], k.blocks|k.shortcuts|1<<loadingBit|1<<totalsBit)
	if len(k.formulas) > 0 {
		k.sieveFormulas[class].begin(k, games, group)
	}
}

// siftTurns tries each of some turns of a piece in every column. The purpose is choosingBit or ratingBit.
func (k *Kernel) siftTurns(e *engine, turns []turn, purpose uint64) {
	blocks := k.blocks | k.shortcuts | 1<<purpose
	if len(k.formulas) > 0 {
		for _, t := range turns {
			k.sifting.sift(t, blocks)
		}
		return
	}
	frame := &e.frame[0]
	for i := range turns {
		turns[i].sift(frame, blocks)
	}
}

// siftBest notes each game's best quiet move, and lists those that clear.
func (k *Kernel) siftBest(e *engine, p board.Piece, group []uint32) {
	k.siftTurns(e, e.turns[p], choosingBit)
	q := k.addQuietGroup(group)
	copy(q.sifted[:quietRows*e.lanes], e.sifted(siftedRating))
	k.listClears(e, group)
}

// siftAll makes a candidate of each move, and lists those that clear. The rater will correct their ratings.
func (k *Kernel) siftAll(e *engine, p board.Piece, group []uint32) {
	placements := pieceMoves[p]
	first := 0 // the index of the turn's first placement
	for n, t := range e.turns[p] {
		k.siftTurns(e, e.turns[p][n:n+1], ratingBit)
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
	k.listClears(e, group)
}

// siftRatings notes the rating of each game's best quiet move, and lists those that clear.
func (k *Kernel) siftRatings(e *engine, p board.Piece, group []uint32) {
	k.siftTurns(e, e.turns[p], ratingBit)
	for i, rating := range e.sifted(siftedRating)[:len(group)] {
		k.ratings[group[i]>>entryMoveBits] = int32(rating)
	}
	k.listClears(e, group)
}

// mostLanes is the number of lanes in the widest engine of any kind.
const mostLanes = 32

// clearing is a game with moves that clear a row.
type clearing struct {
	moves uint64 // a bit for the code of each such placement
	game  uint32 // an entry without a placement
}

// findClears returns those of a group's games that have such moves.
// Which games have any, and how many, is hard to predict, so no branch asks.
func (k *Kernel) findClears(e *engine, group []uint32) []clearing {
	low := e.sifted(siftedClearsLow)[:len(group)]
	high := e.sifted(siftedClearsHigh)[:len(group)]

	// Every game is written down, but the next one overwrites it unless it has a clear.
	games := &k.clearing
	kept := uint64(0)
	for i, game := range group {
		clears := uint64(high[i])<<32 | uint64(low[i])
		games[kept%mostLanes] = clearing{moves: clears, game: game}
		kept += -clears >> 63 // no placement has the code 63, so all but 0 are negative once negated
	}
	return games[:kept]
}

// listClears lists the moves that clear a row, for a group's games.
// One loop takes a move at a time, and steps to the next game by arithmetic.
func (k *Kernel) listClears(e *engine, group []uint32) {
	kept := uint64(len(k.findClears(e, group)))
	games := &k.clearing // which holds those; as an array, it needs no bounds checks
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
