package run

import (
	"slices"
	"strconv"
	"strings"

	"stackwright/internal/train"
)

// This file has the columns of history.csv, and turns a record into a row and back.

// column is one of a history's, other than those of a Record's Weights.
type column struct {
	name string
	// format returns the cell for a record, which is empty if that has no figure for it.
	format func(train.Record) string
	// parse puts a cell that is not empty into a record.
	parse func(r *train.Record, cell float64)
}

// workColumn is renamed for the unit of a training's work.
const workColumn = "pieces"

// firstColumns come before the weights, in the order of the file.
var firstColumns = []column{
	{
		name:   "generation",
		format: func(r train.Record) string { return strconv.Itoa(r.Generation) },
		parse:  func(r *train.Record, cell float64) { r.Generation = int(cell) },
	},
	{
		name:   workColumn,
		format: func(r train.Record) string { return strconv.FormatInt(r.Work, 10) },
		parse:  func(r *train.Record, cell float64) { r.Work = int64(cell) },
	},
	{
		name:   "height",
		format: func(r train.Record) string { return strconv.Itoa(r.Height) },
		parse:  func(r *train.Record, cell float64) { r.Height = int(cell) },
	},
	figureColumn(train.BestFitness, fitnessDigits),
	figureColumn(train.UpperQuartile, fitnessDigits),
	figureColumn(train.MedianFitness, fitnessDigits),
	figureColumn(train.LowerQuartile, fitnessDigits),
	figureColumn(train.ValidatedFitness, fitnessDigits),
	figureColumn(train.ValidatedStderr, stderrDigits),
	{
		name:   "estimate",
		format: formatEstimate,
		parse:  func(r *train.Record, cell float64) { r.Estimate = cell == 1 },
	},
	figureColumn(train.Diversity, weightDigits),
}

// lastColumns come after the weights, so that a program can still find the others by their positions.
var lastColumns = []column{figureColumn(train.MeanFitness, fitnessDigits)}

// The significant digits of each kind of figure.
const fitnessDigits, stderrDigits, weightDigits = 7, 3, 4

func figureColumn(name train.Column, digits int) column {
	return column{
		name: string(name),
		format: func(r train.Record) string {
			figure, found := r.Figures[name]
			if !found {
				return ""
			}
			return strconv.FormatFloat(figure, 'g', digits, 64)
		},
		parse: func(r *train.Record, cell float64) { r.Figures[name] = cell },
	}
}

func formatEstimate(r train.Record) string {
	if r.Estimate {
		return "1"
	}
	return "0"
}

func columnIndex(name string) int {
	return slices.IndexFunc(firstColumns, func(c column) bool { return c.name == name })
}

// lastColumns returns those that this history has.
func (h *history) lastColumns() []column {
	if h.LacksMean {
		return nil
	}
	return lastColumns
}

// header returns the first line of history.csv.
func (h *history) header(about train.About) []byte {
	first := columnNames(firstColumns)
	first[columnIndex(workColumn)] = about.Game.Work
	last := columnNames(h.lastColumns())
	names := slices.Clone(first)
	for _, name := range about.Weights {
		for slices.Contains(names, name) || slices.Contains(last, name) { // as the feature "diversity" is
			name += "_weight"
		}
		names = append(names, name)
	}
	return []byte(strings.Join(append(names, last...), ",") + "\n")
}

func columnNames(columns []column) []string {
	var names []string
	for _, c := range columns {
		names = append(names, c.name)
	}
	return names
}

// formatRow returns a record's line.
func (h *history) formatRow(r train.Record) string {
	r = h.turn(r)
	cells := make([]string, 0, len(firstColumns)+len(r.Weights)+len(lastColumns))
	for _, c := range firstColumns {
		cells = append(cells, c.format(r))
	}
	for _, weight := range r.Weights {
		cells = append(cells, strconv.FormatFloat(weight, 'g', weightDigits, 64))
	}
	for _, c := range h.lastColumns() {
		cells = append(cells, c.format(r))
	}
	return strings.Join(cells, ",") + "\n"
}

// parseRow reads a row of formatRow's, without its line feed. A checksum vouches for it.
func (h *history) parseRow(row string) train.Record {
	record := train.Record{Figures: map[train.Column]float64{}}
	cells := strings.Split(row, ",")
	last := h.lastColumns()
	afterWeights := len(cells) - len(last)
	for i, text := range cells {
		cell, err := strconv.ParseFloat(text, 64)
		switch {
		case i >= len(firstColumns) && i < afterWeights:
			record.Weights = append(record.Weights, cell)
		case err != nil: // it is empty
		case i < len(firstColumns):
			firstColumns[i].parse(&record, cell)
		default:
			last[i-afterWeights].parse(&record, cell)
		}
	}
	return h.turn(record)
}

// turn makes a record's fitnesses into the figures that its row has, and those back into fitnesses.
func (h *history) turn(r train.Record) train.Record {
	if !h.Minimized {
		return r
	}
	turned := map[train.Column]float64{}
	for name, figure := range r.Figures {
		if turnedName, isFitness := turnedColumns[name]; isFitness {
			turned[turnedName] = 0 - figure // where -figure would make 0 into -0
		} else {
			turned[name] = figure
		}
	}
	r.Figures = turned
	return r
}

// turnedColumns gives, for each column of fitness, the column that it becomes when its sign is changed.
var turnedColumns = map[train.Column]train.Column{
	train.BestFitness:      train.BestFitness,
	train.UpperQuartile:    train.LowerQuartile,
	train.MedianFitness:    train.MedianFitness,
	train.LowerQuartile:    train.UpperQuartile,
	train.MeanFitness:      train.MeanFitness,
	train.ValidatedFitness: train.ValidatedFitness,
}
