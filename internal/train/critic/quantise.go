package critic

import (
	"math"

	"stackwright/weights"
	"stackwright/weights/network"
)

// quantise returns the model's current or average numbers as a critic, which plays in integers.
func (m *model) quantise(w numbers, height int, threads workers) *weights.Critic {
	n := network.New(height)

	// The rows of the bag and of the patterns.
	const rowsPerTask = 512
	threads.inChunks(len(n.Rows), rowsPerTask, func(from, to int) {
		for r := max(from, network.FirstBagRow); r < to; r++ {
			for u, x := range w.row(r) {
				n.Rows[r][u] = toFixedPoint(x, network.MaxPatternNumber)
			}
		}
	})

	// The first layer. A critic takes its features as they are, so the standardising moves into weights and bias.
	for u := range units {
		// The bias makes up for the features' means by their weights as rounded.
		bias := float64(w.row(network.BiasRow)[u]) * network.One
		for f := range network.Features {
			n.Rows[f][u] = toFixedPoint(w.row(f)[u]/m.Spread[f], math.MaxInt16)
			bias -= float64(n.Rows[f][u]) * float64(m.Mean[f])
		}
		n.Rows[network.BiasRow][u] = int16(int64(math.Round(bias))) // it may wrap, since the sum then wraps back
		n.Rows[network.FloorRow][u] = int16(w.row(network.FloorRow)[u] * network.One)
		n.Rows[network.OutputRow][u] = toFixedPoint(w.row(network.OutputRow)[u], network.MaxOutput)
	}

	// The second layer. A network has a row for each pair of first units, with that pair's weights side by side.
	for j := range network.SecondUnits {
		for u, x := range w.row(network.SecondRow + j) {
			n.Rows[network.SecondRow+u/2][2*j+u%2] = toFixedPoint(x, math.MaxInt16)
		}
		n.Rows[network.SecondBiasRow][2*j] = toFixedPoint(w.row(network.SecondBiasRow)[j], math.MaxInt16)
		n.Rows[network.SecondOutputRow][2*j] = toFixedPoint(w.row(network.SecondOutputRow)[j], network.MaxOutput)
	}
	return weights.NewCritic(n)
}

// toFixedPoint rounds a number to the network's units, within a bound.
func toFixedPoint(x, bound float32) int16 {
	// Adding this leaves a float32 no bits for a fraction, so the addition itself rounds, far faster than math.Round.
	const shifter = 3 << 22
	shifted := float32(clip(x*network.One, bound) + shifter)
	return int16(shifted - shifter)
}
