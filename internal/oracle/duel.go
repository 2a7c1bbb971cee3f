package oracle

import (
	"slices"

	"stackwright/board"
)

// Duel is a game of two players, by its written rules.
type Duel struct {
	Sides  [2]*Duelist
	ToMove int
	// Ending is "" while the game goes on, and then "draw", or "no move" or "too tall" for a loss of the side to move.
	Ending string
}

// Duelist is one side of a Duel. The caller gives it a Grid of 40 rows, and its luck.
type Duelist struct {
	Grid Grid
	// Deal returns the next piece, and Holes the empty columns of a batch that rises, in the order of rising.
	Deal  func() board.Piece
	Holes func(rows int) []int

	Queue          []board.Piece // the piece to play, and the preview
	Held           []board.Piece // none or one
	Streak         board.Streak
	Batches        []int // the rows of each that is waiting, the oldest first
	Pieces, Attack int
}

// Placed is a piece and where it locks.
type Placed struct {
	Piece board.Piece
	Rest
}

// RestOf returns the cells that a landing covers on a grid of that many rows, and its spin.
func RestOf(p board.Piece, at board.Landing, height int) Rest {
	rows := p.Shape(at.Turn).Rows()
	var cells [][2]int
	for i, row := range rows {
		for j := range row {
			if row[j] == '#' {
				cells = append(cells, [2]int{height - at.Row - len(rows) + i, at.Column + j})
			}
		}
	}
	return Rest{Cells: [4][2]int(cells), Spin: at.Spin.String()}
}

// TallGrid converts a board of 40 rows.
func TallGrid(b board.Tall) Grid {
	g := make(Grid, board.TallHeight)
	for y := range g {
		for x, column := range b {
			g[y][x] = column>>y&1 != 0
		}
	}
	return g
}

// DuelRests returns the best spin for all the cells in which a piece can lock, if it appears as on 20 rows.
func (g Grid) DuelRests(p board.Piece) map[[4][2]int]string {
	k := Keyboard{Grid: g, Piece: p, Moves: "srs"}
	start := Falling{centre: cell{x: 4, y: 19}, spin: "none"}
	if !k.fits(start) {
		start.centre.y++
	}
	if !k.fits(start) {
		return nil
	}
	spins := []string{"none", "mini", "full"}
	best := map[[4][2]int]string{}
	seen := map[Falling]bool{start: true}
	for queue := []Falling{start}; len(queue) > 0; queue = queue[1:] {
		rest, onBoard := k.Drop(queue[0])
		if onBoard && slices.Index(spins, rest.Spin) > slices.Index(spins, best[rest.Cells]) {
			best[rest.Cells] = rest.Spin
		}
		for _, key := range []string{"cw", "ccw", "left", "right", "down"} {
			if next, ok := k.Press(queue[0], key); ok && !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	return best
}

// FillQueue deals until the side sees five pieces beyond the one to play.
func (s *Duelist) FillQueue() {
	for len(s.Queue) < 6 {
		s.Queue = append(s.Queue, s.Deal())
	}
}

// Turn plays the first legal suggestion of the side that is to move. It returns that move, or nil if there is none.
func (d *Duel) Turn(suggestions []Placed) *Placed {
	own, other := d.Sides[d.ToMove], d.Sides[1-d.ToMove]
	played := own.firstLegal(suggestions)
	if played == nil {
		d.Ending = "no move"
		return nil
	}
	own.take(played.Piece)
	locked := own.Grid.Lock(played.Rest)
	own.Grid = locked.After
	locked.StreakBefore = own.Streak
	own.Streak = locked.StreakAfter()
	attack := locked.Attack()
	own.Pieces++
	own.Attack += attack

	for attack > 0 && len(own.Batches) > 0 {
		attack--
		own.Batches[0]--
		if own.Batches[0] == 0 {
			own.Batches = own.Batches[1:]
		}
	}
	for _, rows := range own.Batches {
		for _, hole := range own.Holes(rows) {
			own.Grid, _ = own.Grid.Raise(hole) // a cell that passes the top has lost long before
		}
	}
	own.Batches = nil
	if attack > 0 {
		other.Batches = append(other.Batches, attack)
	}

	if !own.Grid[30:].isEmpty() {
		d.Ending = "too tall"
		return played
	}
	d.ToMove = 1 - d.ToMove
	if own.Pieces == 600 && other.Pieces == 600 {
		d.Ending = "draw"
	}
	return played
}

func (s *Duelist) firstLegal(suggestions []Placed) *Placed {
	fromHold := slices.Concat(s.Held, s.Queue[1:])[0] // an empty hold brings the next piece
	for _, m := range suggestions {
		if m.Piece != s.Queue[0] && m.Piece != fromHold {
			continue
		}
		if spin, reached := s.Grid.DuelRests(m.Piece)[m.Cells]; reached {
			m.Spin = spin
			return &m
		}
	}
	return nil
}

// take takes a piece to play, by way of hold if it is not the first of the queue.
func (s *Duelist) take(p board.Piece) {
	if p != s.Queue[0] {
		first := s.Queue[0]
		s.Queue = slices.Concat(s.Held, s.Queue[1:])
		s.Held = []board.Piece{first}
	}
	s.Queue = s.Queue[1:]
	s.FillQueue()
}

func (g Grid) isEmpty() bool {
	return !slices.ContainsFunc(g, func(row [board.Width]bool) bool { return slices.Contains(row[:], true) })
}
