package kernel

import (
	"math"
	"slices"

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

// Candidates are all the moves of some games, legal or not.
type Candidates struct {
	all    []Candidate
	starts []int // of each game's, and then the end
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
func (c *Candidates) begin()            { c.starts = append(c.starts[:0], 0) }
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

// Select appends up to keep of the legal candidates, best first.
func Select(kept, candidates []Candidate, keep int) []Candidate {
	start := len(kept)
	switch {
	case keep <= 4:
		best := bestFour(candidates)
		kept = append(kept, best[:keep]...)
	case keep <= 8:
		best := bestEight(candidates)
		kept = append(kept, best[:keep]...)
	default:
		kept = append(kept, candidates...)
		slices.Sort(kept[start:])
		slices.Reverse(kept[start:])
		kept = kept[:start+min(keep, len(candidates))]
	}
	for len(kept) > start && kept[len(kept)-1].Rating() == Illegal { // those sort last
		kept = kept[:len(kept)-1]
	}
	return kept
}

// bestEight inserts each candidate into a sorted list of eight variables, from a, the best, to h.
// That takes more steps than a search would, but all in registers, and with no branch to mispredict.
func bestEight(candidates []Candidate) [8]Candidate {
	a := noCandidate
	b := noCandidate
	c := noCandidate
	d := noCandidate
	e := noCandidate
	f := noCandidate
	g := noCandidate
	h := noCandidate
	for _, x := range candidates {
		// Each place takes x or the one above it, whichever is less, if that beats what it holds.
		// The worst goes first, so that each sees the one above as it was.
		h = max(h, min(g, x))
		g = max(g, min(f, x))
		f = max(f, min(e, x))
		e = max(e, min(d, x))
		d = max(d, min(c, x))
		c = max(c, min(b, x))
		b = max(b, min(a, x))
		a = max(a, x)
	}
	return [8]Candidate{a, b, c, d, e, f, g, h}
}

// bestFour is bestEight in half the steps.
func bestFour(candidates []Candidate) [4]Candidate {
	a := noCandidate
	b := noCandidate
	c := noCandidate
	d := noCandidate
	for _, x := range candidates {
		d = max(d, min(c, x))
		c = max(c, min(b, x))
		b = max(b, min(a, x))
		a = max(a, x)
	}
	return [4]Candidate{a, b, c, d}
}

// bestOne returns the best candidate, which is illegal if they all are.
func bestOne(candidates []Candidate) Candidate {
	best := noCandidate
	for _, x := range candidates {
		best = max(best, x)
	}
	return best
}
