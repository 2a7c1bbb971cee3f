package critic

import (
	"math"
	"math/rand/v2"
	"slices"

	"stackwright/weights/network"
)

// A batch is fitted in two stages, which the workers share. In backpropagation.go they take a few samples each, and
// trace how the loss depends on every unit. In descent.go they take a few rows of the model each, and add up those
// rows' gradient over all the traces. So no sum is shared between workers, and their number changes no bit of it.

const (
	// A round goes through its samples that many times, in batches.
	passes, batchSize = 2, 256
	// The model's average is of about the last 1/recency of the run.
	recency = 15
	// samplesPerTask is few, so that no worker waits long for another's last task.
	samplesPerTask = 4

	// inputWidth is the features, and a 1 for the bias. Their weights are a model's first rows.
	inputWidth = network.Features + 1
	// mostExamples is the most boards in a sample.
	mostExamples = len(network.Sample{}.Examples)
	// images are those of a board: itself, and its mirror image.
	images = network.Images
)

// fitter moves a model's current numbers toward the targets of samples.
type fitter struct {
	*model
	height  int
	workers workers
	errors  squaredErrors

	traces   *traces
	gradient numbers
	// isTouched marks the patterns' rows that have a gradient. A batch has one in few of them, and only those move.
	isTouched []bool
}

// The most examples and images in a batch.
const (
	batchExamples = batchSize * mostExamples
	batchImages   = batchExamples * images
)

// traces are what backpropagation finds in a batch. A slope is the loss's derivative by a value.
// The arrays that products of matrices read are flat, with a row for each example or image.
type traces struct {
	examples int // in this batch

	// These are by example.
	inputs [batchExamples * inputWidth]float32 // its standardised features, and a 1
	// shared is the inputs' part of the first units' sums, which a board shares with its mirror image.
	shared       [batchExamples * units]float32
	sharedSlopes [batchExamples * units]float32
	misses       [batchExamples]miss

	// These are by image. Those of example e are at 2e and 2e + 1.
	rows         [batchImages][network.Patterns]uint16
	first        [batchImages * units]float32 // what the first layer gives
	firstSlopes  [batchImages * units]float32 // by its units' sums
	second       [batchImages * network.SecondUnits]float32
	secondSlopes [batchImages * network.SecondUnits]float32
	riskSlopes   [batchImages]float32
}

// miss is an example's error: in its turn's mean risk, and in its difference from that.
type miss struct{ level, rank float32 }

// squaredErrors are sums over the misses so far.
type squaredErrors struct{ level, rank, examples float64 }

func (e *squaredErrors) add(misses []miss) {
	for _, m := range misses {
		e.level += float64(m.level * m.level)
		e.rank += float64(m.rank * m.rank)
		e.examples++
	}
}

func (e *squaredErrors) rootMeanSquares() []float64 {
	return []float64{math.Sqrt(e.level / e.examples), math.Sqrt(e.rank / e.examples)}
}

func newFitter(m *model, height int, w workers) *fitter {
	f := &fitter{
		model:     m,
		height:    height,
		workers:   w,
		traces:    new(traces),
		gradient:  make(numbers, len(m.Current)),
		isTouched: make([]bool, len(m.Current)/units),
	}
	// A row that seems touched is never listed. So the row for a full bag, and for none, never moves from 0.
	f.isTouched[network.FirstBagRow] = true
	return f
}

// fitRound fits the samples of a round, which counts from 1.
func (f *fitter) fitRound(samples []network.Sample, round int, random *rand.Rand) {
	shuffled := make([]*network.Sample, len(samples))
	for range passes {
		for i, j := range random.Perm(len(samples)) {
			shuffled[i] = &samples[j]
		}
		for batch := range slices.Chunk(shuffled, batchSize) {
			f.fitBatch(batch, learningRate(round))
		}
	}
	f.addToAverage(recency / float32(round+recency-1))
}

func (f *fitter) fitBatch(batch []*network.Sample, rate float32) {
	var firstExamples [batchSize + 1]int // of each sample, and then their number
	for i, sample := range batch {
		firstExamples[i+1] = firstExamples[i] + sample.Count
	}
	f.traces.examples = firstExamples[len(batch)]

	f.workers.inChunks(len(batch), samplesPerTask, func(from, to int) {
		f.backpropagate(batch[from:to], firstExamples[from])
	})
	f.errors.add(f.traces.misses[:f.traces.examples])
	f.descend(rate)
}

// rowOf returns row i of a flat array with that many numbers in a row.
func rowOf(flat []float32, i, width int) []float32 { return flat[i*width:][:width] }

func addScaled(to []float32, scale float32, from []float32) {
	blas32.Saxpy(len(to), scale, from, 1, to, 1)
}

// dot takes a row of a model as y. The last bits of gonum's sum depend on
// how y is aligned, which for those is always the same.
func dot(x, y []float32) float32 { return blas32.Sdot(len(x), x, 1, y, 1) }

func clip(x, bound float32) float32 { return max(-bound, min(x, bound)) }
