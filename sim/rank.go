package sim

import (
	"cmp"
	"slices"

	"stackwright/board"
	"stackwright/weights"
)

// Ranker ranks a player's first moves in one position after another. It serves one goroutine.
type Ranker struct {
	player *weights.Player
}

// Ranking is the outcome of one search.
type Ranking struct {
	// Moves are all the first moves that were allowed, best first.
	Moves []board.Move
	// Boards is how many boards the search weighed.
	Boards int64
}

// NewRanker returns a ranker that searches with the player's beam.
func NewRanker(player *weights.Player) (*Ranker, error) {
	return &Ranker{player: player}, checkVectors(player)
}

// Rank searches a game whose piece has been dealt, under rules that have passed Check. Those may differ from call to
// call. If only is not nil, the first move must be one of those, which are known by their Piece and where they rest.
func (r *Ranker) Rank(rules board.Rules, state board.State, only []board.Move) Ranking {
	moves := rules.LegalMoves(state)
	if only != nil {
		moves = slices.DeleteFunc(moves, func(m board.Move) bool {
			return !slices.ContainsFunc(only, func(other board.Move) bool { return sameMove(&m, &other) })
		})
	}
	if len(moves) == 0 {
		return Ranking{}
	}
	best := r.player.Search(rules, state)[0]
	worth := func(m *board.Move) int {
		if sameMove(m, &best) {
			return 1 << 40
		}
		return r.player.Rate(m)
	}
	slices.SortStableFunc(moves, func(a, b board.Move) int { return cmp.Compare(worth(&b), worth(&a)) })
	return Ranking{Moves: moves, Boards: int64(len(moves))}
}

func sameMove(a, b *board.Move) bool {
	return a.Piece == b.Piece && a.Placement == b.Placement && a.Row == b.Row
}
