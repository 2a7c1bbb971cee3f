package picture

import (
	"bytes"
	"image"
	"image/gif"
	"slices"
)

// FilmFrames is the most moments that a Film keeps.
const FilmFrames = 2000

// Film records a game's first moments. A nil Film records nothing.
type Film struct {
	moments [][]Frame // each has a frame for every board
}

// IsEmpty reports whether no moment has been recorded.
func (f *Film) IsEmpty() bool { return f == nil || len(f.moments) == 0 }

// HasRoom reports whether another moment would be kept.
func (f *Film) HasRoom() bool { return f != nil && len(f.moments) < FilmFrames }

// Add records a moment, with a copy of each board's frame from left to right.
func (f *Film) Add(boards ...Frame) {
	if f.HasRoom() {
		f.moments = append(f.moments, slices.Clone(boards))
	}
}

// GIF returns the film at that many frames a second. It must have a moment.
func (f *Film) GIF(speed float64) ([]byte, error) {
	// Delays are in hundredths of a second. Browsers slow down a frame that asks for less than 2.
	const leastDelay, pauseAtEnd = 2, 150
	delay := max(leastDelay, int(100/speed))
	room, boards := f.room()
	var film gif.GIF
	for _, moment := range f.moments {
		picture := newImage(image.Pt(boards*room.X, room.Y))
		for i, frame := range moment {
			// The frame is clipped to its own room, so that a long caption stays off its neighbour.
			own := image.Rectangle{Max: room}.Add(image.Pt(i*room.X, 0))
			frame.draw(canvas{picture.SubImage(own).(*image.Paletted)})
		}
		film.Image = append(film.Image, picture)
		film.Delay = append(film.Delay, delay)
	}
	film.Delay[len(film.Delay)-1] += pauseAtEnd
	var out bytes.Buffer
	err := gif.EncodeAll(&out, &film)
	return out.Bytes(), err
}

// room returns the pixels in which any of the frames fits, and the most boards in a moment.
func (f *Film) room() (size image.Point, boards int) {
	for _, moment := range f.moments {
		boards = max(boards, len(moment))
		for _, frame := range moment {
			needed := frame.size()
			size = image.Pt(max(size.X, needed.X), max(size.Y, needed.Y))
		}
	}
	return size, boards
}
