package oracle

import (
	"cmp"
	"slices"

	"stackwright/board"
)

// Rest is where a piece locks.
type Rest struct {
	Cells [4][2]int // [row, column], with row 0 at the top; sorted
	Spin  string    // "none", "mini" or "full"
}

// Falling is a piece that is being moved by keys. It is a plain value, and can be compared.
type Falling struct {
	facing  int
	centre  cell
	pressed int    // keys so far, under nes
	spin    string // if it locks where it is
}

// Keyboard moves one piece on one grid, a cell at a time, by the written rules of nes, srs or srs-20g.
type Keyboard struct {
	Grid                 Grid
	Piece                board.Piece
	Moves                string
	RowFrames, KeyFrames int
}

// The pieces of the console, as pictures for each turn. The centre is the third cell of the third row.
var nesPictures = map[board.Piece][][4]string{
	board.I: {{"....", "....", "####", "...."}, {"..#.", "..#.", "..#.", "..#."}},
	board.O: {{"....", "....", ".##.", ".##."}},
	board.S: {{"....", "....", "..##", ".##."}, {"....", "..#.", "..##", "...#"}},
	board.Z: {{"....", "....", ".##.", "..##"}, {"....", "...#", "..##", "..#."}},
	board.J: {
		{"....", "....", ".###", "...#"}, {"....", "..#.", "..#.", ".##."},
		{"....", ".#..", ".###", "...."}, {"....", "..##", "..#.", "..#."},
	},
	board.L: {
		{"....", "....", ".###", ".#.."}, {"....", ".##.", "..#.", "..#."},
		{"....", "...#", ".###", "...."}, {"....", "..#.", "..#.", "..##"},
	},
	board.T: {
		{"....", "....", ".###", "..#."}, {"....", "..#.", ".##.", "..#."},
		{"....", "..#.", ".###", "...."}, {"....", "..#.", "..##", "..#."},
	},
}

// The pieces of SRS, facing north, each in the square in which it turns. This is the usual way to state SRS, with
// kicks in place of offsets. A piece is placed by the second cell of its square's second row.
var srsSquares = map[board.Piece][]string{
	board.I: {"....", "####", "....", "...."},
	board.J: {"#..", "###", "..."},
	board.L: {"..#", "###", "..."},
	board.O: {".##", ".##", "..."},
	board.S: {".##", "##.", "..."},
	board.T: {".#.", "###", "..."},
	board.Z: {"##.", ".##", "..."},
}

// The kicks of a clockwise turn from each facing. The turn back has the opposite ones.
var (
	clockwiseKicks = [4][5]cell{
		{{0, 0}, {-1, 0}, {-1, 1}, {0, -2}, {-1, -2}},
		{{0, 0}, {1, 0}, {1, -1}, {0, 2}, {1, 2}},
		{{0, 0}, {1, 0}, {1, 1}, {0, -2}, {1, -2}},
		{{0, 0}, {-1, 0}, {-1, -1}, {0, 2}, {-1, 2}},
	}
	clockwiseKicksOfI = [4][5]cell{
		{{0, 0}, {-2, 0}, {1, 0}, {-2, -1}, {1, 2}},
		{{0, 0}, {-1, 0}, {2, 0}, {-1, 2}, {2, -1}},
		{{0, 0}, {2, 0}, {-1, 0}, {2, 1}, {-1, -2}},
		{{0, 0}, {1, 0}, {-2, 0}, {1, -2}, {-2, 1}},
	}
)

func (k Keyboard) isNES() bool { return k.Moves == "nes" }

func (k Keyboard) cells(f Falling) []cell {
	cells := make([]cell, 0, 4)
	if k.isNES() {
		for i, row := range nesPictures[k.Piece][f.facing] {
			for j := range row {
				if row[j] == '#' {
					cells = append(cells, f.centre.plus(j-2, 2-i))
				}
			}
		}
		return cells
	}
	square := srsSquares[k.Piece]
	for i, row := range square {
		for j := range row {
			if row[j] != '#' {
				continue
			}
			down, across := i, j
			for range f.facing {
				down, across = across, len(square)-1-down
			}
			cells = append(cells, f.centre.plus(across-1, 1-down))
		}
	}
	return cells
}

func (k Keyboard) fits(f Falling) bool {
	return !slices.ContainsFunc(k.cells(f), func(c cell) bool { return k.Grid.filled(c.x, c.y) })
}

// moved returns the piece after a step that is no turn, and whether it fits there.
func (k Keyboard) moved(f Falling, dx, dy int) (Falling, bool) {
	f.centre = f.centre.plus(dx, dy)
	f.spin = "none"
	return f, k.fits(f)
}

func (k Keyboard) fallen(f Falling) Falling {
	for {
		lower, fits := k.moved(f, 0, -1)
		if !fits {
			return f
		}
		f = lower
	}
}

// Appear returns the piece before any key, and whether it can appear.
func (k Keyboard) Appear() (Falling, bool) {
	f := Falling{centre: cell{x: 4, y: len(k.Grid) - 1}, spin: "none"}
	if k.isNES() {
		f.centre.x = 5
	} else if !k.fits(f) {
		f.centre.y++
	}
	return f, k.fits(f)
}

// Press returns the piece after a key other than drop, and whether the key exists, comes in time and takes effect.
func (k Keyboard) Press(f Falling, key string) (after Falling, ok bool) {
	if k.Moves == "srs-20g" {
		f = k.fallen(f)
	}
	if k.isNES() {
		for len(k.Grid)-1-f.centre.y < f.pressed*k.KeyFrames/k.RowFrames {
			f, ok = k.moved(f, 0, -1)
			if !ok {
				return f, false
			}
		}
		f.pressed++
	}
	switch key {
	case "left":
		return k.moved(f, -1, 0)
	case "right":
		return k.moved(f, 1, 0)
	case "cw", "ccw":
		return k.turned(f, key == "cw")
	case "down":
		return k.fallen(f), !k.isNES() && k.fallen(f) != f
	}
	return f, key == "wait" && k.isNES()
}

func (k Keyboard) turned(f Falling, isClockwise bool) (Falling, bool) {
	if k.Piece == board.O {
		return f, false
	}
	facings := 4
	if k.isNES() {
		facings = len(nesPictures[k.Piece])
	}
	kicksFrom := clockwiseKicks
	if k.Piece == board.I {
		kicksFrom = clockwiseKicksOfI
	}
	turned := f
	turned.facing = (f.facing + 1) % facings
	kicks, sign := kicksFrom[f.facing], 1
	if !isClockwise {
		turned.facing = (f.facing + facings - 1) % facings
		kicks, sign = kicksFrom[turned.facing], -1
	}
	if k.isNES() {
		return turned, k.fits(turned)
	}
	for i, kick := range kicks {
		kicked, fits := k.moved(turned, sign*kick.x, sign*kick.y)
		if fits {
			kicked.spin = k.spin(kicked, i == len(kicks)-1)
			return kicked, true
		}
	}
	return f, false
}

// spin returns the spin of a piece that has just turned.
func (k Keyboard) spin(f Falling, byFifthKick bool) string {
	points := [4]cell{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}[f.facing]
	corners, front := 0, 0
	for _, corner := range []cell{{-1, -1}, {-1, 1}, {1, -1}, {1, 1}} {
		if !k.Grid.filled(f.centre.x+corner.x, f.centre.y+corner.y) {
			continue
		}
		corners++
		if corner.x == points.x || corner.y == points.y {
			front++
		}
	}
	switch {
	case k.Piece != board.T || corners < 3:
		return "none"
	case front == 2 || byFifthKick:
		return "full"
	}
	return "mini"
}

// Drop returns where the piece locks if it is dropped, and whether that is wholly on the board.
func (k Keyboard) Drop(f Falling) (rest Rest, onBoard bool) {
	f = k.fallen(f)
	for i, c := range k.cells(f) {
		rest.Cells[i] = [2]int{len(k.Grid) - 1 - c.y, c.x}
	}
	slices.SortFunc(rest.Cells[:], func(a, b [2]int) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) })
	rest.Spin = f.spin
	return rest, rest.Cells[0][0] >= 0
}

// Follow presses keys, of which only the last is drop. It returns where the piece locks, and whether all went well.
func (k Keyboard) Follow(keys []string) (Rest, bool) {
	f, ok := k.Appear()
	if !ok || len(keys) == 0 || keys[len(keys)-1] != "drop" {
		return Rest{}, false
	}
	for _, key := range keys[:len(keys)-1] {
		f, ok = k.Press(f, key)
		if !ok {
			return Rest{}, false
		}
	}
	return k.Drop(f)
}

// Rests returns every place where the piece can lock, with its best spin, and the fewest keys that do it.
// Of equally few, they are the first in dictionary order, for the order cw, ccw, left, right, down, wait.
func (k Keyboard) Rests() map[Rest][]string {
	rests := map[Rest][]string{}
	start, ok := k.Appear()
	if !ok {
		return rests
	}
	keysTo := map[Falling][]string{start: nil}
	for queue := []Falling{start}; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		if rest, onBoard := k.Drop(f); onBoard && rests[rest] == nil {
			rests[rest] = slices.Concat(keysTo[f], []string{"drop"})
		}
		for _, key := range []string{"cw", "ccw", "left", "right", "down", "wait"} {
			next, ok := k.Press(f, key)
			if _, seen := keysTo[next]; ok && !seen {
				keysTo[next] = slices.Concat(keysTo[f], []string{key})
				queue = append(queue, next)
			}
		}
	}
	for rest := range rests {
		if rest.Spin != "none" {
			delete(rests, Rest{Cells: rest.Cells, Spin: "none"})
		}
		if rest.Spin == "full" {
			delete(rests, Rest{Cells: rest.Cells, Spin: "mini"})
		}
	}
	return rests
}
