// Package chart draws our plots with gonum/plot, for a web page or as PNG, SVG or PDF files.
package chart

import (
	"fmt"
	"html/template"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Chart is a plot with its words. In a page the words are HTML, so that they wrap on a narrow screen.
type Chart struct {
	ID    string // names its file
	Title string
	Note  string // how to read it; only a page shows that
	// Caption, if any, stands over the plot in a file of any format, in place of the title.
	Caption string
	Legend  []Key

	// The scales, like Ceiling, must be set before anything is drawn.
	XScale, YScale Scale
	// Ceiling, if not 0, is the height at which all greater values are drawn.
	Ceiling float64
	// Noise is about how far luck alone moves a y. A Fitted axis does not spread out what crosses 0 by less.
	Noise float64

	plot *plot.Plot
	rows plot.ConstantTicks // if the y axis is one of names
	// xs and ys are the coordinates of all that is drawn, but for bands. The axes are fitted to them.
	xs, ys []float64
}

// Key is an entry of a legend.
type Key struct {
	Label string
	color color.NRGBA
}

// Color returns the key's colour for CSS.
func (k Key) Color() template.CSS {
	return template.CSS(fmt.Sprintf("#%02x%02x%02x%02x", k.color.R, k.color.G, k.color.B, k.color.A))
}

// The colours are Okabe and Ito's, which stay distinct under colour blindness, with grey for their yellow.
var (
	Blue    = color.NRGBA{R: 0, G: 114, B: 178, A: 255}
	Red     = color.NRGBA{R: 213, G: 94, B: 0, A: 255}
	Green   = color.NRGBA{R: 0, G: 158, B: 115, A: 255}
	Purple  = color.NRGBA{R: 204, G: 121, B: 167, A: 255}
	Orange  = color.NRGBA{R: 230, G: 159, B: 0, A: 255}
	SkyBlue = color.NRGBA{R: 86, G: 180, B: 233, A: 255}
	Black   = color.NRGBA{R: 30, G: 30, B: 30, A: 255}
	Grey    = color.NRGBA{R: 140, G: 140, B: 140, A: 255}

	// Palette is the order in which several series take them.
	Palette = []color.NRGBA{Blue, Red, Green, Purple, Orange, SkyBlue, Black, Grey}
)

// New returns an empty chart with linear axes.
func New(id, title, xLabel, yLabel string) *Chart {
	p := plot.New()
	p.X.Label.Text = xLabel
	p.Y.Label.Text = yLabel
	fonts := []*font.Font{
		&p.X.Label.TextStyle.Font, &p.X.Tick.Label.Font,
		&p.Y.Label.TextStyle.Font, &p.Y.Tick.Label.Font,
		&p.Legend.TextStyle.Font, &p.Title.TextStyle.Font,
	}
	for _, f := range fonts {
		f.Variant = "Sans"
		f.Size = 11
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color = color.Gray{Y: 232}
	grid.Horizontal.Color = grid.Vertical.Color
	p.Add(grid)
	return &Chart{ID: id, Title: title, plot: p}
}

// Row adds a name to the y axis, above the others, and returns its place.
func (c *Chart) Row(name string) (y float64) {
	const longest = 34
	if letters := []rune(name); len(letters) > longest {
		// Names differ most at their ends, so the middle is cut.
		name = string(letters[:longest/3]) + "…" + string(letters[len(letters)-2*longest/3:])
	}
	y = float64(len(c.rows))
	c.rows = append(c.rows, plot.Tick{Value: y, Label: name})
	return y
}

// Line draws a line through the points. Here and below, an empty label is left out of the legend.
func (c *Chart) Line(label string, ink color.NRGBA, points plotter.XYs) {
	points = c.drawable(points)
	if len(points) < 2 {
		c.Dots(label, ink, 2, points)
		return
	}
	c.fitAxesTo(points)
	c.plot.Add(&plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: ink, Width: 1.3}})
	c.addKey(label, ink)
}

// Dots draws a dot at each point.
func (c *Chart) Dots(label string, ink color.NRGBA, radius vg.Length, points plotter.XYs) {
	points = c.drawable(points)
	if len(points) == 0 {
		return
	}
	dot := draw.GlyphStyle{Color: ink, Radius: radius, Shape: draw.CircleGlyph{}}
	c.fitAxesTo(points)
	c.plot.Add(&plotter.Scatter{XYs: points, GlyphStyle: dot})
	c.addKey(label, ink)
}

// Band shades the area between two lines. At a single point, it is an upright bar.
func (c *Chart) Band(label string, ink color.NRGBA, lower, upper plotter.XYs) {
	// The outline goes out along the lower line, and back along the upper one.
	outline := slices.Concat(lower, upper)
	slices.Reverse(outline[len(lower):])
	if c.YScale == Log { // which has no place for 0, so the band runs off its lower edge
		for i := range outline {
			outline[i].Y = max(outline[i].Y, 1/largestValue)
		}
	}
	outline = c.drawable(outline)
	ink.A = 55 // pale, so that lines show through
	if len(outline) == 2 {
		c.plot.Add(&plotter.Line{XYs: outline, LineStyle: draw.LineStyle{Color: ink, Width: 6}})
		c.addKey(label, ink)
		return
	}
	c.fill(label, ink, outline)
}

// Bar draws a bar along the row at y.
func (c *Chart) Bar(label string, ink color.NRGBA, y, from, to float64) {
	const half = 0.35 // of its thickness, in rows
	outline := c.drawable(plotter.XYs{
		{X: from, Y: y - half}, {X: to, Y: y - half},
		{X: to, Y: y + half}, {X: from, Y: y + half},
	})
	c.fitAxesTo(outline)
	c.fill(label, ink, outline)
}

// Span draws a line along the row at y, as for an interval.
func (c *Chart) Span(ink color.NRGBA, y, from, to float64) {
	c.Line("", ink, plotter.XYs{{X: from, Y: y}, {X: to, Y: y}})
}

// Reference draws a dashed line at x, across all the rows that have been added.
func (c *Chart) Reference(x float64) {
	points := c.drawable(plotter.XYs{{X: x, Y: -0.5}, {X: x, Y: float64(len(c.rows)) - 0.5}})
	if len(points) == 0 {
		return
	}
	dashed := draw.LineStyle{Color: Black, Width: 0.7, Dashes: []vg.Length{3, 3}}
	c.fitAxesTo(points)
	c.plot.Add(&plotter.Line{XYs: points, LineStyle: dashed})
}

func (c *Chart) fitAxesTo(points plotter.XYs) {
	for _, p := range points {
		c.xs = append(c.xs, p.X)
		c.ys = append(c.ys, p.Y)
	}
}

func (c *Chart) fill(label string, ink color.NRGBA, outline plotter.XYs) {
	if len(outline) < 3 {
		return
	}
	c.plot.Add(&plotter.Polygon{XYs: []plotter.XYs{outline}, Color: ink})
	c.addKey(label, ink)
}

// drawable returns the points that the axes can show, lowered to the ceiling.
func (c *Chart) drawable(points plotter.XYs) (kept plotter.XYs) {
	for _, p := range points {
		if c.Ceiling != 0 {
			p.Y = min(p.Y, c.Ceiling)
		}
		if fitsAxis(p.X, c.XScale) && fitsAxis(p.Y, c.YScale) {
			kept = append(kept, p)
		}
	}
	return kept
}

// largestValue keeps the ratio of any two values on an axis finite.
const largestValue = 1e150

func fitsAxis(value float64, scale Scale) bool {
	if scale == Log && value < 1/largestValue {
		return false
	}
	return math.Abs(value) <= largestValue // and so not NaN
}

func (c *Chart) addKey(label string, ink color.NRGBA) {
	key := Key{Label: label, color: ink}
	if label != "" && !slices.Contains(c.Legend, key) {
		c.Legend = append(c.Legend, key)
	}
}
