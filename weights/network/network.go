// Package network is a critic's neural network, in integers. docs/critic.md describes it.
//
// It judges a board and its mirror image with the same two layers, and adds up what both give. A
// unit of the first layer sums the board's features, each times a weight, and one number for each of
// the board's patterns. So a pattern costs only an addition, as in the NNUE of chess engines.
package network

import (
	"math"
	"sync"
)

// Shortlist is how many of the weights' best moves a critic chooses among.
const Shortlist = 4

// One is 1 in the fixed point of the network's numbers and its units' sums.
const One = 1 << 9

// Risk is the natural logarithm of the discounted chance of dying, in steps of 1/RiskScale.
type Risk int32

// RiskScale is a Risk of 1.
const RiskScale = One * One

// Log returns the risk as a plain number.
func (r Risk) Log() float64 { return float64(r) / RiskScale }

// The sizes of the two layers.
const (
	Units       = 32
	SecondUnits = Units / 2
)

// Row holds a number for each unit of the first layer, or two for each of the second. It is one cache line.
type Row [Units]int16

// The rows of a network: a weight for each feature, and then these.
const (
	BiasRow   = Features
	FloorRow  = BiasRow + 1 // a unit gives its sum or this, whichever is more: 0, or Linear
	OutputRow = FloorRow + 1
	// Row SecondRow + i has each second unit's weights for the first units 2i and 2i+1.
	SecondRow = OutputRow + 1
	// These two have a number for each second unit, and a 0 after it.
	SecondBiasRow   = SecondRow + Units/2
	SecondOutputRow = SecondBiasRow + 1

	FirstBagRow     = SecondOutputRow + 1
	FirstPatternRow = FirstBagRow + 1<<Pieces
)

// Linear is the floor of a unit that passes on any sum.
const Linear = math.MinInt16

// Network judges boards of one height.
type Network struct {
	Height int
	Rows   []Row

	joinOnce sync.Once
	joined   Joined
}

// New returns a network of zeros.
func New(height int) *Network { return &Network{Height: height, Rows: make([]Row, RowCount(height))} }

// Risk judges a board. Sums wrap at their types' sizes, as they do in a vector register.
func (n *Network) Risk(in *Inputs) (risk Risk) {
	// A board and its mirror image have the same features, so their part of each sum is worked out once.
	featureSums := layers(n.Rows).weighFeatures(&in.Features)
	for _, rows := range &in.Rows {
		sums := featureSums
		for _, row := range rows {
			sums.add(&n.Rows[row])
		}
		risk += layers(n.Rows).output(&sums)
	}
	return risk
}

func (r *Row) add(other *Row) {
	for u, number := range other {
		r[u] += number
	}
}

// layers are the rows up to the bag's, which a Network and a Joined have alike.
type layers []Row

// weighFeatures returns the first layer's sums without the patterns.
func (l layers) weighFeatures(features *[Features]int16) Row {
	sums := l[BiasRow]
	for f, value := range features {
		for u, weight := range &l[f] {
			sums[u] += value * weight
		}
	}
	return sums
}

// output returns one image's share of the risk, from its first layer's sums. Both layers feed it.
func (l layers) output(sums *Row) (risk Risk) {
	var units Row
	for u, sum := range sums {
		units[u] = max(sum, l[FloorRow][u])
		risk += Risk(units[u]) * Risk(l[OutputRow][u])
	}
	for j := range SecondUnits {
		risk += Risk(l.secondUnit(j, &units)) * Risk(l[SecondOutputRow][2*j])
	}
	return risk
}

// secondUnit returns what unit j of the second layer gives, from what the first layer gave.
func (l layers) secondUnit(j int, first *Row) int16 {
	// A product of two fixed-point numbers has the scale One * One, so the bias is scaled up to match.
	sum := int32(l[SecondBiasRow][2*j]) * One
	for u, unit := range first {
		weight := l[SecondRow+u/2][2*j+u%2]
		sum += int32(unit) * int32(weight)
	}
	return int16(max(sum, 0) / One)
}
