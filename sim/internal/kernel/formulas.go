package kernel

import (
	"math"
	"slices"

	"stackwright/features/formula"
)

// This file has what formulas need both in the sieve (sieve_formulas.go) and after the rater (list_formulas.go).

// isBoard reports whether an operation reads the cells of a board, or of the piece.
func isBoard(op formula.Op) bool {
	return op == formula.Filled || op == formula.Previous || op == formula.Landed
}

// isInput reports whether an operation reads something of the move.
func isInput(op formula.Op) bool { return isBoard(op) || op == formula.Dealt || op == formula.MoveFact }

// fitsLanes reports whether the formulas can be computed in an engine's lanes.
func (k *Kernel) fitsLanes(e *engine) bool {
	return e.bits == 32 || formula.FitsIn16Bits(k.height, k.formulaResults())
}

// linkedFormulas is all that a program depends on. A kernel is mostly loaded with the same formulas again.
type linkedFormulas struct {
	results []*formula.Node
	engine  *engine
	height  int
	before  bool
}

func linkedFor(k *Kernel, e *engine) linkedFormulas {
	return linkedFormulas{results: k.formulaResults(), engine: e, height: k.height, before: k.before}
}

func (l linkedFormulas) isFor(k *Kernel, e *engine) bool {
	return l.engine == e && l.height == k.height && l.before == k.before && slices.Equal(l.results, k.formulaResults())
}

// laneWeights are the weights of the formulas in some lanes. A word holds those of a pair of formulas.
type laneWeights struct {
	pairs    int
	ofVector []uint32 // each vector's words
	words    []uint32 // for each pair, a word for each lane
	vectors  []uint32 // the vector that each lane's words were last copied from
}

func newLaneWeights(formulas, lanes int) laneWeights {
	pairs := (formulas + 1) / 2
	return laneWeights{pairs: pairs, words: operandMemory(pairs * lanes), vectors: make([]uint32, lanes)}
}

// load takes the weights of the kernel's vectors.
func (w *laneWeights) load(k *Kernel) {
	w.ofVector = w.ofVector[:0]
	for _, vector := range k.vectors {
		for pair := range slices.Chunk(k.formulas, 2) {
			var word uint32
			for i, f := range pair {
				word |= uint32(uint16(vector[f.index])) << (16 * i)
			}
			w.ofVector = append(w.ofVector, word)
		}
	}
	for lane := range w.vectors {
		w.vectors[lane] = math.MaxUint32 // none yet
	}
}

// fill gives each lane the weights for an entry, unless its last entry had the same vector.
func (w *laneWeights) fill(games []Game, entries []uint32) {
	words := w.words // copies, which the loops need not load again after each store
	vectors := w.vectors
	for lane, entry := range entries {
		vector := uint32(games[entry>>entryMoveBits].vector)
		if vector == vectors[lane] {
			continue
		}
		vectors[lane] = vector
		for pair, word := range w.ofVector[int(vector)*w.pairs:][:w.pairs] {
			words[pair*len(vectors)+lane] = word
		}
	}
}

// weigh ends a program with the calls that leave the weighted sum of the formulas in the frame.
// An odd formula out is paired with itself, at a weight of 0.
func (w *laneWeights) weigh(d *draft, operation string, results []place) {
	d.add("ClearRatings", d.number(0), d.number(0), d.number(0), 1) // it has no operands
	weights := place{buffer: &buffer{memory: w.words}, stride: len(w.vectors) / d.words}
	for pair := range slices.Chunk(results, 2) {
		d.add(operation, weights, pair[0], pair[len(pair)-1], 1)
		weights = weights.row(1)
	}
}

// wordInput is an input of a program that comes with a 32-bit word for each lane, whatever the width of those.
type wordInput struct {
	step  *formula.Node
	words []uint32 // room for those of one row, if Go has to collect them
	rows  place    // in the layout byElement
	call  [1]call
}

func (w *workspace) newWordInput(step *formula.Node) *wordInput {
	const margins = 2 // rows beside the elements
	rows := place{buffer: w.kept((formula.Columns + margins) * rowRegisters), at: rowRegisters, stride: rowRegisters}
	narrow := call{code: codeOf("Narrow"), rows: uint32(step.N), out: &w.memoryAt(rows)[0]}
	narrow.right = narrow.out // which is not read
	if step.N > 1 {
		narrow.leftStride = outStride * wordBytes
	}
	return &wordInput{step: step, words: operandMemory(rowRegisters * w.lanes), rows: rows, call: [1]call{narrow}}
}

// narrow sets the input from words. The rows of a board are as far apart as in the rater's results.
func (in *wordInput) narrow(e *engine, words []uint32) {
	in.call[0].left = &words[0]
	e.interpret(in.call[:])
}
