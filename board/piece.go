// Package board holds the rules of the game: the pieces, the board, straight
// drops, row clearing and the seeded randomisers.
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

// Placement says where a piece is dropped.
type Placement struct {
	Turn   int // clockwise quarter turns, 0 to 3
	Column int // the leftmost column that the piece occupies, from 0
}

// Placements lists the piece's distinct placements by turn, then by column.
// The result is shared and must not be changed.
func (p Piece) Placements() []Placement { return placements[p] }

var shapes, placements = buildShapes()

func buildShapes() (all [Pieces][Turns]Shape, places [Pieces][]Placement) {
	pictures := [Pieces][]string{
		I: {"####"},
		J: {"#..", "###"},
		L: {"..#", "###"},
		O: {"##", "##"},
		S: {".##", "##."},
		T: {".#.", "###"},
		Z: {"##.", ".##"},
	}
	for p, rows := range pictures {
		distinct := true
		for turn := 0; turn < Turns; turn++ {
			s := shapeOf(rows)
			all[p][turn] = s
			distinct = distinct && (turn == 0 || s != all[p][0])
			for x := 0; distinct && x+s.Width <= Width; x++ {
				places[p] = append(places[p], Placement{turn, x})
			}
			rows = turnClockwise(rows)
		}
	}
	return all, places
}

func shapeOf(rows []string) Shape {
	s := Shape{Width: len(rows[0]), Height: len(rows)}
	for x := 0; x < s.Width; x++ {
		for y := 0; y < s.Height; y++ {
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

func turnClockwise(rows []string) []string {
	turned := make([]string, len(rows[0]))
	for x := range turned {
		for y := len(rows) - 1; y >= 0; y-- {
			turned[x] += rows[y][x : x+1]
		}
	}
	return turned
}

func draw(cols []uint32, height int) []string {
	rows := make([]string, height)
	for y := range rows {
		row := make([]byte, len(cols))
		for x, c := range cols {
			row[x] = ".#"[c>>y&1]
		}
		rows[height-1-y] = string(row)
	}
	return rows
}
