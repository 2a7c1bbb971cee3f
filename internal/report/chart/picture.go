package chart

import (
	"bytes"
	"html/template"
	"image/color"
	"math"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Formats lists those that a chart can be saved in.
var Formats = []string{"png", "svg", "pdf"}

// The sizes of a saved chart, in points.
const (
	margin      = 8
	swatchWidth = 18 // of a key's colour, with the gap after it
	lineHeight  = 15 // of the legend
)

// width returns that of a saved chart: about a page, or more for long names of rows or a long caption.
func (c *Chart) width() vg.Length {
	const usual, besideNames = 440, 330
	// A browser that lacks our font may draw an SVG file's text up to a sixth wider, and all of that to the right.
	width := max(usual, 1.35*c.plot.Title.TextStyle.Width(c.Caption))
	for _, row := range c.rows {
		width = max(width, besideNames+c.plot.Y.Tick.Label.Width(row.Label))
	}
	return width
}

// height returns that of the plot: usual, or more for many named rows.
func (c *Chart) height(usual vg.Length) vg.Length {
	const rowHeight, axisHeight = 14, 50
	return max(usual, vg.Length(rowHeight*len(c.rows)+axisHeight))
}

// Inline returns the plot as an SVG element, in which the library has escaped all text.
func (c *Chart) Inline() (template.HTML, error) {
	const rightMargin = 6 // for the last tick's label
	canvas := vgsvg.New(380, c.height(250))
	drawPlot(c.scaled(), draw.Crop(draw.New(canvas), 0, -rightMargin, 0, 0))
	var file bytes.Buffer
	if _, err := canvas.WriteTo(&file); err != nil {
		return "", err
	}
	start := max(strings.Index(file.String(), "<svg"), 0) // a page has no place for the XML declaration
	return template.HTML(file.String()[start:]), nil
}

// Picture returns the chart as a file in one of Formats, with its legend under it, where it hides nothing.
// A PNG file has the title. The others are for a paper, which gives its own: they are about a page wide,
// and a PDF file holds its fonts.
func (c *Chart) Picture(format string) ([]byte, error) {
	p := c.scaled()
	p.Title.Padding = margin
	p.Title.Text = c.Caption
	if c.Caption == "" && format == "png" {
		p.Title.Text = c.Title
	}
	width := c.width()
	legend := layOutLegend(c.Legend, p.Legend.TextStyle, width)

	canvas := newCanvas(format, width, c.height(280)+legend.height)
	whole := draw.New(canvas)
	drawPlot(p, draw.Crop(whole, margin, -2*margin, margin+legend.height, -margin))
	legend.draw(whole)

	var file bytes.Buffer
	if _, err := canvas.WriteTo(&file); err != nil {
		return nil, err
	}
	return marked(file.Bytes(), format), nil
}

// drawPlot writes the y axis's name itself. The library leaves room for that at the mean of the axis's ends,
// which on a logarithmic axis is near the top, and so it would squash the plot.
func drawPlot(p *plot.Plot, canvas draw.Canvas) {
	name := p.Y.Label.Text
	if name == "" {
		p.Draw(canvas)
		return
	}
	p.Y.Label.Text = " " // which keeps the name's column free
	p.Draw(canvas)

	style := p.Y.Label.TextStyle
	data := p.DataCanvas(canvas)
	at := vg.Point{X: canvas.Min.X + style.Height(name) - style.FontExtents().Descent, Y: data.Center().Y}
	style.Rotation += math.Pi / 2
	canvas.FillText(style, at, name)
}

func newCanvas(format string, width, height vg.Length) vg.CanvasWriterTo {
	switch format {
	case "svg":
		return vgsvg.New(width, height)
	case "pdf":
		return pdfCanvas{vgpdf.New(width, height)}
	}
	return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(140))}
}

// legendLayout has the keys side by side, in as many lines as they need. The library's legend is one column.
type legendLayout struct {
	keys   []Key
	places []vg.Point // of each key's left end, from the legend's top left corner; so Y is negative
	style  text.Style
	height vg.Length
}

func layOutLegend(keys []Key, style text.Style, width vg.Length) legendLayout {
	style.YAlign = draw.YCenter
	layout := legendLayout{keys: keys, style: style}
	at := vg.Point{X: margin, Y: -lineHeight / 2}
	for _, key := range keys {
		keyWidth := swatchWidth + style.Width(key.Label) + 2*margin
		if at.X > margin && at.X+keyWidth > width {
			at = vg.Point{X: margin, Y: at.Y - lineHeight}
		}
		layout.places = append(layout.places, at)
		layout.height = lineHeight - at.Y
		at.X += keyWidth
	}
	return layout
}

// draw draws the legend along the bottom of a canvas.
func (l legendLayout) draw(canvas draw.Canvas) {
	for i, key := range l.keys {
		x := l.places[i].X
		y := l.places[i].Y + l.height
		canvas.StrokeLine2(draw.LineStyle{Color: key.color, Width: 5}, x, y, x+swatchWidth-4, y)
		canvas.FillText(l.style, vg.Point{X: x + swatchWidth, Y: y}, key.Label)
	}
}

// pdfCanvas mends two faults of the library's.
type pdfCanvas struct{ *vgpdf.Canvas }

// SetColor undoes the multiplication by alpha, which would turn a pale band grey.
func (c pdfCanvas) SetColor(ink color.Color) {
	if pale, ok := ink.(color.NRGBA); ok {
		ink = color.RGBA(pale)
	}
	c.Canvas.SetColor(ink)
}

// FillString writes in the encoding of the file's fonts, with ? for a letter that it lacks.
func (c pdfCanvas) FillString(face font.Face, at vg.Point, line string) {
	encoder := encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder())
	encoded, _ := encoder.String(line) // it replaces what it cannot encode, so it cannot fail
	c.Canvas.FillString(face, at, strings.ReplaceAll(encoded, string(rune(encoding.ASCIISub)), "?"))
}
