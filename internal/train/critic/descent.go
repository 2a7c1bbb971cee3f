package critic

import (
	"gonum.org/v1/gonum/blas"

	"stackwright/weights/network"
)

// The rows of the features and those of the second layer are shared out this many at a time.
const inputRowsPerTask, secondRowsPerTask = 9, 4

// descend adds up the gradient from the traces, and takes a step of Adam in every row that has one.
func (f *fitter) descend(rate float32) {
	laterRate := rate / 2 // the later layers learn more slowly

	// The longest tasks come first, so that the workers finish together.
	var tasks []func()
	for from := 0; from < inputWidth; from += inputRowsPerTask {
		tasks = append(tasks, func() { f.descendInputs(from, min(inputRowsPerTask, inputWidth-from), rate) })
	}
	for from := 0; from < network.SecondUnits; from += secondRowsPerTask {
		tasks = append(tasks, func() { f.descendSecondLayer(from, secondRowsPerTask, laterRate) })
	}
	tasks = append(tasks, func() { f.descendOutput(laterRate) })
	for pattern := range network.Patterns {
		tasks = append(tasks, func() { f.descendPattern(pattern, rate) })
	}
	f.workers.each(len(tasks), func(i int) { tasks[i]() })
}

// descendInputs moves the weights of count inputs.
func (f *fitter) descendInputs(from, count int, rate float32) {
	t := f.traces
	// their rows of the gradient = their columns of inputs, transposed × sharedSlopes
	blas32.Sgemm(blas.Trans, blas.NoTrans, count, units, t.examples,
		1, t.inputs[from:], inputWidth, t.sharedSlopes[:], units,
		0, f.gradient[from*units:], units)
	for r := from; r < from+count; r++ {
		f.descendRow(r, rate)
	}
}

// descendSecondLayer moves the weights of count second units.
func (f *fitter) descendSecondLayer(from, count int, rate float32) {
	t := f.traces
	firstRow := network.SecondRow + from
	// their rows of the gradient = their columns of secondSlopes, transposed × first
	blas32.Sgemm(blas.Trans, blas.NoTrans, count, units, images*t.examples,
		1, t.secondSlopes[from:], network.SecondUnits, t.first[:], units,
		0, f.gradient[firstRow*units:], units)
	for r := firstRow; r < firstRow+count; r++ {
		f.gradient.row(r)[0] = 0 // the linear unit is large: it goes straight to the output, and nowhere else
		f.descendRow(r, rate)
	}
}

// descendOutput moves the weights of the output, and the second units' biases.
func (f *fitter) descendOutput(rate float32) {
	const width = network.SecondUnits
	t := f.traces
	ofFirst := f.gradient.row(network.OutputRow)
	ofSecond := f.gradient.row(network.SecondOutputRow)[:width]
	ofBiases := f.gradient.row(network.SecondBiasRow)[:width]
	for image, slope := range t.riskSlopes[:images*t.examples] {
		addScaled(ofFirst, slope, rowOf(t.first[:], image, units))
		addScaled(ofSecond, slope, rowOf(t.second[:], image, width))
		addScaled(ofBiases, 1, rowOf(t.secondSlopes[:], image, width))
	}
	ofFirst[0] = 0 // the linear unit keeps its weight
	for _, r := range []int{network.OutputRow, network.SecondOutputRow, network.SecondBiasRow} {
		f.descendRow(r, rate)
	}
}

// descendPattern moves the rows that the batch picked in a pattern's table. No other pattern has any of those.
func (f *fitter) descendPattern(pattern int, rate float32) {
	t := f.traces
	touched := make([]uint16, 0, batchImages)
	for image := range images * t.examples {
		r := t.rows[image][pattern]
		if !f.isTouched[r] {
			f.isTouched[r] = true
			touched = append(touched, r)
		}
		addScaled(f.gradient.row(int(r)), 1, rowOf(t.firstSlopes[:], image, units))
	}
	for _, r := range touched {
		f.descendRow(int(r), rate)
		f.isTouched[r] = false
	}
}

// descendRow takes a step of Adam in a row, and clears its gradient.
func (f *fitter) descendRow(r int, rate float32) {
	f.adamStep(r, f.gradient.row(r), rate)
	clear(f.gradient.row(r))
}
