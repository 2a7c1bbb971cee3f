package weights

// This file is copied into baked bots, so it uses the standard library alone
// and nothing newer than Go 1.18.

import (
	"math"

	"stackwright/board"
	"stackwright/features"
)

// Vector maps the names of features to their weights.
type Vector map[string]float64

// Player is a policy in whole numbers, the form that chooses moves. Every
// kernel and every baked bot plays the same moves from it.
type Player struct {
	Features []*features.Feature
	// Low has a weight for each feature's raw value. If High is not empty, it
	// takes over while the stack is SwitchHeight or taller.
	Low, High    []int16
	SwitchHeight int
	Beam         Beam
	Measure      Measure
}

// Beam is how many sequences a search keeps after each piece. 0 stands for DefaultBeam.
type Beam int

// Measure says when board features see the board. The empty one is After.
type Measure string

// The times to measure.
const (
	After  Measure = "after"  // full rows are cleared
	Before Measure = "before" // the piece is locked, and full rows are still there
)

// View returns a move as the features see it.
func (when Measure) View(m *board.Move) *board.Move {
	if when == Before {
		return m.Locked()
	}
	return m
}

// newPlayer rounds vectors of finite weights. high may be nil.
func newPlayer(low, high Vector, switchHeight int) *Player {
	p := &Player{SwitchHeight: switchHeight}
	for _, f := range features.All() {
		if low[f.Name] != 0 || high[f.Name] != 0 {
			p.Features = append(p.Features, f)
		}
	}
	p.Low, _ = quantize(p.Features, low)
	if high != nil {
		p.High, _ = quantize(p.Features, high)
	}
	return p
}

// quantize scales the weights by 2^scale, the power of two that puts the
// largest in [2^14, 2^15), and rounds them.
func quantize(list []*features.Feature, v Vector) (whole []int16, scale int) {
	largest := math.MinInt16
	for _, f := range list {
		if _, exp := math.Frexp(v[f.Name]); v[f.Name] != 0 && exp-f.Shift > largest {
			largest = exp - f.Shift
		}
	}
	whole, scale = make([]int16, len(list)), 15-largest
	for i, f := range list {
		w := math.Round(math.Ldexp(v[f.Name], scale-f.Shift))
		whole[i] = int16(math.Max(-math.MaxInt16, math.Min(w, math.MaxInt16)))
	}
	return whole, scale
}

// VectorFor returns the weights that play on a stack of that height.
func (p *Player) VectorFor(stack int) []int16 {
	if len(p.High) > 0 && stack >= p.SwitchHeight {
		return p.High
	}
	return p.Low
}

// Score returns the weighted sum of a move's features.
func (p *Player) Score(m *board.Move) (score int) {
	vector := p.VectorFor(m.Before.Stack())
	m = p.Measure.View(m)
	for i, f := range p.Features {
		score += int(vector[i]) * f.Raw(m)
	}
	return score
}

// Choose returns the move with the highest score; ties go to the lowest turn,
// then the lowest column. It reports false if the piece fits nowhere.
func (p *Player) Choose(b *board.Board, piece board.Piece) (best board.Move, ok bool) {
	var m board.Move
	bestScore := 0
	for _, at := range piece.Placements() {
		if !b.Drop(piece, at, &m) {
			continue
		}
		if score := p.Score(&m); !ok || score > bestScore {
			best, bestScore, ok = m, score, true
		}
	}
	return best, ok
}
