package board

import "stackwright/board/objective"

// State is all that there is to a game at one moment. It is a plain value: a copy goes on as the original would.
//
// A turn has two halves. Rules.Deal brings a piece, and Rules.Play makes a move with it. Either can end the game.
type State struct {
	Board  Board
	Supply Supply
	Streak Streak
	Tally  objective.Tally

	Ending  objective.Ending // 0 while the game goes on
	Blocked bool             // the game is lost because the dealt piece could not appear
}

// Over reports whether the game has ended.
func (s State) Over() bool { return s.Ending != 0 }

// Outcome is what comes of a move.
type Outcome struct {
	// State is the game before the next piece is dealt. Its supply's Piece is the one that was played.
	State State
	// Earned is what this move added to the tally: lines, points or attack.
	Earned int64
	// Garbage rose after the move, and is on the state's board.
	Garbage Batch
}

// NewState returns a game on an empty board, before its first piece is dealt.
func (r Rules) NewState(seed Seed) State {
	return State{Board: Board{Height: r.Height}, Supply: r.NewSupply(seed)}
}

// Deal begins a turn with the next piece of the game's own supply. Afterwards the game is either lost, or has a
// legal move. A game that is over stays as it is.
func (r Rules) Deal(s State) State {
	if s.Over() {
		return s
	}
	s.Supply.Deal()
	return r.beginTurn(s)
}

// Give is Deal for a game whose pieces are chosen elsewhere, as by a judge.
func (r Rules) Give(s State, p Piece) State {
	if s.Over() {
		return s
	}
	s.Supply.Give(p)
	if r.Garbage > 0 {
		s.Supply.seed.Next() // as a Deal would, so that this turn's garbage is a new draw
	}
	return r.beginTurn(s)
}

// beginTurn passes a new piece through the preview, and ends the game if it has topped out.
func (r Rules) beginTurn(s State) State {
	s.Supply.Queue(r.Preview)
	s.Board.Dealt = s.Supply.Dealt()
	s.Blocked = r.TopOut == Spawn && s.Board.Blocks(s.Supply.Piece)
	if s.Blocked || !r.canMove(s) {
		r.endTurn(&s, 0, 0, true)
	}
	return s
}

func (r Rules) canMove(s State) bool {
	for _, piece := range r.playablePieces(s) {
		if len(r.landings(&s.Board, piece)) > 0 {
			return true
		}
	}
	return false
}

// playablePieces returns the dealt piece, and then the held one if that offers anything else.
func (r Rules) playablePieces(s State) []Piece {
	if r.Hold && s.Supply.Held != s.Supply.Piece {
		return []Piece{s.Supply.Piece, s.Supply.Held}
	}
	return []Piece{s.Supply.Piece}
}

func (r Rules) landings(b *Board, piece Piece) []Landing {
	reach := movements[r.Movement].reach
	return reach(make([]Landing, 0, len(piece.Placements())), r, b, piece)
}

// Move returns the move that leaves a piece, which is the dealt one or the held one, at one of its landings.
func (r Rules) Move(s State, piece Piece, at Landing) (m Move) {
	s.Board.land(piece, at, s.Streak, &m)
	m.Hold = r.Hold && piece != s.Supply.Piece
	if m.Hold {
		m.Held = 1 << s.Supply.Piece
	} else if r.Hold {
		m.Held = 1 << s.Supply.Held
	}
	return m
}

// Moves lists the moves of a piece, which is the dealt one or the held one, in the order of the rules' way to move.
// That must be a registered one, as Check makes sure.
func (r Rules) Moves(s State, piece Piece) []Move {
	landings := r.landings(&s.Board, piece)
	moves := make([]Move, len(landings))
	for i, at := range landings {
		moves[i] = r.Move(s, piece, at)
	}
	return moves
}

// LegalMoves lists all that a player may do in this turn: the dealt piece's moves, and then the held one's.
func (r Rules) LegalMoves(s State) []Move {
	pieces := r.playablePieces(s)
	moves := r.Moves(s, pieces[0])
	for _, held := range pieces[1:] {
		moves = append(moves, r.Moves(s, held)...)
	}
	return moves
}

// MoveAt returns the first of a piece's Moves with that turn and column, and reports whether there is one.
func (r Rules) MoveAt(s State, piece Piece, at Placement) (Move, bool) {
	for _, m := range r.Moves(s, piece) {
		if m.Placement == at {
			return m, true
		}
	}
	return Move{}, false
}

// Play ends a turn with one of its LegalMoves, and then raises any garbage. If that pushes a cell off the board,
// the game is lost, but what the move earned still counts.
func (r Rules) Play(s State, m Move) Outcome {
	if m.Hold {
		s.Supply.Piece, s.Supply.Held = s.Supply.Held, s.Supply.Piece
	}
	s.Board = m.After
	s.Streak = m.Streak
	batch := s.Supply.Garbage(r.BatchChance())
	overflowed := s.Board.Raise(batch.Holes[:batch.Rows])
	earnedBefore := s.Tally.Earned
	r.endTurn(&s, m.Lines, m.Attack, overflowed)
	return Outcome{State: s, Earned: s.Tally.Earned - earnedBefore, Garbage: batch}
}

// endTurn enters a turn in the tally, and ends the game if the objective says so. A lost turn counts as a piece.
func (r Rules) endTurn(s *State, lines, attack int, lost bool) {
	counter := r.Counter()
	yield := counter.Yield(uint8(lines), uint8(attack))
	if counter.Count(&s.Tally, yield, lost) {
		_, s.Ending = counter.Close(s.Tally, lost)
	}
}

// Figure returns the objective's figure for a game as it stands: lines, points, attack, or pieces to the first row.
func (r Rules) Figure(s State) int64 {
	counter := r.Counter()
	figure, _ := counter.Close(s.Tally, s.Ending == objective.Lost)
	return figure
}
