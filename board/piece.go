package board

import "strings"

// Piece is one of the seven tetrominoes.
type Piece uint8

// The pieces, in the order of their letters.
const (
	I Piece = iota
	J
	L
	O
	S
	T
	Z
)

// Pieces is the number of different pieces.
const Pieces = 7

// Turns is the number of clockwise quarter turns that bring a piece back.
const Turns = 4

const letters = "IJLOSTZ"

// String returns the piece's letter.
func (p Piece) String() string { return letters[p : p+1] }

// ParsePiece returns the piece that a single capital letter names.
func ParsePiece(letter string) (Piece, bool) {
	i := strings.Index(letters, letter)
	if len(letter) != 1 || i < 0 {
		return 0, false
	}
	return Piece(i), true
}

// Shape is a piece in one turn, pushed into the bottom left of its box.
type Shape struct {
	Cols          [4]uint32 // bit r is the cell in row r
	Bottom, Top   [4]int    // each column fills rows Bottom to Top-1
	Width, Height int
}

// Rows draws the shape, top row first, with '#' and '.'.
func (s *Shape) Rows() []string { return draw(s.Cols[:s.Width], s.Height) }

// Shape returns the piece after the given clockwise quarter turns, 0 to 3.
// The result is shared and must not be changed.
func (p Piece) Shape(turn int) *Shape { return &shapes[p][turn] }

// Placements lists the piece's distinct placements by turn, then by column.
// The result is shared and must not be changed.
func (p Piece) Placements() []Placement { return placements[p] }

// distinctTurns returns how many of the piece's turns have different shapes. They are the first ones.
func (p Piece) distinctTurns() int {
	all := placements[p]
	return all[len(all)-1].Turn + 1
}

// isBetweenWalls reports whether the turn exists, and leaves the piece inside both sides of the board.
func (p Piece) isBetweenWalls(at Placement) bool {
	if at.Turn < 0 || at.Turn >= Turns {
		return false
	}
	return at.Column >= 0 && at.Column <= Width-p.Shape(at.Turn).Width
}

// pictures show each piece before it is turned, top row first.
var pictures = [Pieces][]string{
	I: {"####"},
	J: {"#..", "###"},
	L: {"..#", "###"},
	O: {"##", "##"},
	S: {".##", "##."},
	T: {".#.", "###"},
	Z: {"##.", ".##"},
}

var (
	shapes     = buildShapes()
	placements = buildPlacements()
)

func buildShapes() (all [Pieces][Turns]Shape) {
	for p, rows := range pictures {
		for turn := range Turns {
			all[p][turn] = shapeOf(rows)
			rows = turnClockwise(rows)
		}
	}
	return all
}

func buildPlacements() (all [Pieces][]Placement) {
	for p, turns := range shapes {
		for turn, shape := range turns {
			if turn > 0 && shape == turns[0] {
				break // a symmetrical piece has come back early, and its shapes repeat from here
			}
			for column := 0; column+shape.Width <= Width; column++ {
				all[p] = append(all[p], Placement{Turn: turn, Column: column})
			}
		}
	}
	return all
}

func shapeOf(rows []string) Shape {
	s := Shape{Width: len(rows[0]), Height: len(rows)}
	for x := range s.Width {
		for y := range s.Height {
			if rows[s.Height-1-y][x] != '#' {
				continue
			}
			if s.Cols[x] == 0 {
				s.Bottom[x] = y
			}
			s.Cols[x] |= 1 << y
			s.Top[x] = y + 1
		}
	}
	return s
}

// turnClockwise turns a picture: each column, read from the bottom up, becomes a row.
func turnClockwise(rows []string) []string {
	turned := make([]string, len(rows[0]))
	for x := range turned {
		for y := len(rows) - 1; y >= 0; y-- {
			turned[x] += rows[y][x : x+1]
		}
	}
	return turned
}
