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

func (f *Film) add(g *Game) {
	if f != nil && len(f.frames) < FilmFrames {
		f.frames = append(f.frames, g.frame)
	}
}

// filmColors are the cells' colours, then the background's.
var filmColors = color.Palette{
	color.RGBA{30, 34, 44, 255}, color.RGBA{255, 255, 255, 255},
	color.RGBA{64, 208, 224, 255}, color.RGBA{64, 112, 232, 255}, color.RGBA{240, 152, 48, 255}, color.RGBA{240, 216, 64, 255},
	color.RGBA{88, 200, 96, 255}, color.RGBA{168, 96, 216, 255}, color.RGBA{232, 80, 80, 255},
	color.RGBA{16, 18, 24, 255},
}

// GIF returns the film at that many frames a second.
func (f *Film) GIF(speed float64) ([]byte, error) {
	const hold = 150 // hundredths of a second
	var film gif.GIF
	for _, frame := range f.frames {
		picture := frame.picture()
		film.Image, film.Delay = append(film.Image, picture), append(film.Delay, max(2, int(100/speed)))
	}
	film.Delay[len(film.Delay)-1] += hold
	var out bytes.Buffer
	err := gif.EncodeAll(&out, &film)
	return out.Bytes(), err
}

func (f *frame) picture() *image.Paletted {
	const cell, border = 14, 4 // pixels
	slots, columns := f.panel(), board.Width
	if slots != nil {
		columns += 1 + slotColumns
	}
	corner := func(x, y int) image.Point { return image.Pt(border+x*cell, border+y*cell) }
	picture := image.NewPaletted(image.Rectangle{Max: corner(columns, max(f.height, slotRows*len(slots))).Add(image.Pt(border, border))}, filmColors)
	for i := range picture.Pix {
		picture.Pix[i] = uint8(len(filmColors) - 1)
	}
	row := func(left, y int, cells []uint8) {
		for x, c := range cells {
			draw.Draw(picture, image.Rect(0, 0, cell-1, cell-1).Add(corner(left+x, y)), image.NewUniform(filmColors[c]), image.Point{}, draw.Src)
		}
	}
	for y := range f.height {
		row(0, f.height-1-y, f.rows[y][:])
	}
	for i, s := range slots {
		baseline := corner(board.Width+1, slotRows*i+1).Sub(image.Pt(0, 3))
		(&font.Drawer{Dst: picture, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(baseline.X, baseline.Y)}).DrawString(s.label)
		for y := range s.cells {
			row(board.Width+1, slotRows*i+1+y, s.cells[y][:])
		}
	}
	return picture
}
