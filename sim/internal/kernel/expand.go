package kernel

import "stackwright/board"

// longEnough is the length at which the list goes to the rater. The moves of one more group of games must still fit.
const longEnough = 160

// pieceRoom is the number of pieces, rounded up to a power of two, so that piece%pieceRoom spares a bounds check.
const pieceRoom = 8

// lowStacks gives the tallest stack on which each piece stays within 16 bits.
var lowStacks = [pieceRoom]int32{
	board.I: 12, board.J: 13, board.L: 13, board.O: 14, board.S: 13, board.T: 13, board.Z: 13,
}

// engineOf returns the index of the engine for a game's board and piece.
// A stack that is not low makes the difference negative, and its sign bit is then tallEngine.
func engineOf(g *Game) uint32 { return uint32(lowStacks[g.Piece&(pieceRoom-1)]-int32(g.Stack)) >> 31 }

// sortGames puts each game in the queue for its engine and its piece, as an entry without a placement.
// Each queue has room for all the games. The result has how many each holds.
func (k *Kernel) sortGames(games []Game) (lengths [engineCount * pieceRoom]int32) {
	k.queues = resize(k.queues, len(lengths)*len(games))
	queues := k.queues
	for i := range games {
		g := &games[i]
		q := engineOf(g)*pieceRoom | uint32(g.Piece&(pieceRoom-1))
		queues[int(q)*len(games)+int(lengths[q])] = entryOf(i, g.Piece)
		lengths[q]++
	}
	return lengths
}

// stages are what one way of choosing does with the moves. A group is some games of one queue, at most one a lane.
type stages struct {
	// sift deals with a group that the sieve has prepared. It may list moves.
	sift func(e *engine, p board.Piece, group []uint32)
	// list lists the moves of a group that does not go through the sieve.
	list func(p board.Piece, group []uint32)
	// settle deals with the list. A game's entries are adjacent, and never split between two lists.
	settle func(e *engine, games []Game)
}

// expand takes all the games through the stages.
func (k *Kernel) expand(games []Game, s stages) {
	// A run of the sieve costs the same however few lanes are in use. It pays if one in this many is.
	const sparsest = 4

	lengths := k.sortGames(games)
	for class, e := range k.engines {
		siftable := k.sieveFormulas[class].usable
		for p := range board.Piece(board.Pieces) {
			q := class*pieceRoom + int(p)
			if lengths[q] == 0 { // as most are, in a single game
				continue
			}
			k.Weighed += int64(lengths[q]) * int64(len(pieceMoves[p]))
			queue := k.queues[q*len(games):][:lengths[q]]
			for len(queue) > 0 {
				n := min(len(queue), e.lanes)
				if siftable && sparsest*n >= e.lanes {
					k.prepare(e, games, queue[:n])
					s.sift(e, p, queue[:n])
				} else {
					s.list(p, queue[:n])
				}
				queue = queue[n:]
				if k.listed >= longEnough {
					s.settle(e, games)
					k.listed = 0
				}
			}
		}
		if k.listed+len(k.quiet) > 0 { // a list is for one engine
			s.settle(e, games)
			k.listed = 0
		}
	}
}

// listAll lists every move of a group.
func (k *Kernel) listAll(p board.Piece, group []uint32) {
	for _, game := range group {
		list := k.entries[k.listed:][:len(pieceMoves[p])]
		for i, placement := range pieceMoves[p] {
			list[i] = game | placement
		}
		k.listed += len(list)
	}
}

// listAllToPlay is listAll for playBest, which needs a quiet move of every game.
func (k *Kernel) listAllToPlay(p board.Piece, group []uint32) {
	k.listAll(p, group)
	k.noQuietMove(group)
}

// noQuietMove gives each game an illegal quiet move, which any legal listed move beats.
func (k *Kernel) noQuietMove(group []uint32) {
	for _, game := range group {
		k.quiet = append(k.quiet, quietMove{game: game, rating: Illegal})
	}
}
