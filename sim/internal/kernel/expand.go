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
func engineOf(g *Game) uint32 { return engineFor(int32(g.Stack), g.Piece) }

// engineFor returns that for a piece on a stack of that height.
// A stack that is not low makes the difference negative, and its sign bit is then tallEngine.
func engineFor(stack int32, p board.Piece) uint32 {
	return uint32(lowStacks[p&(pieceRoom-1)]-stack) >> 31
}

// queueCount is the number of queues: one for each engine and piece.
const queueCount = engineCount * pieceRoom

// queueFor returns the queue of a piece on a stack of that height.
func queueFor(stack uint8, p board.Piece) uint32 {
	return uint32(queueTable[stack*pieceRoom+uint8(p)]) % queueCount // which spares a bounds check
}

// queueTable holds those. No stack is as high as 32, so an index fits in a byte.
var queueTable = func() (table [256]uint8) {
	for i := range table {
		p := board.Piece(i % pieceRoom)
		table[i] = uint8(engineFor(int32(i/pieceRoom), p))*pieceRoom + uint8(p)
	}
	return table
}()

// queueRoom returns how far apart the queues begin. Each has room for all the games, and for some more: queues that
// were a multiple of 4,096 bytes apart would compete for the same few places in the cache.
func queueRoom(games []Game) int {
	const spare = 112
	return len(games) + spare
}

// sortGames puts each game in the queue for its engine and its piece, as an entry without a placement.
func (k *Kernel) sortGames(games []Game) {
	k.queues = resize(k.queues, queueCount*queueRoom(games))
	queues := k.queues
	ends := &k.queueEnds
	for q := range ends {
		ends[q] = uint32(q * queueRoom(games))
	}
	for i := range games {
		piece := games[i].Piece
		q := queueFor(games[i].Stack, piece)
		end := ends[q]
		ends[q] = end + 1
		queues[end] = entryOf(i, piece)
	}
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
	k.sortGames(games)
	for class, e := range k.engines {
		siftable := k.sieveFormulas[class].usable
		limit := k.listLimit(e)
		for p := range board.Piece(board.Pieces) {
			q := class*pieceRoom + int(p)
			queue := k.queues[q*queueRoom(games) : k.queueEnds[q]]
			k.Weighed += int64(len(queue) * len(pieceMoves[p]))
			for len(queue) > 0 {
				n := min(len(queue), e.lanes)
				if siftable && e.paysToSift(n) {
					k.prepare(class, games, queue[:n])
					s.sift(e, p, queue[:n])
				} else {
					s.list(p, queue[:n])
				}
				queue = queue[n:]
				if k.listed >= limit {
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

// paysToSift reports whether a group of that many games is quicker through the sieve, whose run costs the same
// however few lanes are in use.
func (e *engine) paysToSift(games int) bool {
	const sparsest = 8 // one lane in this many must be
	return sparsest*games >= e.lanes
}

// listLimit returns the length at which expand settles the list. A longer one leaves fewer of the rater's lanes idle,
// but a formula's rows would not stay in the cache.
func (k *Kernel) listLimit(e *engine) int {
	const longest, mostPlacements = 400, 34
	if len(k.formulas) > 0 {
		return longEnough
	}
	return min(longest, outStride-e.lanes*(mostPlacements+1)) // room for one more group, and for closeList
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
	const illegal = 1 << 31 // Illegal, as a word
	q := k.addQuietGroup(group)
	for lane := range group {
		q.sifted[lane] = illegal // the ratings are the first row
	}
}
