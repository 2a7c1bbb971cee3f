package picture

import (
	"image"
	"image/color"
	"image/draw"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"stackwright/board"
)

// palette has the cells' colours, then the background's.
var palette = color.Palette{
	rgb(30, 34, 44),    // empty
	rgb(255, 255, 255), // clearing
	rgb(124, 128, 136), // garbage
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

// The sizes of a picture's parts, in pixels. A line of text is as tall as a cell.
const cellSize, border = 14, 4

// panelLeft is the panel's first column. One is left empty between it and the board.
const panelLeft = board.Width + 1

func newImage(size image.Point) *image.Paletted {
	picture := image.NewPaletted(image.Rectangle{Max: size}, palette)
	background := uint8(len(palette) - 1)
	for i := range picture.Pix {
		picture.Pix[i] = background
	}
	return picture
}

// size returns the pixels that the frame takes.
func (f *Frame) size() image.Point {
	columns := board.Width
	if f.panel() != nil {
		columns = panelLeft + slotColumns
	}
	rows := f.captionRow() + len(f.captionLines())
	return image.Pt(columns, rows).Mul(cellSize).Add(image.Pt(2*border, 2*border))
}

// captionRow returns the first row under both the board and the panel.
func (f *Frame) captionRow() int { return max(f.Height, slotRows*len(f.panel())) }

func (f *Frame) captionLines() []string {
	if f.Caption == "" {
		return nil
	}
	return strings.Split(f.Caption, "\n")
}

func (f *Frame) draw(c canvas) {
	for y := range f.Height {
		c.paintCells(0, f.Height-1-y, f.rows[y][:])
	}
	if f.Skyline > 0 { // it lies in the gap between two rows
		left := c.corner(0, f.Height-f.Skyline)
		right := c.corner(board.Width, f.Height-f.Skyline)
		c.fill(image.Rect(left.X, left.Y-1, right.X-1, left.Y), garbage)
	}
	if f.Waiting > 0 {
		const barWidth = 5
		top := c.corner(board.Width, max(f.Height-f.Waiting, 0))
		floor := c.corner(board.Width, f.Height)
		red := cellOf(board.Z)
		c.fill(image.Rect(top.X+1, top.Y, top.X+1+barWidth, floor.Y-1), red)
	}
	for i, s := range f.panel() {
		c.write(panelLeft, slotRows*i, s.label)
		for y, row := range s.cells {
			c.paintCells(panelLeft, slotRows*i+1+y, row[:])
		}
	}
	for i, line := range f.captionLines() {
		c.write(0, f.captionRow()+i, line)
	}
}

// canvas is the part of an image that one frame is drawn on. Its rows count from the top.
type canvas struct{ *image.Paletted }

// corner returns the top left pixel of a cell.
func (c canvas) corner(column, row int) image.Point {
	return c.Rect.Min.Add(image.Pt(border+column*cellSize, border+row*cellSize))
}

func (c canvas) fill(area image.Rectangle, with cell) {
	draw.Draw(c.Paletted, area, image.NewUniform(palette[with]), image.Point{}, draw.Src)
}

// paintCells paints a row of cells, a pixel apart.
func (c canvas) paintCells(left, row int, cells []cell) {
	for x, content := range cells {
		c.fill(image.Rect(0, 0, cellSize-1, cellSize-1).Add(c.corner(left+x, row)), content)
	}
}

// write writes a line of text in a row of cells.
func (c canvas) write(left, row int, text string) {
	const descent = 3 // pixels under the baseline
	below := c.corner(left, row+1)
	pen := font.Drawer{
		Dst: c.Paletted, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(below.X, below.Y-descent),
	}
	pen.DrawString(text)
}
