package sim

import (
	"slices"

	"stackwright/board"
	"stackwright/sim/internal/kernel"
	"stackwright/sim/internal/search"
	"stackwright/weights"
)

// Ranker ranks a player's first moves in one position after another, on the kernel. It keeps its memory between
// them. It works on the goroutine that calls it, and serves only one at a time.
type Ranker struct {
	player          *weights.Player
	longestSequence int // of the player
	worker          *worker
}

// Ranking is the outcome of one search.
type Ranking struct {
	// Moves are all the first moves that were allowed, best first. If all are allowed and no future is given, the best
	// is the move of the player's own Search. The others are ranked by how deep their sequences stayed in the beam,
	// and then by how well.
	Moves []board.Move
	// Boards is how many boards the search weighed.
	Boards int64
	// Depth is how many pieces it looked at. It stops short of the preview's end once the best move is certain.
	Depth int
}

// Future is a guess at the pieces that follow the preview. Where the preview leaves the best move in doubt, the search
// goes on through each future with a narrower beam, and the move that is best in most of them wins.
type Future = search.Future

// NewRanker returns a ranker that searches with the player's beam. It chooses its kernel as NewLocal does.
func NewRanker(player *weights.Player) (*Ranker, error) {
	if err := checkVectors(player); err != nil {
		return nil, err
	}
	local, err := NewLocal(1, "")
	if err != nil {
		return nil, err
	}
	local.Warm()
	return &Ranker{player: player, longestSequence: player.LongestSequence(), worker: local.workers[0]}, nil
}

// rest is a piece and where it rests, by which a move is known.
type rest struct {
	piece board.Piece
	board.Placement
	row int
}

func restOf(m *board.Move) rest { return rest{piece: m.Piece, Placement: m.Placement, row: m.Row} }

// Rank searches a game whose piece has been dealt, under rules that have passed Check. Those may differ from call to
// call. If only is not nil, the first move must be one of those, which are known by their Piece and where they rest.
func (r *Ranker) Rank(rules board.Rules, state board.State, only []board.Move, futures ...Future) Ranking {
	w := r.load(rules)
	allowed := allowedMoves(rules, state, only)
	moveOf := func(c kernel.Candidate) *board.Move {
		piece, at := c.Rest(&state.Board)
		return allowed[rest{piece: piece, Placement: at.Placement, row: at.Row}]
	}

	position := Position{Board: state.Board, Piece: state.Supply.Piece, Outlook: rules.Outlook(state.Supply)}
	position.Streak = state.Streak
	w.kernel.Weighed = 0
	isAllowed := func(c kernel.Candidate) bool { return moveOf(c) != nil }
	ranked, depth := w.search.Rank(position.game(), isAllowed, r.shortened(futures, rules))

	ranking := Ranking{Moves: make([]board.Move, len(ranked)), Boards: w.kernel.Weighed, Depth: depth}
	for i, c := range ranked {
		ranking.Moves[i] = *moveOf(c)
	}
	if w.hasCritic && len(ranked) > 0 {
		ranking.putFirst(r.player.Search(rules, state)[0])
	}
	return ranking
}

// shortened cuts each future where a longer sequence's value might overflow.
func (r *Ranker) shortened(futures []Future, rules board.Rules) []Future {
	room := max(r.longestSequence-(1+rules.Preview), 0)
	cut := make([]Future, len(futures))
	for i, future := range futures {
		cut[i] = future[:min(len(future), room)]
	}
	return cut
}

// load readies the worker for the rules. The kernel keeps all that it knows if only their preview has changed.
func (r *Ranker) load(rules board.Rules) *worker {
	w := r.worker
	w.rules.Preview = rules.Preview
	w.search.Preview = rules.Preview
	if w.rules != rules || r.player.Critic != nil { // whether a critic plays depends on the preview too
		w.load(rules, []*weights.Player{r.player})
	}
	return w
}

// allowedMoves returns the legal moves that are among only, or all of them if that is nil.
func allowedMoves(rules board.Rules, state board.State, only []board.Move) map[rest]*board.Move {
	offered := make(map[rest]bool, len(only))
	for i := range only {
		offered[restOf(&only[i])] = true
	}
	legal := rules.LegalMoves(state)
	allowed := make(map[rest]*board.Move, len(legal))
	for i := range legal {
		if at := restOf(&legal[i]); only == nil || offered[at] {
			allowed[at] = &legal[i]
		}
	}
	return allowed
}

// putFirst makes a move the best, if it is among those ranked.
func (r *Ranking) putFirst(best board.Move) {
	if i := slices.Index(r.Moves, best); i > 0 {
		copy(r.Moves[1:], r.Moves[:i])
		r.Moves[0] = best
	}
}
