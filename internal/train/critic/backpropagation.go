package critic

import (
	"math"

	"gonum.org/v1/gonum/blas"

	"stackwright/weights/network"
)

const (
	// contrast is how many times an error in the differences between a turn's moves counts,
	// since only those decide play.
	contrast = 3
	// Greater errors than these, of a turn's mean risk and of the differences from it, pull no harder.
	// That is Huber's loss.
	mostLevelError, mostRankError = 1, 0.5
)

// backpropagate fills in the traces of some samples, from that example of the batch on.
func (f *fitter) backpropagate(samples []*network.Sample, firstExample int) {
	t := f.traces
	end := firstExample
	for _, sample := range samples {
		for i := range sample.Count {
			f.setInputs(end, &sample.Examples[i])
			end++
		}
	}

	// shared = inputs × the first rows of the model
	blas32.Sgemm(blas.NoTrans, blas.NoTrans, end-firstExample, units, inputWidth,
		1, t.inputs[firstExample*inputWidth:], inputWidth, f.Current, units,
		0, t.shared[firstExample*units:], units)

	for _, sample := range samples {
		f.traceSample(sample, firstExample)
		firstExample += sample.Count
	}
}

// setInputs fills in the inputs and the rows of example e.
func (f *fitter) setInputs(e int, example *network.Example) {
	inputs := rowOf(f.traces.inputs[:], e, inputWidth)
	for i, value := range &example.Features {
		inputs[i] = (float32(value) - f.Mean[i]) / f.Spread[i]
	}
	inputs[network.BiasRow] = 1
	copy(f.traces.rows[images*e:], example.Rows[:])
}

// traceSample goes forward through a sample's boards, and then backward from their errors.
func (f *fitter) traceSample(sample *network.Sample, firstExample int) {
	var errors [mostExamples]float32
	var levelError float32
	for i := range sample.Count {
		image := images * (firstExample + i)
		errors[i] = f.forward(image) + f.forward(image+1) - target(&sample.Examples[i], f.height)
		levelError += errors[i] / float32(sample.Count)
	}
	hope := excessHope(&sample.Examples[0], f.height)
	levelSlope := clip(levelError-restraint*hope, mostLevelError)

	for i := range sample.Count {
		e := firstExample + i
		rankError := errors[i] - levelError
		f.traces.misses[e] = miss{level: levelError, rank: rankError}

		slope := levelSlope + contrast*clip(rankError, mostRankError)
		sharedSlopes := rowOf(f.traces.sharedSlopes[:], e, units)
		clear(sharedSlopes)
		for k := range images {
			addScaled(sharedSlopes, 1, f.backward(images*e+k, slope))
		}
	}
}

// forward fills in what both layers give for an image of the batch, and returns its part of the risk.
func (f *fitter) forward(image int) float32 {
	w, t := f.Current, f.traces
	first := rowOf(t.first[:], image, units)
	second := rowOf(t.second[:], image, network.SecondUnits)

	copy(first, rowOf(t.shared[:], image/images, units))
	for _, r := range &t.rows[image] {
		addScaled(first, 1, w.row(int(r)))
	}
	for u, floor := range w.row(network.FloorRow) {
		first[u] = max(first[u], floor)
	}
	for j := range second {
		sum := w.row(network.SecondBiasRow)[j] + dot(first, w.row(network.SecondRow+j))
		second[j] = max(0, sum)
	}
	return dot(first, w.row(network.OutputRow)) + dot(second, w.row(network.SecondOutputRow))
}

// backward fills in an image's slopes, which follow from that of the risk. It returns those of the first layer.
func (f *fitter) backward(image int, riskSlope float32) []float32 {
	w, t := f.Current, f.traces
	firstSlopes := rowOf(t.firstSlopes[:], image, units)
	secondSlopes := rowOf(t.secondSlopes[:], image, network.SecondUnits)
	clear(firstSlopes)
	clear(secondSlopes)
	t.riskSlopes[image] = riskSlope

	// The output's part of the first layer.
	addScaled(firstSlopes, riskSlope, w.row(network.OutputRow))

	// The second layer, where a unit that is off passes nothing back.
	for j, unit := range rowOf(t.second[:], image, network.SecondUnits) {
		if unit > 0 {
			secondSlopes[j] = riskSlope * w.row(network.SecondOutputRow)[j]
			addScaled(firstSlopes, secondSlopes[j], w.row(network.SecondRow+j))
		}
	}

	// The first layer, where a unit at its floor passes nothing back.
	first := rowOf(t.first[:], image, units)
	for u, floor := range w.row(network.FloorRow) {
		firstSlopes[u] = keepIfNegative(floor-first[u], firstSlopes[u])
	}
	return firstSlopes
}

// keepIfNegative returns x if test is negative, and otherwise 0. A branch would often be mispredicted,
// so the sign bit is spread into a mask instead.
func keepIfNegative(test, x float32) float32 {
	mask := int32(math.Float32bits(test)) >> 31
	return math.Float32frombits(math.Float32bits(x) & uint32(mask))
}
