package kernel

import (
	"math"

	"stackwright/board"
)

// Candidate is a move of a game, with its rating. The greater is the better; ties go to the first game, then the
// lowest turn, the lowest column and the lowest row. For that, its high half is the rating, and its low half holds the
// complements of the entry and the row.
type Candidate int64

// noCandidate is less than any move. Its rating is Illegal.
const noCandidate = Candidate(math.MinInt64)

// newCandidate returns a straight drop. The complement of its row, dropped, is 0.
func newCandidate(rating, entry uint32) Candidate {
	return Candidate(rating)<<32 | Candidate(^entry<<rowBits)
}

// placedCandidate returns a piece that rests in that row, with no rating yet.
func placedCandidate(entry uint32, row int) Candidate {
	return Candidate(^(entry<<rowBits | uint32(row)))
}

// rated returns the same move with another rating.
func (c Candidate) rated(rating uint32) Candidate {
	return Candidate(rating)<<32 | Candidate(uint32(c))
}

func (c Candidate) entry() uint32 { return ^uint32(c) >> rowBits }

// row returns the row of the piece's lowest cell, or dropped.
func (c Candidate) row() uint32 { return ^uint32(c) % (1 << rowBits) }

// Rating returns the move's rating, or Illegal.
func (c Candidate) Rating() int32 { return int32(c >> 32) }

// Game returns the index of the move's game.
func (c Candidate) Game() int { return int(c.entry() >> entryMoveBits) }

// Placement returns the move.
func (c Candidate) Placement() board.Placement { return placementOf(c.entry()) }

// Rest returns the move's piece, and where it rests on the board of its game. It does not tell a spin.
func (c Candidate) Rest(b *board.Board) (board.Piece, board.Landing) {
	piece := board.Piece(c.entry() & moveMask >> placementBits)
	at := board.Landing{Placement: c.Placement(), Row: int(c.row())}
	if at.Row == dropped {
		var drop board.Move
		b.Drop(piece, at.Placement, &drop)
		at.Row = drop.Row
	}
	return piece, at
}

// StrikeOut makes the move illegal.
func (c *Candidate) StrikeOut() { *c = noCandidate }

// Candidates are all the moves of some games, legal or not.
type Candidates struct {
	all    []Candidate
	starts []int // of each game's, and then the end
	// sorted, if it is not 0, says that each game has just so many of its best moves, best first.
	sorted int
}

// layOutSorted makes room for the best few moves of each of that many games.
func (c *Candidates) layOutSorted(games, few int) {
	c.starts = resize(c.starts, games+1)
	for i := range c.starts {
		c.starts[i] = i * few
	}
	c.sorted = few
	c.makeRoom()
}

// appendBest appends up to keep of the legal moves of the games from first to before end, best first.
func (c *Candidates) appendBest(kept []Candidate, first, end, keep int) []Candidate {
	if c.sorted == keep && end == first+1 {
		return append(kept, withoutIllegal(c.Of(first, end))...)
	}
	return Select(kept, c.Of(first, end), keep)
}

// layOut makes room for all the moves of each game's piece.
func (c *Candidates) layOut(games []Game) {
	c.begin()
	for i := range games {
		c.addGame(len(pieceMoves[games[i].Piece]))
	}
	c.makeRoom()
}

// begin starts a layout, which goes on with addGame for each game, and ends with makeRoom.
func (c *Candidates) begin() {
	c.starts = append(c.starts[:0], 0)
	c.sorted = 0
}

func (c *Candidates) addGame(moves int) { c.starts = append(c.starts, c.count()+moves) }
func (c *Candidates) makeRoom()         { c.all = resize(c.all, c.count()) }

func (c *Candidates) count() int { return c.starts[len(c.starts)-1] }

// Of returns the moves of the games from first to before end.
func (c *Candidates) Of(first, end int) []Candidate { return c.all[c.starts[first]:c.starts[end]] }

// Raise adds to the rating of each legal candidate.
func Raise(candidates []Candidate, by int32) {
	for i, c := range candidates {
		if c.Rating() != Illegal {
			candidates[i] = c + Candidate(by)<<32
		}
	}
}
