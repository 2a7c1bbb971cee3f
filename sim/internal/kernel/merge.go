package kernel

import "math/bits"

// hashFactor is 2^64 over the golden ratio. The high bits of its product with a number depend on all of that number.
const hashFactor = 0x9e3779b97f4a7c15

// merger keeps the moves of one group of games that lead to different positions.
type merger struct {
	kept Outcomes
	// table finds the group's kept positions by their hash. Each is 1 more than an index into kept, or 0 for none.
	// A position whose place is taken has the next one that is free.
	table []int32
}

// keepDistinct is Keep under rules that merge.
func (k *Kernel) keepDistinct(games []Game, groupEnds []int, keep int) (*Outcomes, []int) {
	kept := &k.merger.kept
	kept.Moves = kept.Moves[:0]
	kept.Games = kept.Games[:0]
	kept.MoveRatings = kept.MoveRatings[:0]
	kept.ends = kept.ends[:0]
	start := 0
	for _, end := range groupEnds {
		k.keepDistinctOf(games, k.candidates.Of(start, end), keep)
		kept.ends = append(kept.ends, len(kept.Moves))
		start = end
	}
	return kept, kept.ends
}

// keepDistinctOf goes down a group's candidates from the best, until it has kept enough. Only a move that has been
// played shows its position, so it plays them in rounds: twice as many as it lacks, which is usually enough.
func (k *Kernel) keepDistinctOf(games []Game, candidates []Candidate, keep int) {
	m := &k.merger
	lacking := min(keep, len(candidates))
	m.emptyTable(lacking)
	for lacking > 0 {
		round := max(2*lacking, k.engines[lowEngine].lanes)
		best := sortBest(candidates, round)
		played := k.Apply(games, best, MoveRatings)
		for i := 0; i < len(best) && lacking > 0; i++ {
			if m.add(played, i) {
				lacking--
			}
		}
		if len(best) < round { // no legal move is left
			return
		}
		candidates = candidates[round:]
	}
}

// emptyTable makes room for that many positions, in a table that they fill less than half of.
func (m *merger) emptyTable(positions int) {
	m.table = resize(m.table, 2<<bits.Len(uint(positions)))
	clear(m.table)
}

// add keeps one of some moves, unless its position has been kept before. It reports whether it did.
func (m *merger) add(played *Outcomes, move int) bool {
	g := &played.Games[move]
	mask := len(m.table) - 1
	place := int(hashOf(g)>>32) & mask
	for ; m.table[place] != 0; place = (place + 1) & mask {
		other := &m.kept.Games[m.table[place]-1]
		if other.Held == g.Held && other.streak == g.streak && other.Cols == g.Cols {
			return false
		}
	}
	m.kept.Moves = append(m.kept.Moves, played.Moves[move])
	m.kept.Games = append(m.kept.Games, *g)
	m.kept.MoveRatings = append(m.kept.MoveRatings, played.MoveRatings[move])
	m.table[place] = int32(len(m.kept.Games))
	return true
}

// hashOf returns a hash of a game's board and held piece.
func hashOf(g *Game) uint64 {
	hash := uint64(g.Held)
	for _, column := range &g.Cols {
		hash = bits.RotateLeft64(hash, 7) + uint64(column)
	}
	return (hash ^ hash>>32) * hashFactor
}
