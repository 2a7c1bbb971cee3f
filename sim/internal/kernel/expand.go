package kernel

import (
	"math/bits"
	"slices"

	"stackwright/board"
)

// scoreAt entries are enough to be worth scoring; one more group of games must still fit.
const scoreAt = 160

// lowStacks gives the tallest stack on which each piece stays within 16 bits.
var lowStacks = [8]int32{board.I: 12, board.J: 13, board.L: 13, board.O: 14, board.S: 13, board.T: 13, board.Z: 13}

// engineOf returns the index of the engine for a game's board and piece. A stack that
// is not low makes the difference negative, and so sets its top bit.
func engineOf(g *Game) uint32 { return uint32(lowStacks[g.Piece&7]-int32(g.Stack)) >> 31 }

// enqueue sorts a game by its engine and its piece. It waits as an entry without a placement.
func (k *Kernel) enqueue(index int, g *Game) {
	queue := &k.queues[engineOf(g)][g.Piece&7] // the mask spares a bounds check
	*queue = append(*queue, uint32(index)<<entryMoveBits|uint32(g.Piece)<<6)
}

// expand empties the queues. It has sift list the moves of each group of games
// that is worth the sieve, and settle deal with the list whenever that is long
// enough. A game's entries are adjacent, and never split between two lists.
func (k *Kernel) expand(games []Game, sift func(*engine, board.Piece, []uint32), settle func(*engine, []Game)) {
	for class, e := range k.engines {
		for p := range board.Piece(board.Pieces) {
			for queue := k.queues[class][p]; len(queue) > 0; {
				n := min(len(queue), e.lanes)
				// A sieve's run costs the same however few lanes are in use.
				if k.siftable() && k.sieveFormulas[class].usable && 4*n >= e.lanes {
					k.prepare(e, games, queue[:n])
					sift(e, p, queue[:n])
				} else {
					k.listAll(p, queue[:n])
				}
				if queue = queue[n:]; k.listed >= scoreAt {
					settle(e, games)
					k.listed = 0
				}
			}
			k.queues[class][p] = k.queues[class][p][:0]
		}
		if k.listed+len(k.quiet) > 0 {
			settle(e, games)
			k.listed = 0
		}
	}
}

func (k *Kernel) listAll(p board.Piece, group []uint32) {
	for _, game := range group {
		list := k.entries[k.listed:][:len(pieceMoves[p])]
		for i, move := range pieceMoves[p] {
			list[i] = game | move
		}
		k.listed += len(list)
	}
}

// prepare loads a group of games into the sieve's lanes.
func (k *Kernel) prepare(e *engine, games []Game, group []uint32) {
	lanes := group
	if len(group) < e.lanes { // spare lanes repeat the first game
		lanes = k.entries[k.listed:][:e.lanes]
		for i := copy(lanes, group); i < len(lanes); i++ {
			lanes[i] = group[0]
		}
	}
	k.gather(e, games, &lanes[0])
	e.prepare(&e.frame[0], k.blocks)
	if len(k.formulas) > 0 {
		k.sieveFormulas[engineOf(&games[group[0]>>entryMoveBits])].begin(k, games, group)
	}
}

// siftTurn tries one turn of the piece in every column.
func (k *Kernel) siftTurn(e *engine, t turn) {
	if t.sift(&e.frame[0], k.blocks); len(k.formulas) > 0 {
		k.sifting.addScores(t)
	}
}

// siftBest notes each game's best move that clears no row, and lists those that clear.
func (k *Kernel) siftBest(e *engine, p board.Piece, group []uint32) {
	for _, t := range e.turns[p] {
		k.siftTurn(e, t)
	}
	if len(k.formulas) > 0 { // of its best, only the number is known, so it goes to the scorer too
		for i, move := range k.sifting.best[e.lanes:][:len(group)] {
			k.entries[k.listed] = group[i] | move
			k.listed++
			k.listClears(e, p, group[:i+1], i)
		}
		return
	}
	first := len(k.quiet)
	k.quiet = slices.Grow(k.quiet, len(group))[:first+len(group)]
	quiet, scores, landings := k.quiet[first:][:len(group)], e.sifted(siftedScore)[:len(group)], e.sifted(siftedLanding)[:len(group)]
	for i, game := range group {
		quiet[i] = quietMove{game, int32(scores[i]), landings[i]}
	}
	k.listClears(e, p, group, 0)
}

// siftAll rates each game's moves that clear no row, and lists those that clear.
func (k *Kernel) siftAll(e *engine, p board.Piece, group []uint32) {
	moves, first := pieceMoves[p], 0
	for _, t := range e.turns[p] {
		k.siftTurn(e, t)
		for i, game := range group {
			list, sums := k.candidates.all[k.candidates.starts[game>>entryMoveBits]+first:][:t.columns], e.sums(i)
			for x := range list {
				list[x] = newCandidate(sums[x*e.words], game|moves[first]+uint32(x))
			}
		}
		first += t.columns
	}
	k.listClears(e, p, group, 0)
}

// siftScores notes the score of each game's best move that clears no row, and lists those that clear.
func (k *Kernel) siftScores(e *engine, p board.Piece, group []uint32) {
	for _, t := range e.turns[p] {
		k.siftTurn(e, t)
	}
	for i, score := range e.sifted(siftedScore)[:len(group)] {
		k.scores[group[i]>>entryMoveBits] = int32(score)
	}
	k.listClears(e, p, group, 0)
}

// listClears lists the moves that clear a row, for a group's games from that lane on.
//
// Which games have any, and how many, is hard to predict, so no branch asks. Every game is written down, but
// only one with a clear is kept. Then one loop takes a move at a time, and steps to the next game by arithmetic.
func (k *Kernel) listClears(e *engine, p board.Piece, group []uint32, from int) {
	low, high := e.sifted(siftedClearsLow)[:len(group)], e.sifted(siftedClearsHigh)[:len(group)]
	kept, stale, list := uint64(0), e.staleClears(p), &k.clearing
	for i := from; i < len(group); i++ {
		clears := (uint64(high[i])<<32 | uint64(low[i])) >> (stale & 63)
		list[kept%mostLanes] = clearing{clears, group[i]}
		kept += -clears >> 63 // no move is the 64th, so only 0 is not negative once negated
	}
	n, clears := k.listed, list[0].moves
	for at := uint64(0); at < kept; n++ {
		k.entries[uint(n)%listRoom] = list[at%mostLanes].game | uint32(bits.TrailingZeros64(clears|1<<63)) // bit 63 spares the test for zero
		rest := clears & (clears - 1)
		done := (rest - 1) >> 63
		clears, at = rest|list[(at+1)%mostLanes].moves&-done, at+done
	}
	k.listed = n
}

// mostLanes is those of the widest kernel.
const mostLanes = 32

// clearing is a game's entry without a placement, and a bit for each of its moves that clears a row.
type clearing struct {
	moves uint64
	game  uint32
}
