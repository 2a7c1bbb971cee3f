package report

import (
	"fmt"
	"math"

	"stackwright/internal/train"
)

// A run may have many thousands of generations, each with few games. Drawn one by one they would show
// little but noise, so this file averages neighbours. It takes a record at a time, and keeps only the averages.

// history is what the charts show of a run's records.
type history struct {
	stretches []stretch
	pools     []pool
	// hasEstimates says that some figures come from splitting.
	hasEstimates bool
}

// add takes a run's next record. A first generation begins the history anew, as when a run is set back.
func (h *history) add(r train.Record) {
	if r.Generation == 1 {
		*h = history{}
	}
	h.hasEstimates = h.hasEstimates || r.Estimate
	if len(h.stretches) == 0 || !h.stretches[len(h.stretches)-1].takes(r) {
		h.stretches = append(h.stretches, stretch{first: r.Generation, figures: map[train.Column]moments{}})
	}
	h.stretches[len(h.stretches)-1].add(r)

	if _, validated := r.Figures[train.ValidatedFitness]; !validated {
		return
	}
	if len(h.pools) == 0 || !h.pools[len(h.pools)-1].takes(r) {
		h.pools = append(h.pools, pool{firstWork: float64(r.Work), height: r.Height})
	}
	h.pools[len(h.pools)-1].add(r)
}

// place is where some records lie along a chart.
type place struct{ generation, work moments }

func (p *place) add(r train.Record) {
	p.generation.add(float64(r.Generation))
	p.work.add(float64(r.Work))
}

// stretch is some generations in a row, on one board.
type stretch struct {
	place
	first   int // generation
	figures map[train.Column]moments
	last    train.Record
}

// stretchLength returns how many generations are averaged, from the first one on.
// The early ones stand alone, since a search changes fastest then.
func stretchLength(first int) int {
	const alone, shareOfPast = 50, 12
	if first <= alone {
		return 1
	}
	return first / shareOfPast
}

// averagingNote tells the reader of a chart with that many generations if they are averaged.
func averagingNote(generations int) string {
	if stretchLength(generations) == 1 {
		return ""
	}
	return fmt.Sprintf(" Later points average up to %d generations.", stretchLength(generations))
}

func (s *stretch) takes(r train.Record) bool {
	return r.Height == s.last.Height && r.Generation < s.first+stretchLength(s.first)
}

func (s *stretch) add(r train.Record) {
	s.place.add(r)
	for column, figure := range r.Figures {
		sum := s.figures[column]
		sum.add(figure)
		s.figures[column] = sum
	}
	s.last = r
}

// pool is some validations in a row, each on seeds of its own. Their mean has less error than any one of them.
type pool struct {
	place
	firstWork float64
	height    int
	fitness   moments
	variances float64 // the sum of their squared standard errors
}

func (p *pool) stderr() float64 { return math.Sqrt(p.variances) / float64(p.fitness.count) }

// takes reports whether a validation is near enough to join the pool. One that
// clearly differs does not, so that a real gain, or a score without error, is not blurred.
func (p *pool) takes(r train.Record) bool {
	// These are factors of the work so far. The narrow one bounds the number of pools.
	const narrow, wide = 1.02, 2
	const clearly = 4 // standard errors
	growth := float64(r.Work) / p.firstWork
	difference := math.Abs(r.Figures[train.ValidatedFitness] - p.fitness.mean)
	withinNoise := difference < clearly*math.Hypot(r.Figures[train.ValidatedStderr], p.stderr())
	return r.Height == p.height && (growth <= narrow || growth <= wide && withinNoise)
}

func (p *pool) add(r train.Record) {
	p.place.add(r)
	p.fitness.add(r.Figures[train.ValidatedFitness])
	stderr := r.Figures[train.ValidatedStderr]
	p.variances += stderr * stderr
}

// moments keeps the mean and the spread of some values without the values, by Welford's method.
type moments struct {
	count   int
	mean    float64
	squares float64 // the sum of their squared distances from the mean
}

// add passes over a value that is not finite, as that of a failed game is.
func (m *moments) add(x float64) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return
	}
	m.count++
	before := x - m.mean
	m.mean += before / float64(m.count)
	m.squares += before * (x - m.mean)
}

// average returns the mean, or NaN for no values.
func (m moments) average() float64 {
	if m.count == 0 {
		return math.NaN()
	}
	return m.mean
}

// deviation returns the sample standard deviation, or NaN for fewer than two values.
func (m moments) deviation() float64 {
	if m.count < 2 {
		return math.NaN()
	}
	return math.Sqrt(m.squares / float64(m.count-1))
}
