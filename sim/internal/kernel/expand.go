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

// sortGames queues each game by its engine and its piece. It waits as an entry without a placement.
// Each queue has room for all the games, and the result has how many it holds.
func (k *Kernel) sortGames(games []Game) (lengths [2 * 8]int32) {
	k.queues = resize(k.queues, len(lengths)*len(games))
	queues := k.queues
	for i := range games {
		g := &games[i]
		q := engineOf(g)<<3 | uint32(g.Piece&7) // the mask spares a bounds check
		queues[int(q)*len(games)+int(lengths[q])] = uint32(i)<<entryMoveBits | uint32(g.Piece)<<6
		lengths[q]++
	}
	return lengths
}

// stages are what one way of choosing does with the moves.
type stages struct {
	// sift deals with a group of games that the sieve has prepared, and list with one that is not worth the sieve. Both may list moves.
	sift func(*engine, board.Piece, []uint32)
	list func(board.Piece, []uint32)
	// settle deals with the list, whenever that is long enough. A game's entries are adjacent, and never split between two lists.
	settle func(*engine, []Game)
}

// expand takes all the games through the stages.
func (k *Kernel) expand(games []Game, s stages) {
	lengths := k.sortGames(games)
	for class, e := range k.engines {
		siftable := k.siftable() && k.sieveFormulas[class].usable
		for p := range board.Piece(board.Pieces) {
			q := class*8 + int(p)
			if lengths[q] == 0 { // as most are, in a single game
				continue
			}
			for queue := k.queues[q*len(games):][:lengths[q]]; len(queue) > 0; {
				n := min(len(queue), e.lanes)
				// A sieve's run costs the same however few lanes are in use.
				if siftable && 4*n >= e.lanes {
					k.prepare(e, games, queue[:n])
					s.sift(e, p, queue[:n])
				} else {
					s.list(p, queue[:n])
				}
				if queue = queue[n:]; k.listed >= scoreAt {
					s.settle(e, games)
					k.listed = 0
				}
			}
		}
		if k.listed+len(k.quiet) > 0 {
			s.settle(e, games)
			k.listed = 0
		}
	}
}

// listAllAsRivals is listAll, for games that then have no quiet move to beat.
func (k *Kernel) listAllAsRivals(p board.Piece, group []uint32) {
	k.listAll(p, group)
	k.noQuietMove(group)
}

func (k *Kernel) noQuietMove(group []uint32) {
	for _, game := range group {
		k.quiet = append(k.quiet, quietMove{game: game, score: Illegal})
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
			k.listClears(e, group[:i+1], i)
		}
		k.noQuietMove(group)
		return
	}
	first := len(k.quiet)
	k.quiet = slices.Grow(k.quiet, len(group))[:first+len(group)]
	quiet, scores, landings := k.quiet[first:][:len(group)], e.sifted(siftedScore)[:len(group)], e.sifted(siftedLanding)[:len(group)]
	for i, game := range group {
		quiet[i] = quietMove{game, int32(scores[i]), landings[i]}
	}
	k.listClears(e, group, 0)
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
	k.listClears(e, group, 0)
}

// siftScores notes the score of each game's best move that clears no row, and lists those that clear.
func (k *Kernel) siftScores(e *engine, p board.Piece, group []uint32) {
	for _, t := range e.turns[p] {
		k.siftTurn(e, t)
	}
	for i, score := range e.sifted(siftedScore)[:len(group)] {
		k.scores[group[i]>>entryMoveBits] = int32(score)
	}
	k.listClears(e, group, 0)
}

// listClears lists the moves that clear a row, for a group's games from that lane on.
//
// Which games have any, and how many, is hard to predict, so no branch asks. Every game is written down, but
// only one with a clear is kept. Then one loop takes a move at a time, and steps to the next game by arithmetic.
func (k *Kernel) listClears(e *engine, group []uint32, from int) {
	low, high := e.sifted(siftedClearsLow)[:len(group)], e.sifted(siftedClearsHigh)[:len(group)]
	kept, list := uint64(0), &k.clearing
	for i := from; i < len(group); i++ {
		clears := uint64(high[i])<<32 | uint64(low[i])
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
