package watch

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"stackwright/board"
)

// FilmFrames is the most frames that a Film keeps.
const FilmFrames = 2000

// Film records a game's first frames. A nil Film records nothing.
type Film struct{ frames []frame }

func (f *Film) hasRoom() bool { return f != nil && len(f.frames) < FilmFrames }

func (f *Film) add(next frame) {
	if f.hasRoom() {
		f.frames = append(f.frames, next)
	}
}

// filmColors are the cells' colours, then the background's.
var filmColors = color.Palette{
	rgb(30, 34, 44),    // empty
	rgb(255, 255, 255), // clearing
	rgb(64, 208, 224),  // I
	rgb(64, 112, 232),  // J
	rgb(240, 152, 48),  // L
	rgb(240, 216, 64),  // O
	rgb(88, 200, 96),   // S
	rgb(168, 96, 216),  // T
	rgb(232, 80, 80),   // Z
	rgb(16, 18, 24),
}

func rgb(r, g, b uint8) color.RGBA { return color.RGBA{R: r, G: g, B: b, A: 255} }

// GIF returns the film at that many frames a second.
func (f *Film) GIF(speed float64) ([]byte, error) {
	// Delays are in hundredths of a second. Browsers slow down a frame that asks for less than 2.
	const leastDelay, pauseAtEnd = 2, 150
	delay := max(leastDelay, int(100/speed))
	var film gif.GIF
	for _, frame := range f.frames {
		film.Image = append(film.Image, frame.picture())
		film.Delay = append(film.Delay, delay)
	}
	film.Delay[len(film.Delay)-1] += pauseAtEnd
	var out bytes.Buffer
	err := gif.EncodeAll(&out, &film)
	return out.Bytes(), err
}

// The sizes of a picture's parts, in pixels.
const cellSize, border = 14, 4

// corner returns the top left pixel of a cell. Rows count from the top.
func corner(column, row int) image.Point {
	return image.Pt(border+column*cellSize, border+row*cellSize)
}

func (f *frame) picture() *image.Paletted {
	const panelLeft = board.Width + 1 // a column is left empty
	slots := f.panel()
	columns := board.Width
	if slots != nil {
		columns = panelLeft + slotColumns
	}
	rows := max(f.height, slotRows*len(slots))
	size := corner(columns, rows).Add(image.Pt(border, border))
	picture := image.NewPaletted(image.Rectangle{Max: size}, filmColors)
	background := uint8(len(filmColors) - 1)
	for i := range picture.Pix {
		picture.Pix[i] = background
	}
	for y := range f.height {
		paintCells(picture, 0, f.height-1-y, f.rows[y][:])
	}
	for i, s := range slots {
		pieceTop := slotRows*i + 1
		paintLabel(picture, corner(panelLeft, pieceTop), s.label)
		for y, row := range s.cells {
			paintCells(picture, panelLeft, pieceTop+y, row[:])
		}
	}
	return picture
}

// paintCells paints a row of cells, a pixel apart.
func paintCells(picture draw.Image, left, row int, cells []cell) {
	for x, c := range cells {
		square := image.Rect(0, 0, cellSize-1, cellSize-1).Add(corner(left+x, row))
		draw.Draw(picture, square, image.NewUniform(filmColors[c]), image.Point{}, draw.Src)
	}
}

// paintLabel writes a label just above a point.
func paintLabel(picture draw.Image, above image.Point, label string) {
	const gap = 3 // pixels
	pen := font.Drawer{Dst: picture, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(above.X, above.Y-gap)}
	pen.DrawString(label)
}
