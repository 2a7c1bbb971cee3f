package weights

import (
	"cmp"
	"slices"

	"stackwright/board"
	"stackwright/weights/network"
)

// This is the plain search. It defines the moves that a player makes, under any rules. The simulator's kernel
// and the baked bots are faster ways to the same moves, and tests hold them equal to it.

// Choose returns the move to make with a piece that drops straight down, when there is no preview and no hold.
// It reports false if the piece fits nowhere.
func (p *Player) Choose(b *board.Board, piece board.Piece) (best board.Move, ok bool) {
	moves := p.Search(plainGame(b, piece))
	if len(moves) == 0 {
		return best, false
	}
	return moves[0], true
}

// Shortlist returns the straight drops that a critic picks among: up to four, the highest rating first.
// Ties go to the lowest turn, then the lowest column.
func (p *Player) Shortlist(b *board.Board, piece board.Piece) []board.Move {
	return p.shortlist(plainGame(b, piece))
}

// plainGame returns a position as a game of straight drops, with no preview and no hold.
func plainGame(b *board.Board, piece board.Piece) (board.Rules, board.State) {
	return board.Rules{Height: b.Height}, board.Outlook{}.State(*b, piece)
}

// Search returns the best sequence of a move for each known piece, or for as many as fit, in a game whose
// piece has been dealt. The first move is the one to play; with none, the game is lost.
//
// It is a beam search: after each piece only the best Beam sequences go on. Ties go to the sequence that led, and
// then to the earliest of the rules' LegalMoves. A critic that can play under the rules has the last word.
//
// If the rules merge, a sequence is dropped when a better one leads to the same board, held piece and streak.
// A search sees no garbage that is yet to rise.
func (p *Player) Search(rules board.Rules, state board.State) []board.Move {
	if p.Critic != nil && p.Critic.Check(rules) == nil {
		return p.safestMove(rules, state)
	}
	s := p.newSearch(rules, state)
	beam := []sequence{{state: state}}
	for depth, piece := range knownPieces(rules, state) {
		width := p.Beam.Width()
		if depth == rules.Preview {
			width = 1 // after the last piece, only the best matters
		}
		longer := s.deepen(beam, piece, width)
		if len(longer) == 0 {
			break // no sequence has room for this piece, so the one that leads stands
		}
		beam = longer
	}
	return beam[0].moves
}

// knownPieces returns the dealt piece, and then those in the preview.
func knownPieces(rules board.Rules, state board.State) []board.Piece {
	return append([]board.Piece{state.Supply.Piece}, state.Supply.Next[:rules.Preview]...)
}

// safestMove returns a sequence of one move: the first of the shortlist with the least risk.
func (p *Player) safestMove(rules board.Rules, state board.State) []board.Move {
	moves := p.shortlist(rules, state)
	if len(moves) == 0 {
		return nil
	}
	safest := slices.MinFunc(moves, func(a, b board.Move) int {
		return cmp.Compare(p.Critic.Risk(&a), p.Critic.Risk(&b))
	})
	return []board.Move{safest}
}

func (p *Player) shortlist(rules board.Rules, state board.State) (moves []board.Move) {
	s := p.newSearch(rules, state)
	start := []sequence{{state: state}}
	for _, best := range s.deepen(start, state.Supply.Piece, network.Shortlist) {
		moves = append(moves, best.moves[0])
	}
	return moves
}

// search is what stays the same throughout one search.
type search struct {
	player *Player
	rules  board.Rules // without their garbage
	merges bool
	// vector is chosen once, by the stack on the real board, so that all sequences are rated alike.
	vector []int16
}

func (p *Player) newSearch(rules board.Rules, state board.State) search {
	s := search{player: p, rules: rules, merges: rules.IsVersus(), vector: p.VectorFor(state.Board.Stack())}
	s.rules.Garbage = 0
	return s
}

// sequence is some moves, and the game after them.
type sequence struct {
	moves   []board.Move
	state   board.State
	carried int // the weighted move features of all its moves
}

// candidate is a sequence with one more move. Most are rated and dropped, so the move is not played yet.
type candidate struct {
	from    *sequence
	move    *board.Move
	carried int // as in a sequence, with this move
	rating  int // carried, plus the weighted features of the last board
}

// endsLike reports whether the candidate leads to the same position as a sequence of as many moves.
func (c candidate) endsLike(other sequence) bool {
	last := &other.moves[len(other.moves)-1]
	return c.move.After == last.After && c.move.Held == last.Held && c.move.Streak == last.Streak
}

// deepen lengthens each sequence by every legal move in a turn that deals that piece. It returns up to width of
// the longer sequences, the best first.
func (s search) deepen(beam []sequence, piece board.Piece, width int) []sequence {
	var candidates []candidate
	for i := range beam {
		// The piece is known already, so it is put in place and not dealt. That also leaves out the rule of
		// top-out: a search looks only at whether a piece fits, and goes on past the end of a game.
		beam[i].state.Supply.Piece = piece
		candidates = append(candidates, s.candidates(&beam[i])...)
	}
	// The sort is stable, so that equal candidates stay in the order in which they were listed.
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.rating, a.rating) })

	var longer []sequence
	for _, c := range candidates {
		if len(longer) == width {
			break
		}
		if s.merges && slices.ContainsFunc(longer, c.endsLike) {
			continue
		}
		longer = append(longer, sequence{
			moves:   slices.Concat(c.from.moves, []board.Move{*c.move}),
			state:   s.rules.Play(c.from.state, *c.move).State,
			carried: c.carried,
		})
	}
	return longer
}

// candidates rates every legal move that can follow a sequence.
func (s search) candidates(from *sequence) []candidate {
	moves := s.rules.LegalMoves(from.state)
	candidates := make([]candidate, len(moves))
	for i := range moves {
		ofMove, ofBoard := s.player.weigh(&moves[i], s.vector)
		carried := from.carried + ofMove
		candidates[i] = candidate{from: from, move: &moves[i], carried: carried, rating: carried + ofBoard}
	}
	return candidates
}
