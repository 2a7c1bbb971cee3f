package watch

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"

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
	const cell, border, hold = 14, 4, 150 // pixels, pixels, hundredths of a second
	var film gif.GIF
	for _, frame := range f.frames {
		picture := image.NewPaletted(image.Rect(0, 0, board.Width*cell+2*border, frame.height*cell+2*border), filmColors)
		for i := range picture.Pix {
			picture.Pix[i] = uint8(len(filmColors) - 1)
		}
		for y, row := range frame.rows[:frame.height] {
			for x, c := range row {
				square := image.Rect(0, 0, cell-1, cell-1).Add(image.Pt(border+x*cell, border+(frame.height-1-y)*cell))
				draw.Draw(picture, square, image.NewUniform(filmColors[c]), image.Point{}, draw.Src)
			}
		}
		film.Image, film.Delay = append(film.Image, picture), append(film.Delay, max(2, int(100/speed)))
	}
	film.Delay[len(film.Delay)-1] += hold
	var out bytes.Buffer
	err := gif.EncodeAll(&out, &film)
	return out.Bytes(), err
}
