package picture

import (
	"bytes"
	"image/gif"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/testenv"
)

func TestGarbageRisesUnderThePiecesAndPushesThemOff(t *testing.T) {
	f := Frame{Height: 3}
	f.Paint(board.O, board.Landing{})
	f.Raise(9)
	f.Raise(2)
	want := "| O O . . . . . . . .|\n| # # # # # # # # # .|\n| # # . # # # # # # #|\n+--------------------+"
	if got := strings.Join(f.Text(false), "\n"); got != want || f.Columns()[0] != 0b111 {
		t.Errorf("it shows\n%s\nand its first column is %b", got, f.Columns()[0])
	}
}

func TestAFilmHasOneSizeAndKeepsItsBoardsApart(t *testing.T) {
	plain := Frame{Height: 6}
	busy := Frame{Height: 6, EmptyHold: true, Waiting: 99, Caption: "A\n" + strings.Repeat("long ", 30)}
	var film Film
	film.Add(plain, plain)
	film.Add(busy, plain)
	decoded := testenv.Must(gif.DecodeAll(bytes.NewReader(testenv.Must(film.GIF(8))(t))))(t)
	first, second := decoded.Image[0], decoded.Image[1]
	room := busy.size()
	if first.Rect != second.Rect || first.Rect.Dx() != 2*room.X || first.Rect.Dy() != room.Y {
		t.Fatalf("the pictures are %v and %v, for two boards of %v", first.Rect, second.Rect, room)
	}
	changed := [2]int{}
	for y := range room.Y {
		for x := range 2 * room.X {
			if first.At(x, y) != second.At(x, y) {
				changed[x/room.X]++
			}
		}
	}
	if changed[0] == 0 || changed[1] != 0 {
		t.Errorf("pixels changed on the left and on the right: %v", changed)
	}
}
